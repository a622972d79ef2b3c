"""The ranks that a bot may truly hold, with 95% confidence.

A bot's best rank is one more than the number of bots that are clearly ahead of it, and its worst
leaves room for those that are clearly behind. So the range can miss only if one of the bot's n - 1
comparisons errs. Each is therefore made at the level 0.95^(1/(n - 1)), and then all of them hold at
once with a chance of at least 95%, however they are correlated (Šidák, 1967).

That is a promise for each bot, and not for all bots at once. It is tight where the bots are equal,
and cautious where they are spread out.
"""

from raceway_cli.ratings.arrays import Floats


def level_of_each_gap(bots: int) -> float:
    """The confidence that each gap's interval needs, in a field of so many bots."""
    return float(0.95 ** (1 / max(bots - 1, 1)))


def rank_ranges(elo: Floats, margins: Floats) -> list[tuple[int, int]]:
    """Each bot's best and worst rank. A gap is clear if it is more than its entry in `margins`."""
    is_ahead = elo[:, None] - elo > margins
    best, worst = 1 + is_ahead.sum(axis=0), len(elo) - is_ahead.sum(axis=1)
    return list(zip(best.tolist(), worst.tolist(), strict=True))
