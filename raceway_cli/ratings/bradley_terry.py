"""Bradley-Terry strengths, fitted in one batch so that the order of games cannot matter.

`wins[i, j]` (W) is the sum of i's win shares over the games in which j also sat, so two losers
are not compared, and N = W + W'. A bot of strength t_i beats one of t_j with chance
p_ij = 1 / (1 + exp(t_j - t_i)) (Bradley and Terry, 1952).

The likelihood bears Firth's (1993) penalty, which keeps a 100% score finite and has no constant
to choose. It acts as h_ij drawn games between each pair, where h is the pair's leverage. Unlike a
prior that pulls each bot towards the middle, it does not shrink a long chain of versions.

L(S) is the Laplacian of a symmetric S: its row sums on the diagonal, and -S elsewhere.
"""

from collections import deque
from math import log

import numpy as np

from raceway_cli.errors import RacewayError
from raceway_cli.ratings.arrays import Floats, Ints, sum_by
from raceway_cli.ratings.components import components
from raceway_cli.ratings.deals import Batch

ELO = 400 / log(10)  # Elo points in a unit of strength
MAX_STEPS = 1000
MAX_GAP_CHANGE = 2  # in one step, between two bots that met
TOLERANCE = 1e-7
NEAR = 0.3  # the change in a gap below which earlier steps are a guide to the next
MEMORY = 10  # steps


class Fit:
    """The most likely strengths for a matrix of wins, and how far they can be trusted.

    Bots that are linked by wins, even through others, share a label in `groups`. Groups have no
    bearing on each other, and the mean strength of each is 0.
    """

    def __init__(self, wins: Floats) -> None:
        # A bot with few games may fit two ratings equally well. Noise in the sums must not choose.
        wins = wins.round(7)
        decided = wins + wins.T
        # Figures of pairs are kept for those that met, with i < j.
        self._i, self._j = np.nonzero(np.triu(decided))
        self._wins, self._decided = wins[self._i, self._j], decided[self._i, self._j]
        self.groups = components(decided > 0)
        # M takes each group's mean. A Laplacian is singular, but pinv(L) = inv(L + M) - M.
        self._means = mean_within(self.groups)
        self.strengths: Floats = np.zeros(len(wins))
        self._maximize()

    def terms(self, batch: Batch) -> list[Ints]:
        """The indexes of the strengths that add up to each seat's."""
        return [batch.bot]

    def elo(self) -> Floats:
        return ELO * self.strengths

    def covariance(self, spread: Floats, luck_left: Floats) -> Floats:
        """The covariance of the Elo ratings, given that of the gradient.

        This is the sandwich of Liang and Zeger (1986): V = pinv(A) B pinv(A). B is `spread` plus
        the penalty's games, L(h/2 (p^2 + (1 - p)^2)), which keep a clean sweep's error above zero.

        `luck_left` is the part of each bot's variance that adjusting for luck has left, or 1.
        The penalty's games lose as much, or they would swamp a short run; but only in so far as
        they are even, since the lopsided ones are what guards a sweep.
        """
        p, q, leverage = self._pairs()
        removed = (1 - (luck_left[self._i] + luck_left[self._j]) / 2) * 4 * p * q
        middle = spread + self._laplacian(leverage / 2 * (p**2 + q**2) * (1 - removed))
        curvature = self._laplacian((self._decided + leverage) * p * q)
        outer = np.linalg.inv(curvature + self._means) - self._means
        return np.asarray(ELO**2 * (outer @ middle @ outer))

    def _maximize(self) -> None:
        """Solve A d = u and add d to the strengths, until they settle."""
        history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
        gradient, curvature = self._derivatives()
        for _ in range(MAX_STEPS):
            step = _quasi_newton_step(curvature + self._means, gradient, history)
            # To limit each strength's change instead would take a long ladder thousands of steps.
            change = np.abs(self._gaps(step)).max(initial=0)
            step /= max(1, change / MAX_GAP_CHANGE)
            self.strengths += step
            if change < TOLERANCE:
                return
            earlier = gradient
            gradient, curvature = self._derivatives()
            if change < NEAR and step @ (earlier - gradient) > 0:
                history.append((step, earlier - gradient))
            else:
                history.clear()
        raise RacewayError(f"the ratings did not settle in {MAX_STEPS:,} steps")

    def _derivatives(self) -> tuple[Floats, Floats]:
        """u_i = sum_j (W_ij + h_ij/2 - (N_ij + h_ij) p_ij), and A = L((N + h) p (1 - p))."""
        p, q, leverage = self._pairs()
        games = self._decided + leverage
        surplus = self._wins + leverage / 2 - games * p
        return self._credited(surplus), self._laplacian(games * p * q)

    def _pairs(self) -> tuple[Floats, Floats, Floats]:
        """Each pair's p, 1 - p and leverage.

        h_ij = w_ij (I_ii + I_jj - 2 I_ij), where w = N p (1 - p) and I = pinv(L(w)).
        """
        gaps = self._gaps(self.strengths)
        p, q = logistic(gaps), logistic(-gaps)
        weights = self._decided * p * q
        inverse = np.linalg.inv(self._laplacian(weights) + self._means)  # M cancels below
        return p, q, np.asarray(weights * self._variances_of_gaps(np.asarray(inverse)))

    # How pairs depend on the strengths.

    def _gaps(self, strengths: Floats) -> Floats:
        return np.asarray(strengths[self._i] - strengths[self._j])

    def _credited(self, by_pair: Floats) -> Floats:
        size = len(self._means)
        return sum_by(self._i, by_pair, size) - sum_by(self._j, by_pair, size)

    def _variances_of_gaps(self, v: Floats) -> Floats:
        i, j = self._i, self._j
        return np.asarray(v[i, i] + v[j, j] - v[i, j] - v[j, i])

    def _laplacian(self, by_pair: Floats) -> Floats:
        matrix = np.zeros_like(self._means)
        matrix[self._i, self._j] = matrix[self._j, self._i] = -by_pair
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        return matrix


def mean_within(groups: Ints) -> Floats:
    """The matrix that replaces each item by the mean of its group."""
    together = groups[:, None] == groups
    return np.asarray(together / together.sum(axis=1))


def _quasi_newton_step(
    curvature: Floats, gradient: Floats, history: deque[tuple[Floats, Floats]]
) -> Floats:
    """Newton's step, corrected by earlier steps and how far each lowered the gradient (L-BFGS).

    A leaves out how the leverages move. Where bots have few games, that alone converges slowly.
    """
    parts = []
    for move, fall in reversed(history):
        parts.append(move @ gradient / (move @ fall))
        gradient = gradient - parts[-1] * fall
    step = np.linalg.solve(curvature, gradient)
    for (move, fall), part in zip(history, reversed(parts), strict=True):
        step += (part - fall @ step / (move @ fall)) * move
    return np.asarray(step)


def logistic(x: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-x.clip(-200, 200))))
