"""In which kinds of decision a bot loses its chances, and what was better there."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from raceway_cli.analysis.reports import Grouping, Loss, Swap
from raceway_cli.analysis.review import Observer
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record
from raceway_cli.ratings.estimate import Mean

_PHASES = "first third", "middle third", "last third"
_SWAPS = 3

_Group = tuple[Grouping, str]


class Losses:
    """Adds up what one bot gives away, by groups of decisions. Errors are clustered by deal."""

    def __init__(self, groupings: Sequence[Grouping], players: int) -> None:
        self._groupings = list(dict.fromkeys(groupings))
        even = 1 / players
        # The slope of Elo in the win share at an even game. It is linear, so groups add up.
        self._elo_a_win = 400 / log(10) / (even * (1 - even)) if players > 1 else 0.0
        self._games: Counter[str] = Counter()
        self._decisions: Counter[_Group] = Counter()
        self._by_deal: dict[_Group, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self._swaps: dict[_Group, dict[tuple[str, str], float]] = defaultdict(
            lambda: defaultdict(float)
        )

    def observer(self, record: Record, seat: int) -> Observer:
        """Count a game, and return what is to be told of its decisions."""
        self._games[record.seed] += 1

        def observe(position: Position, move: int, best: int, cost: float) -> None:
            if position.seat != seat:
                return
            legal = position.legal
            played, better = (record.setup.move_kind(legal[i], legal) for i in (move, best))
            third = int(3 * (position.round - 0.5) / max(record.outcome.rounds, position.round, 1))
            names = {"decision": position.kind, "phase": _PHASES[third], "move": played}
            for group in ((by, names[by]) for by in self._groupings):
                self._decisions[group] += 1
                if cost:
                    self._by_deal[group][record.seed] += cost
                    self._swaps[group][played, better] += cost

        return observe

    def found(self) -> list[Loss]:
        """Each grouping's groups: the phases in order, and others with the costliest first."""

        def order(loss: Loss) -> tuple[int, float]:
            place = _PHASES.index(loss.group) if loss.by == "phase" else -loss.elo
            return self._groupings.index(loss.by), place

        return sorted(map(self._loss, sorted(self._decisions)), key=order)

    def _loss(self, group: _Group) -> Loss:
        per_game = self._elo_a_win / self._games.total()
        costs, deals = self._by_deal[group], len(self._games)
        mean = Mean(costs.get(deal, 0) * deals * per_game for deal in self._games).estimate()
        swaps = sorted(self._swaps[group].items(), key=lambda swap: -swap[1])[:_SWAPS]
        return Loss(
            *group,
            decisions=self._decisions[group],
            elo=round(mean.value, 2),
            error=mean.error and round(mean.error, 2),
            swaps=[Swap(*kinds, round(cost * per_game, 2)) for kinds, cost in swaps],
        )
