"""Bradley-Terry strengths, fitted in one batch so that the order of games cannot matter.

`wins[i, j]` (W) is the sum of i's win shares over the games in which j also sat, so two losers
are not compared, and N = W + W'. With s the logistic function, a bot of strength t_i beats one
of t_j with chance p_ij = s(t_i - t_j) (Bradley and Terry, 1952). Every bot also has c wins and
c losses against a ghost of strength 0, with q_i = s(t_i): that keeps a 100% score finite.
"""

from math import log

import numpy as np

from raceway_cli.ratings.arrays import Flags, Floats

ELO = 400 / log(10)  # Elo points in a unit of strength
GHOST = 0.5
MAX_STEPS = 200  # a step moves a strength by up to 1, and a million to nothing is a gap of 15


class Fit:
    """The most likely strengths for a matrix of wins, and how far they can be trusted."""

    def __init__(self, wins: Floats, ghost: float = GHOST) -> None:
        self._wins = wins
        self._ghost = ghost
        self._decided = wins + wins.T
        self.compared: Flags = np.asarray(self._decided.any(axis=1))
        self.strengths: Floats = np.zeros(len(wins))
        for _ in range(MAX_STEPS):
            # Newton's method: solve A d = u;  t += d / max(1, max|d|)
            chances = self.chances()
            step = np.linalg.solve(self._curvature(chances), self._gradient(chances))
            longest = np.abs(step).max(initial=0)
            self.strengths += step / max(1, longest)
            if longest < 1e-8:
                break

    def chances(self) -> Floats:
        """p_ij: of the games that i or j wins, the part that goes to i."""
        return _logistic(self.strengths[:, None] - self.strengths)

    def elo(self) -> Floats:
        """Elo_i = (400 / ln 10) (t_i - mean t)"""
        return ELO * self._centered(self.strengths)

    def covariance(self, spread: Floats, luck_left: Floats) -> Floats:
        """The covariance of the Elo ratings, given that of the gradient.

        This is the sandwich of Liang and Zeger (1986): V = C inv(A) B inv(A) C, where C takes
        out the mean. B is `spread` plus diag(c (q_i^2 + (1 - q_i)^2)), a heuristic that keeps
        a clean sweep's error above zero.

        `luck_left` is the part of each bot's variance that adjusting for luck has left, or 1.
        The ghost's games lose as much, or they would swamp a short run; but only in so far as
        they are even, since the lopsided ones are what guards a sweep.
        """
        q = _logistic(self.strengths)
        removed = (1 - luck_left) * 4 * q * (1 - q)
        filling = spread + np.diag(self._ghost * (q**2 + (1 - q) ** 2) * (1 - removed))
        bread = self._centered(np.asarray(np.linalg.inv(self._curvature(self.chances()))))
        return np.asarray(ELO**2 * (bread @ filling @ bread.T))

    def _gradient(self, p: Floats) -> Floats:
        """u_i = sum_j (W_ij - N_ij p_ij) + c (1 - 2 q_i)"""
        surplus: Floats = (self._wins - self._decided * p).sum(axis=1)
        return surplus + self._ghost * (1 - 2 * _logistic(self.strengths))

    def _curvature(self, p: Floats) -> Floats:
        """A_ij = -N_ij p_ij (1 - p_ij);  A_ii = sum_j N_ij p_ij (1 - p_ij) + 2 c q_i (1 - q_i)"""
        q = _logistic(self.strengths)
        information = self._decided * p * p.T
        ghost = 2 * self._ghost * q * (1 - q)
        curvature: Floats = np.diag(information.sum(axis=1) + ghost) - information
        return curvature

    def _centered(self, by_bot: Floats) -> Floats:
        """Less the mean of the field. A bot compared with nobody is no part of it, and gets 0."""
        centered = np.zeros_like(by_bot)
        if self.compared.any():
            centered[self.compared] = by_bot[self.compared] - by_bot[self.compared].mean(axis=0)
        return centered


def _logistic(x: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-x)))
