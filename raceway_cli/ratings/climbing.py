"""Choosing a new bot's opponents, until its gaps to some others are known well enough.

The fit weighs every game alike, so a rating's variance follows from how many deals each pairing has
and how much they scatter: it is L⁺ S L⁺, where the Laplacians L and S have the pairings'
information and the variance of their scores. That tells what more deals of any one pairing would be
worth. It only chooses opponents: the fit's own intervals decide when the run ends.
"""

from collections.abc import Callable, Mapping, Sequence
from math import ceil, inf

import numpy as np

from raceway_cli.ratings.lead import LEAST_DEALS, Lead

Pairings = Mapping[tuple[str, str], Lead]
"""How each bot has done among copies of an opponent."""

ANCHOR_DEALS = 2 * LEAST_DEALS
"""The least against the first reference. Leads are skewed, so a low one looks too certain early."""
_MOST_GROWTH = 1.0
_LEAST_GROWTH = 0.1


def climb(
    bot: str,
    opponents: Sequence[str],
    references: Sequence[str],
    precision: float,
    most_deals: int,
    pairings: Pairings,
    play: Callable[[str, int], None],
    errors: Callable[[], Sequence[float | None] | None],
) -> bool:
    """Play until the bot's gap to each of the `references` is known to ± `precision` Elo, and say
    whether that took at most `most_deals`.

    `play` brings the bot's pairing with an opponent to so many deals. `errors` rates all the games,
    and gives the half-widths of those gaps, or None if more games would tell nothing."""

    def deals_against(opponent: str) -> int:
        return pairings[bot, opponent].deals if (bot, opponent) in pairings else 0

    def room() -> int:
        return most_deals - sum(map(deals_against, opponents))

    for opponent in opponents:
        least = ANCHOR_DEALS if opponent == references[0] else LEAST_DEALS
        if (lacking := min(least - deals_against(opponent), room())) > 0:
            play(opponent, deals_against(opponent) + lacking)
    while (widths := errors()) is not None:
        by_reference = zip(references, (inf if w is None else w for w in widths), strict=True)
        vague = {other: width for other, width in by_reference if width > precision}
        if not vague or room() <= 0:
            return not vague
        # Half of what seems to be lacking, since the best opponent may change on the way.
        growth = (min(max(vague.values()) / precision, 10) ** 2 - 1) / 2
        growth = min(max(growth, _LEAST_GROWTH), _MOST_GROWTH)
        more = min(ceil(growth * (most_deals - room())), room())
        met = [opponent for opponent in opponents if deals_against(opponent)]
        best = min(met, key=lambda other: _variance(bot, [*vague], pairings, (bot, other), more))
        play(best, deals_against(best) + more)
    return False


def _variance(
    bot: str, references: Sequence[str], pairings: Pairings, growing: tuple[str, str], more: int
) -> float:
    """The summed variance of the bot's gaps, once one pairing has so many `more` deals."""
    names = sorted({bot, *references, *(name for pair in pairings for name in pair)})
    unit = dict(zip(names, np.eye(len(names)), strict=True))
    information, scatter = np.zeros((2, len(names), len(names)))
    for pair, lead in pairings.items():
        if pair[::-1] in pairings and pair > pair[::-1]:
            continue  # at two seats, the same deals from the other side
        deals = lead.deals + more * (growing in (pair, pair[::-1]))
        gap = unit[pair[0]] - unit[pair[1]]
        information += deals * lead.information * np.outer(gap, gap)
        scatter += deals * lead.variance * np.outer(gap, gap)
    inverse = np.linalg.pinv(information, hermitian=True)
    weights = [inverse @ (unit[bot] - unit[other]) for other in references]
    return sum(float(each @ scatter @ each) for each in weights)
