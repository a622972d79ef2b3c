"""A bot's score in a stored deal, from which leads and marks are worked out."""

from collections.abc import Iterable
from statistics import fmean

from raceway_cli.engine.outcome import win_shares
from raceway_cli.ratings.lead import Score
from raceway_cli.results.deals import name_of
from raceway_cli.results.rows import Row, read_faults, read_luck, read_ranks


def score_of(deal: Iterable[Row], bot: str) -> Score:
    """How a bot did in the games of one deal."""
    shares, luck = [], []
    for row in deal:
        seat = [*map(name_of, row.labels)].index(bot)
        forfeits = [fault.seat for fault in read_faults(row.faults)]
        shares.append(win_shares(read_ranks(row.ranks), forfeits)[seat])
        luck.append(read_luck(row.luck)[seat] if row.luck else 0.0)
    return Score(fmean(shares), fmean(luck))
