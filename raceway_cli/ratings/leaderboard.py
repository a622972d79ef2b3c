"""What rating a set of games gives. These types are also the JSON output and its schema."""

from typing import Literal

from msgspec import Struct

Seating = Literal["equal", "allowed-for", "confounded"]
ELO_DIGITS = 2
SHARE_DIGITS = 6


class Standing(Struct, frozen=True):
    """One bot's row of the leaderboard.

    - `rank`: from 1. Equal ratings share a rank, and the next ranks are skipped.
    - `elo`: the rating. The mean of each group is 0, unless there is an anchor.
    - `error`: half the 95% interval, in Elo; null when there is too little to say. With an
      anchor it is that of the gap to the anchor, whose own is 0.
    - `games`: games played. A name that sits twice in a game counts once for each seat.
    - `win_share`, `mean_place`: the means of its actual results in those games.
    - `faults`: games it forfeited.
    - `adjusted_win_share`: its win share with luck taken out; null unless that was asked for.
    - `close_to_next`: the 95% interval of its lead over the next row includes 0, or is unknown.
    - `sweep`: it won or lost (nearly) everything, alone or as one of a tier, so the fit's
      penalty shapes its rating.
    - `group`: from 0. Bots of different groups never met, even through others, so their
      ratings cannot be compared.
    - `rank_range`: the best and the worst rank that it may truly hold, with 95% confidence.
    """

    rank: int
    bot: str
    elo: float
    error: float | None
    games: int
    win_share: float
    mean_place: float
    faults: int
    adjusted_win_share: float | None
    close_to_next: bool
    sweep: bool
    group: int
    rank_range: tuple[int, int]


class RaceRating(Struct, frozen=True):
    """A bot's `elo` and `error` in one of several races, measured as the combined rating is."""

    elo: float
    error: float | None


class Meeting(Struct, frozen=True):
    """The games in which two bots both sat.

    `wins` is the sum of the bot's actual win shares in them, and `losses` the opponent's. With
    more than two seats they need not add up to `games`, since others win too.
    """

    bot: str
    opponent: str
    games: int
    wins: float
    losses: float


class Leaderboard(Struct, frozen=True):
    """The ratings of a set of games.

    - `standings`: best first; equal ratings by name.
    - `head_to_head`: one entry for each ordered pair that met, in the order of the standings.
    - `seat_win_shares`: each seat's mean win share, over the games that have that seat.
    - `seat_errors`: half the 95% interval of each of those; null when there is too little to say.
    - `luck_adjusted`: whether `elo` and `error` rest on win shares with luck taken out.
    - `anchor`: the bot whose rating was fixed, if any.
    - `vague_bots`: those whose ratings are so uncertain that they widen the others' intervals,
      which an anchor would prevent. The most uncertain comes first.
    - `seats`: `equal` if each bot has had every seat equally often. If not, the ratings have the
      seats' advantage `allowed-for`, or it is `confounded` with some bots' strength.
    - `rules`: the rules and the board in words; null if the games do not state them.
    """

    games: int
    deals: int
    standings: list[Standing]
    head_to_head: list[Meeting]
    seat_win_shares: list[float]
    luck_adjusted: bool
    seat_errors: list[float | None] = []
    anchor: str | None = None
    vague_bots: list[str] = []
    seats: Seating = "equal"
    rules: str | None = None


def rounded(figure: float, digits: int = SHARE_DIGITS) -> float:
    """A plain float, never -0.0."""
    # Rounding twice keeps noise in the last bits from tipping a figure that is exactly halfway.
    return round(round(float(figure), digits + 4), digits) + 0.0


def rounded_error(error: float | None) -> float | None:
    """Half an interval in Elo, which is never rounded down to nothing."""
    return None if error is None else max(rounded(error, ELO_DIGITS), 1 / 10.0**ELO_DIGITS)
