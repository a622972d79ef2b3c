"""Finding the ratings that the fit's penalty shapes, since the results set no bound on them."""

import numpy as np

from raceway_cli.ratings.arrays import Flags, Floats, Ints
from raceway_cli.ratings.components import components

# A record is a near-sweep when its smaller side is below both of these.
SWEEP_WINS = 5  # below this the penalty's half a win is over a tenth of the evidence
SWEEP_PART = 0.1


def sweeps(wins: Floats, groups: Ints, anchor: int | None) -> Flags:
    """By bot, whether it won or lost (nearly) everything, alone or as one of a tier."""
    return _near_sweeps(wins) | _outlying_tiers(wins, groups, anchor)


def _near_sweeps(wins: Floats) -> Flags:
    won, lost = wins.sum(axis=1), wins.sum(axis=0)
    limit = np.minimum(SWEEP_WINS, SWEEP_PART * (won + lost))
    # The margin keeps the rounding of thirds from deciding a case on the line.
    return np.asarray(np.minimum(won, lost) < limit - 1e-9)


def _outlying_tiers(wins: Floats, groups: Ints, anchor: int | None) -> Flags:
    """By bot, whether it is outside the anchor's tier, or else outside most of its group's.

    A tier is a strongly connected component of the wins. Between two tiers, all wins go one way.
    """
    tiers = components(wins > 0)
    outlying = 2 * np.bincount(tiers)[tiers] <= np.bincount(groups)[groups]
    if anchor is not None:
        return np.where(groups == groups[anchor], tiers != tiers[anchor], outlying)
    return np.asarray(outlying)
