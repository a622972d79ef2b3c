"""What the results say, ready for any view: the leaderboard and what stands behind it."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from msgspec import Struct

from raceway_cli.players.player import Usage
from raceway_cli.players.wire import OwnLimits
from raceway_cli.ratings.leaderboard import Leaderboard, RaceRating
from raceway_cli.reports.bracket import Round
from raceway_cli.results.entrants import PUBLIC_REASONS, HandIn, Member


class Provenance(Struct, frozen=True):
    """The set-up of one results file: enough to play its games again."""

    name: str
    rules: dict[str, Any]
    """Resolved, as a rules file would spell them."""
    board: dict[str, Any]
    """As a board file would spell it."""
    setup: str
    players: int
    schedule: str
    deals: int
    limits: dict[str, int | None]
    sandbox: bool
    seed: str
    """Secret: it gives away the dice of every deal, played or not."""
    bots: dict[str, str]
    """Each bot's content: a built-in's name, or the hash of its command and files."""
    version: str
    """Of the raceway that began the file."""
    commitment: str = ""
    """To the seed, or to the season's if this is one of its races. It may be published."""
    seed_is_guessable: bool = False
    args: dict[str, tuple[str, ...]] = {}
    """The arguments that the tournament gave, for each bot that has any."""
    stored_names: dict[str, str] = {}
    """The name in the games and in their seeds, for each bot whose public name is another."""
    luck_weights: str | None = None
    """The hash of the weights by which luck was taken out, if any."""
    race: str | None = None
    """Its name, if it is one of a season's."""
    own_limits: dict[str, OwnLimits] = {}
    versions: dict[str, int] = {}
    """The number of the version that is rated, for each bot."""


class Unranked(Struct, frozen=True):
    """An entrant who has no rating."""

    bot: str
    reason: str
    """Fit to be published."""
    detail: str = ""
    """Private: it may name files, and quote a build's output or the bot's stderr."""
    own_detail: str = ""
    """What the entrant may read of that, since another's file name tells who they are."""
    races: tuple[str, ...] = ()
    """Those of its season in which it did not start, if the results say."""


class RaceStandings(Struct, frozen=True):
    """One race of a combined ranking."""

    name: str
    weight: float
    path: Path
    standings: "Standings"
    """Of this race alone."""
    ratings: dict[str, RaceRating]
    """The race's column in the combined ranking."""


class Standings(Struct, frozen=True):
    """Every bot here goes by its public name."""

    leaderboard: Leaderboard
    faults: dict[str, dict[str, int]]
    """How often each bot faulted, by kind, in the games rated. Bots without any are left out."""
    usage: dict[str, Usage]
    """The time that each external bot took, where it is known."""
    sources: list[Provenance]
    """One for each results file. JSON lines have none."""
    unranked: list[Unranked] = []
    roster_ids: dict[str, str] = {}
    """Private."""
    public_names: dict[Path, dict[str, str]] = {}
    """For each results file that was read, by the labels that its games are stored under."""
    races: list[RaceStandings] = []
    """Empty, unless the ranking combines races."""
    secret_races: list[str] = []
    """The names of races that were left out, since they are not yet revealed."""
    handins: dict[str, list[HandIn]] = {}
    """Private."""
    members: dict[str, tuple[Member, ...]] = {}
    """The people behind each of a roster's entrants. Private."""
    bracket: list[Round] = []
    """Empty, unless these are the games of one knockout."""

    def version_of(self, bot: str) -> tuple[int, str]:
        """The number and the hash of the version that is rated."""
        source = next(source for source in self.sources if bot in source.versions)
        return source.versions[bot], source.bots[bot]

    @property
    def commitments(self) -> list[str]:
        return list(dict.fromkeys(source.commitment for source in self.sources))

    @property
    def luck_weights(self) -> list[str]:
        return sorted({source.luck_weights for source in self.sources if source.luck_weights})

    def race_of(self, path: Path) -> str:
        """The name of a results file's race, or nothing if the ranking does not combine races."""
        return next((race.name for race in self.races if race.path == path), "")

    def counted_among(self, races: Collection[str]) -> list[str]:
        """Those of these races that the ranking counts, and that may therefore be named."""
        return [race.name for race in self.races if race.name in races]

    def races_not_started(self, bot: str) -> list[str]:
        """The races in which an unranked bot failed to start, as far as the results tell."""
        failed = {
            race.name: entry
            for race in self.races
            for entry in race.standings.unranked
            if (entry.bot, entry.reason) == (bot, PUBLIC_REASONS["start"])
        }
        if len(failed) < len(self.races):
            return list(failed)
        # A hand-in that fails in one race is left out of them all.
        return self.counted_among({race for entry in failed.values() for race in entry.races})
