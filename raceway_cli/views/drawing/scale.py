"""From lengths on the board to columns or pixels."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise

from raceway_cli.engine.view import Cell

_MOST_WASTE = 4


def to_scale(cells: Sequence[Cell], room: Callable[[Cell], int], least: int = 0) -> dict[int, int]:
    """Where each edge of a cell goes, so that every cell has its `room` and all have `least`.

    The result is to scale, unless the smallest cells would blow the whole track up. Then only
    those are stretched. Edges keep their order either way, so cells touch as on the board.
    """
    length = max(cell.front for cell in cells)
    ending: defaultdict[int, list[Cell]] = defaultdict(list)
    filled: defaultdict[int, int] = defaultdict(int)
    for cell in cells:
        ending[cell.front].append(cell)
        filled[cell.lane] += room(cell)
    true = max(Fraction(room(cell), cell.front - cell.back) for cell in cells)
    scale = max(
        min(true, Fraction(_MOST_WASTE * max(filled.values()), length)), Fraction(least, length)
    )

    at = {0: 0}
    for before, edge in pairwise([0, *sorted(ending)]):
        gap = max(int(edge * scale) - int(before * scale), 1)
        at[edge] = max(at[before] + gap, *(at[cell.back] + room(cell) for cell in ending[edge]))
    return at
