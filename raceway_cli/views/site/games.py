"""Stored games as the public may see them."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import GameReview
from raceway_cli.analysis.review import review_game
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.record import Fault, Record
from raceway_cli.reports.faults import seen_by
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row


class PublicRace:
    """An open results file. `names` are the public ones, by the labels in its games."""

    def __init__(
        self,
        name: str,
        results: Results,
        names: Mapping[str, str],
        rated: Collection[str],
        cache: Path,
    ) -> None:
        self.name = name
        self.results = results
        self.names = names
        self._rated_keys = {key for key, bot in names.items() if bot in rated}
        self._cache = cache
        self._games: dict[str, PublicGame] = {}

    def rows(self) -> Iterator[Row]:
        """The games among the bots that are rated."""
        rows = self.results.rows()
        return (row for row in rows if self._rated_keys.issuperset(row.names.split(",")))

    def game(self, row: Row) -> "PublicGame":
        """The same object for the same row, so that no game is reviewed twice."""
        return self._games.setdefault(row.id, PublicGame(self, row))

    @cached_property
    def judge(self) -> Evaluator | None:
        return Evaluators(self.results.setup, self.results.header.players, self._cache).any_best()

    @cached_property
    def lacks(self) -> str | None:
        """Why its games can have no pages, if they cannot."""
        setup = self.results.setup
        if setup.view() is None:
            return f"{setup.game} has no drawing"
        return None if self.judge else f"{setup.game} has no evaluator"


class PublicGame:
    """One game, without anything that a bot wrote."""

    def __init__(self, race: PublicRace, row: Row) -> None:
        self.race = race
        self.row = row

    @cached_property
    def stored(self) -> Record:
        """The game under the names from which its dice were derived."""
        return seen_by(self.race.results.record(self.row), None)

    @cached_property
    def record(self) -> Record:
        """The game under its bots' public names."""
        bots = tuple(self.race.names[label] for label in self.row.labels)
        return structs.replace(self.stored, bots=bots)

    @cached_property
    def review(self) -> GameReview | None:
        return review_game(self.record, self.race.judge) if self.race.judge else None

    @cached_property
    def _stem(self) -> str:
        """The same game keeps its address from one version of a site to the next."""
        identity = f"{self.stored.setup.digest}/{self.stored.seed}/{self.row.bots}"
        return f"games/{sha256(identity.encode()).hexdigest()[:16]}"

    @property
    def file(self) -> str:
        """The path of its replay file in the site."""
        return f"{self._stem}.json"

    @property
    def page(self) -> str | None:
        """The path of its page in the site, if it can have one."""
        return None if self.race.lacks else f"{self._stem}.html"

    def seat_of(self, bot: str) -> int:
        return self.record.bots.index(bot)

    def fault_of(self, bot: str) -> Fault | None:
        return next((f for f in self.record.faults if f.seat == self.seat_of(bot)), None)

    def fault_kind_of(self, bot: str) -> str | None:
        return fault.kind if (fault := self.fault_of(bot)) else None

    def rivals_of(self, bot: str) -> list[str]:
        return [name for name in self.record.bots if name != bot]

    def result_of(self, bot: str) -> str:
        """How the game went for a bot, in a word or two."""
        seat = self.seat_of(bot)
        share = self.record.win_shares()[seat]
        if self.fault_of(bot):
            return "Forfeited"
        if share:
            return "Won" if share == 1 else "Tied"
        return "Lost" if len(self.record.bots) == 2 else f"Place {self.record.outcome.ranks[seat]}"
