"""Each bot's costliest decisions in a sample of its games, for its feedback."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import nlargest
from pathlib import Path
from typing import NamedTuple

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import Mistake
from raceway_cli.analysis.review import review_game
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row

REVIEWED_GAMES = 10
"""Of each bot, in each race."""
SHOWN = 3


class Costly(NamedTuple):
    """A mistake, and the race that it was made in."""

    race: str
    mistake: Mistake


class Costliest:
    """Gathers them from one results file after another, by the bots' public names.

    A move's description may name an opponent, so only games among the `ranked` are reviewed."""

    def __init__(self, bots: set[str], ranked: set[str], cache: Path) -> None:
        self._bots, self._ranked, self._cache = bots & ranked, ranked, cache
        self.reviewed: dict[str, int] = defaultdict(int)
        self.worst: dict[str, list[Costly]] = defaultdict(list)

    def add(self, race: str, results: Results, names: Mapping[str, str]) -> None:
        judge = Evaluators(results.setup, results.header.players, self._cache).any_best()
        for row, seats in self._sample(results, names) if judge else ():
            assert judge
            review = review_game(results.record(row, names.__getitem__), judge)
            for seat in seats:
                bot = names[row.labels[seat]]
                own = (Costly(race, each) for each in review.mistakes if each.seat == seat)
                self.reviewed[bot] += 1
                self.worst[bot] = nlargest(
                    SHOWN, [*self.worst[bot], *own], key=lambda each: each.mistake.cost
                )

    def _sample(
        self, results: Results, names: Mapping[str, str]
    ) -> Iterator[tuple[Row, list[int]]]:
        """Each bot's first games without a forfeit, and the seats of those that they count for."""
        wanted = {label: REVIEWED_GAMES for label in results.counted if names[label] in self._bots}
        for row in results.rows():
            if not any(wanted.values()):
                return
            seats = [seat for seat, label in enumerate(row.labels) if wanted.get(label)]
            if seats and not row.faults and self._ranked >= {names[each] for each in row.labels}:
                for seat in seats:
                    wanted[row.labels[seat]] -= 1
                yield row, seats
