"""Each pair's record, as the cells of a heat map."""

from dataclasses import dataclass

from raceway_cli.ratings.leaderboard import Leaderboard, Meeting
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.drawing.palette import channels, ink_on

# Blue and orange stay apart for color-blind readers.
_AHEAD, _EVEN, _BEHIND = "#1f5fc4", "#f1f1ee", "#d9620f"


@dataclass(frozen=True)
class Cell:
    """`share` is a whole percentage, and `record` the wins and the losses."""

    share: str
    record: str
    paint: str
    ink: str


def heat_map(board: Leaderboard) -> list[list[Cell | None]]:
    """A row and a column for each bot, in the order of the standings. None if they never met."""
    shares = map(figures.share_against, board.head_to_head)
    # The colors use their whole range, but not on differences too small to matter.
    reach = max([0.1, *(abs(share - 0.5) for share in shares if share is not None)])
    return [
        [_cell(meeting, reach) if meeting else None for meeting in row]
        for row in figures.meetings(board)
    ]


def record(meeting: Meeting) -> str:
    """The wins and the losses, such as 12-7.5."""
    counts = (f"{count:,.1f}".removesuffix(".0") for count in (meeting.wins, meeting.losses))
    return "\N{EN DASH}".join(counts)


def _cell(meeting: Meeting, reach: float) -> Cell:
    share = figures.share_against(meeting)
    lead = 0 if share is None else share - 0.5
    depth = abs(lead) / reach
    ends = zip(channels(_EVEN), channels(_AHEAD if lead > 0 else _BEHIND), strict=True)
    paint = "#" + bytes(round(even + (full - even) * depth) for even, full in ends).hex()
    text = "\N{EN DASH}" if share is None else f"{100 * share:.0f}"
    return Cell(text, record(meeting), paint, ink_on(paint))
