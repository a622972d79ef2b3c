"""The strongly connected components of a graph, by Kosaraju's two searches."""

import numpy as np

from raceway_cli.ratings.arrays import Flags, Ints


def components(edges: Flags) -> Ints:
    """Label the nodes from 0, so that two share a label if each can reach the other."""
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
