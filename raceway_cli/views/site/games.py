"""Stored games as the public may see them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import GameReview
from raceway_cli.analysis.review import review_game
from raceway_cli.engine.record import Fault, Record
from raceway_cli.reporter import end_progress, show_progress
from raceway_cli.reports.faults import seen_by
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row
from raceway_cli.system.pool import Pool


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
        self.evaluators = Evaluators(results.setup, results.header.players, cache)
        self._games: dict[str, PublicGame] = {}

    def rows(self) -> Iterator[Row]:
        """The games among the bots that are rated."""
        rows = self.results.rows()
        return (row for row in rows if self._rated_keys.issuperset(row.names.split(",")))

    def game(self, row: Row) -> "PublicGame":
        """The same object for the same row, so that no game is reviewed twice."""
        return self._games.setdefault(row.id, PublicGame(self, row))

    @cached_property
    def has_judge(self) -> bool:
        return self.evaluators.any_best() is not None


class PublicGame:
    """One game, without anything that a bot wrote."""

    def __init__(self, race: PublicRace, row: Row) -> None:
        self.race = race
        self.row = row
        self.review: GameReview | None = None
        """What `review_all` has found, if the game can be judged."""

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
    def _stem(self) -> str:
        """The same game keeps its address from one version of a site to the next."""
        identity = f"{self.stored.setup.digest}/{self.stored.seed}/{self.row.bots}"
        return f"games/{sha256(identity.encode()).hexdigest()[:16]}"

    @property
    def file(self) -> str:
        """The path of its replay file in the site."""
        return f"{self._stem}.json"

    @property
    def page(self) -> str:
        """The path of its page in the site."""
        return f"{self._stem}.html"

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


def review_all(games: Iterable[PublicGame], pool: Pool) -> None:
    """Give each of these games its review, unless it has one or cannot be judged."""
    lacking = [game for game in dict.fromkeys(games) if game.race.has_judge and not game.review]
    reviews = pool.map(_review, [(game.record, game.race.evaluators) for game in lacking])
    for done, game in enumerate(lacking):
        show_progress(done, len(lacking), "reviewing")
        game.review = next(reviews)
    end_progress()


def _review(task: tuple[Record, Evaluators]) -> GameReview:
    record, evaluators = task
    return review_game(record, evaluators.best(), brief=True)
