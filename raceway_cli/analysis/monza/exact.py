"""Judges that read Monza's solutions."""

from functools import lru_cache
from pathlib import Path

from raceway_cli.analysis.judge import Floats, Judge, first_best
from raceway_cli.analysis.monza.solver import solve_alone, solve_duel, values_after
from raceway_cli.analysis.monza.turn import Turn
from raceway_cli.games.events import Event
from raceway_cli.games.game import Decision
from raceway_cli.games.monza.events import Rolled
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import MonzaCar, MonzaState


class SolvedAlone(Judge):
    """A car alone wins whatever it does, so its best move is the one that saves the most turns."""

    exact = True

    def __init__(self, setup: MonzaSetup, cache: Path | None) -> None:
        self._after = -solve_alone(setup, cache)
        self._turn = Turn(setup, 1)
        self._ends = self._turn.ends(0, self._after[:, None])[:, 0]

    def chances(self, state: MonzaState) -> list[float]:
        return [1.0]

    def luck(self, event: Event, state: MonzaState) -> None:
        return None

    def worths(self, decision: Decision) -> list[float]:
        return [1.0] * len(decision.legal)

    def best(self, decision: Decision) -> int:
        if decision.kind == "bonus":
            return first_best([self._after[step.to] for step in decision.legal])
        turbo = decision.kind == "turbo"
        return first_best([self._ends[self._turn.end_of(d, turbo)] for d in decision.legal])


class SolvedDuel(Judge):
    exact = True

    def __init__(self, setup: MonzaSetup, cache: Path | None) -> None:
        self._setup = setup
        self._chances = solve_duel(setup, cache)
        self._turn = Turn(setup, 2)
        self._values = lru_cache(8)(self._work_out)

    def chances(self, state: MonzaState) -> list[float]:
        chance = self._before_roll(state)
        return [1 - chance, chance] if state.turn else [chance, 1 - chance]

    def luck(self, event: Event, state: MonzaState) -> tuple[float, float] | None:
        if not isinstance(event, Rolled):
            return None
        space, turbo = state.cars[state.turn].space, event.purpose == "turbo"
        ends, end_of = self._ends(state), self._turn.end_of
        legal = self._setup.track.drives(space, state.dice, ())
        mean = ends[self._turn.turbo_end(space)] if turbo else self._before_roll(state)
        luck = float(ends[[end_of(drive, turbo) for drive in legal]].max() - mean)
        return (-luck, luck) if state.turn else (luck, -luck)

    def worths(self, decision: Decision) -> list[float]:
        state: MonzaState = decision.state
        if decision.kind != "bonus":
            ends, turbo = self._ends(state), decision.kind == "turbo"
            return [ends.item(self._turn.end_of(drive, turbo)) for drive in decision.legal]
        after, _ = self._values(self._to_come(state), state.turn)
        other = self._spot(state.cars[1 - decision.seat])
        if decision.seat == state.turn:
            return [after.item(step.to, other) for step in decision.legal]
        return [1 - after.item(other, step.to) for step in decision.legal]

    def _before_roll(self, state: MonzaState) -> float:
        mover, other = state.cars[state.turn], state.cars[1 - state.turn]
        return self._chances.item(self._to_come(state), state.turn, mover.space, self._spot(other))

    def _ends(self, state: MonzaState) -> Floats:
        _, ends = self._values(self._to_come(state), state.turn)
        return ends[:, self._spot(state.cars[1 - state.turn])]

    def _work_out(self, to_come: int, seat: int) -> tuple[Floats, Floats]:
        """The mover's chances after its turn, and at each end of its drive."""
        following = self._chances[to_come - seat, 1 - seat] if to_come >= seat else None
        after = values_after(self._setup, self._turn, seat, following)
        return after, self._turn.ends(seat, after)

    def _to_come(self, state: MonzaState) -> int:
        return min(self._setup.rules.max_rounds - state.round, len(self._chances) - 1)

    def _spot(self, car: MonzaCar) -> int:
        return car.space + (car.finished or 0)
