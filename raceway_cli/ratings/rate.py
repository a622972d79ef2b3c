"""From a ledger of games to a leaderboard."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.arrays import Floats, Ints
from raceway_cli.ratings.bradley_terry import Fit
from raceway_cli.ratings.components import sweeps
from raceway_cli.ratings.deals import Batch, Deals
from raceway_cli.ratings.intervals import Intervals, Scores
from raceway_cli.ratings.leaderboard import (
    ELO_DIGITS,
    Leaderboard,
    Meeting,
    Seating,
    Standing,
    rounded,
    rounded_error,
)
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.luck_adjustment import AdjustedShares
from raceway_cli.ratings.rank_ranges import rank_ranges
from raceway_cli.ratings.seats import SeatFit, are_equal
from raceway_cli.ratings.totals import Totals, Wins

LEAST_WINS = 1e-4  # a smaller adjusted total is noise, and too weak a link to fit


class Rated(NamedTuple):
    """A leaderboard with the fit behind it, in which each bot goes by its number."""

    leaderboard: Leaderboard
    numbers: dict[str, int]
    elo: Floats
    intervals: Intervals


def fit_ratings(ledger: Ledger, adjust_luck: bool = False, anchor: Anchor | None = None) -> Rated:
    """Rate the ledger's games. Their order makes no difference, and more can be added afterwards.

    With `adjust_luck`, ratings and errors rest on win shares with luck taken out. A game that was
    added without its luck counts as it stands. With `anchor`, errors are of the gap to that bot.
    """
    deals = Deals(ledger)
    names = deals.names
    fixed = anchor.index_in(names) if anchor else None
    totals = Totals(len(names), deals.most_seats)
    for batch in deals:
        totals.add(batch)

    def actual_shares() -> Iterator[tuple[Batch, Floats]]:
        return ((batch, batch.share) for batch in deals)

    adjusted, adjusted_shares, wins = None, None, totals.wins.against
    if adjust_luck:
        adjusted, adjusted_shares = Wins(len(names)), AdjustedShares(deals)
        for batch, shares in adjusted_shares:
            adjusted.add(batch, shares)
        # One game's adjusted share may be negative, and must stay so. Only a total may not.
        wins = np.where(adjusted.against < LEAST_WINS, 0, adjusted.against)
    seats: Seating = "equal"
    if are_equal(totals.games_by_seat, deals.most_seats):
        fit = Fit(wins)
    else:
        fit = SeatFit(len(names), deals.most_seats, adjusted_shares or actual_shares())
        seats = "confounded" if fit.confounded else "allowed-for"
    adjusted_scores = Scores(fit, adjusted_shares) if adjusted_shares else None
    intervals = Intervals(fit, Scores(fit, actual_shares()), adjusted_scores)

    shift = anchor.elo - fit.elo()[fixed] if anchor else 0
    elo = [rounded(rating, ELO_DIGITS) for rating in fit.elo() + shift]
    order = sorted(range(len(names)), key=lambda bot: (-elo[bot], names[bot]))
    leaderboard = Leaderboard(
        games=deals.games,
        deals=deals.count,
        standings=_standings(names, order, elo, fit.groups, intervals, totals, adjusted, fixed),
        head_to_head=_head_to_head(names, order, totals),
        seat_win_shares=[rounded(share) for share in totals.seat_wins / totals.seat_games],
        luck_adjusted=adjust_luck,
        seat_errors=totals.seat_errors(),
        anchor=anchor.bot if anchor else None,
        vague_bots=[] if anchor else [names[bot] for bot in intervals.vague_bots()],
        seats=seats,
    )
    return Rated(leaderboard, {name: bot for bot, name in enumerate(names)}, fit.elo(), intervals)


def _standings(
    names: list[str],
    order: list[int],
    elo: list[float],
    groups: Ints,
    intervals: Intervals,
    totals: Totals,
    adjusted: Wins | None,
    anchor: int | None,
) -> list[Standing]:
    swept = sweeps(totals.wins.against, groups, anchor)
    close = set()
    for bot, below in pairwise(order):
        error = intervals.of_difference(bot, below)
        if error is None or elo[bot] - elo[below] <= error:
            close.add(bot)

    ranges = rank_ranges(np.array(elo), intervals.of_all_gaps(np.arange(len(names))))
    ranks: dict[float, int] = {}
    group_numbers: dict[int, int] = {}
    standings = []
    for row, bot in enumerate(order, start=1):
        games = int(totals.games[bot])
        standings.append(
            Standing(
                rank=ranks.setdefault(elo[bot], row),
                bot=names[bot],
                elo=elo[bot],
                error=_error(intervals, bot, anchor),
                games=games,
                win_share=rounded(totals.wins.by_bot[bot] / games),
                mean_place=rounded(totals.places[bot] / games),
                faults=int(totals.faults[bot]),
                adjusted_win_share=(
                    rounded(np.clip(adjusted.by_bot[bot] / games, 0, 1)) if adjusted else None
                ),
                close_to_next=bot in close,
                sweep=bool(swept[bot]),
                group=group_numbers.setdefault(groups[bot], len(group_numbers)),
                rank_range=ranges[bot],
            )
        )
    return standings


def _error(intervals: Intervals, bot: int, anchor: int | None) -> float | None:
    if anchor is None:
        return rounded_error(intervals.of_rating(bot))
    return 0.0 if bot == anchor else rounded_error(intervals.of_difference(bot, anchor))


def _head_to_head(names: list[str], order: list[int], totals: Totals) -> list[Meeting]:
    by_standing = np.ix_(order, order)
    games = totals.meetings()[by_standing]
    wins = totals.wins.against[by_standing].round(4)  # enough to tell sixteenths apart
    met = np.nonzero(games)
    columns = (column.tolist() for column in (*met, games[met], wins[met], wins.T[met]))
    return [
        Meeting(names[order[row]], names[order[column]], *figures)
        for row, column, *figures in zip(*columns, strict=True)
    ]
