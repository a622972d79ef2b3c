"""Which losses of winning chance are mistakes, and which lie within the evaluator's own error.

Played out, an estimate's costs prove to be off by up to a point. In a game's last round, where one
step or one pip decides, they are off by several. There a network may also be far out about a move
that it has seldom tried, such as stopping short of the finish, so such a claim is played out.
"""

from math import sqrt
from statistics import fmean, stdev

from raceway_cli.analysis.luck import dice_of, play_with_luck
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.outcome import Outcome
from raceway_cli.engine.position import Position

# The least cost that makes a move a mistake.
EXACT_MISTAKE = 0.001
ESTIMATED_MISTAKE = 0.01
ESTIMATED_LAST_MISTAKE = 0.05

_GAMES_AT_ONCE, _MOST_GAMES = 16, 64
_STANDARD_ERRORS = 2.5


def is_mistake(
    position: Position, move: int, best: int, cost: float, evaluator: Evaluator, outcome: Outcome
) -> bool:
    """Whether a move is clearly worse than the `best`, in a game that had this `outcome`."""
    if evaluator.exact:
        return cost >= EXACT_MISTAKE
    if outcome.ending == "forfeit" or position.round < outcome.rounds:
        return cost >= ESTIMATED_MISTAKE
    if cost < ESTIMATED_LAST_MISTAKE:
        return False
    seat = position.seat
    gains_ground = position.after(move).score(seat) > position.score(seat)
    return not gains_ground or _proves_worse(position, move, best, evaluator)


def _proves_worse(position: Position, move: int, best: int, evaluator: Evaluator) -> bool:
    """Play both moves out on the same dice, which are fixed, until it is clear."""
    losses: list[float] = []
    while len(losses) < _MOST_GAMES:
        for _ in range(_GAMES_AT_ONCE):
            seed = f"mistake/{len(losses)}"
            played, better = (share_after(position, each, evaluator, seed) for each in (move, best))
            losses.append(better - played)
        loss, error = fmean(losses), _STANDARD_ERRORS * stdev(losses) / sqrt(len(losses))
        if loss - error >= ESTIMATED_MISTAKE:
            return True
        if loss + error < ESTIMATED_MISTAKE:
            break
    return False


def share_after(start: Position, move: int, evaluator: Evaluator, seed: str) -> float:
    """The deciding seat's win share less its luck, in a game that goes on with this move."""
    position = start.after(move)
    steps = play_with_luck(position, evaluator.best, dice_of(seed), evaluator)
    luck = sum(by_seat[start.seat] for by_seat in steps if by_seat)
    return position.win_shares()[start.seat] - luck
