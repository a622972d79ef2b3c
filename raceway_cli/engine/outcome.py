"""How a game ended, and who won it."""

from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

Ending = Literal["finish", "forfeit", "round-limit"]


class Outcome(Struct, frozen=True, gc=False):
    """The end of a game. `ranks` are by seat, from 1; seats that tie share one, as in 1, 1, 3."""

    ranks: tuple[int, ...]
    rounds: int
    ending: Ending


def win_shares(ranks: Sequence[int], forfeits: Collection[int] = ()) -> tuple[float, ...]:
    """Each seat's win share: 1, or 1/m in a win shared by m, or 0.

    The winners are the best placed of the seats that did not forfeit. If every seat forfeits,
    nobody wins.
    """
    remaining = {seat: rank for seat, rank in enumerate(ranks) if seat not in forfeits}
    best = min(remaining.values(), default=None)
    winners = [seat for seat, rank in remaining.items() if rank == best]
    return tuple(1 / len(winners) if seat in winners else 0.0 for seat in range(len(ranks)))
