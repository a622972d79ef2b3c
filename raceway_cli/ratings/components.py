"""Who has met and beaten whom, as a graph: its components, and the bots that sweep or are swept.

The results set no bound on those bots' ratings, so the fit's penalty shapes them.
"""

import numpy as np

from raceway_cli.ratings.arrays import Flags, Floats, Ints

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


def components(edges: Flags) -> Ints:
    """Label the nodes from 0, so that two share a label if each can reach the other.

    These are the strongly connected components, by Kosaraju's two searches."""
    labels = np.full(len(edges), -1)
    backwards = edges.T.copy()
    count = 0
    for node in reversed(_finishing_order(edges)):
        if labels[node] < 0:
            reached = np.array([node])
            while len(reached):
                labels[reached] = count
                reached = np.flatnonzero(backwards[reached].any(axis=0) & (labels < 0))
            count += 1
    return labels


def _finishing_order(edges: Flags) -> list[int]:
    """The nodes in the order in which a depth-first search is done with them."""
    unseen = np.ones(len(edges), np.bool_)
    path: list[int] = []
    finished: list[int] = []
    while len(finished) < len(edges):
        onward = edges[path[-1]] & unseen if path else unseen
        if onward.any():
            path.append(int(onward.argmax()))
            unseen[path[-1]] = False
        else:
            finished.append(path.pop())
    return finished
