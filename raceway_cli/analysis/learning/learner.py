"""Learning in rounds: workers play games by the network, and then it is fitted to them."""

from math import inf
from pathlib import Path
from random import Random
from time import monotonic
from typing import NamedTuple

import numpy as np

from raceway_cli.analysis.choosing import lookahead_of, network_of
from raceway_cli.analysis.learning.fitting import BATCH, Fitter
from raceway_cli.analysis.learning.network import Network
from raceway_cli.analysis.learning.self_play import Lessons, SelfPlay
from raceway_cli.analysis.learning.weights import Weights
from raceway_cli.engine.setup import Setup
from raceway_cli.system.pool import Pool

LESSONS_A_TASK = 2000
MAX_STEPS = 1000  # in a round, so that many workers do not wait long for the fitting
LEAST_RATE = 0.01  # of the first


class Recipe(NamedTuple):
    """The settings of learning."""

    trace: float
    """TD's lambda."""
    rate: float
    passes: int
    """How often a lesson is used, on average, as long as fitting keeps up."""
    recent: float
    """The share of all lessons so far, from the latest back, that may be used."""


CORRECTING = Recipe(trace=0.7, rate=0.002, passes=12, recent=1.0)
# With no estimate, the first opinions are worthless and the first lessons soon stale.
FROM_NOTHING = Recipe(trace=0.95, rate=0.01, passes=60, recent=0.4)


class Task(NamedTuple):
    """Games for one worker to play, until it has enough lessons or the time is up."""

    setup: Setup
    players: int
    cache: Path | None
    network: Network
    trace: float
    seed: str
    seconds: float


class Learner:
    """Learns one set-up and seat count, from the `start` weights or from nothing."""

    def __init__(
        self,
        setup: Setup,
        players: int,
        cache: Path | None,
        seed: str,
        start: Weights | None,
        recipe: Recipe | None = None,
    ) -> None:
        self._setup, self._players, self._cache, self._seed = setup, players, cache, seed
        self.games = start.games if start else 0
        rng = np.random.default_rng(Random(f"{seed}/{self.games}").getrandbits(128))
        lookahead = lookahead_of(setup, players, cache)
        self._recipe = recipe or (CORRECTING if setup.evaluator(players, cache) else FROM_NOTHING)
        if start is None:
            self._fitter = Fitter(Network.untrained(lookahead.inputs, players, rng), rng)
        else:
            self._fitter = Fitter(network_of(start, lookahead), rng)

    @property
    def weights(self) -> Weights:
        """What it has learnt so far."""
        return Weights.of(self._fitter.network, self._setup, self._players, self.games)

    def learn_round(self, pool: Pool, tasks: int, done: float, seconds: float = inf) -> None:
        """Play and fit once. The learning rate falls as `done` goes from 0 to 1."""
        recipe = self._recipe
        shared = self._setup, self._players, self._cache, self._fitter.network, recipe.trace
        seeds = [f"{self._seed}/{self.games}/{task}" for task in range(tasks)]
        new = 0
        for games in pool.map(_play, [Task(*shared, seed, seconds) for seed in seeds]):
            self.games += len(games)
            for lessons in games:
                self._fitter.add(lessons)
                new += len(lessons.rows)
        steps = min(new * recipe.passes // BATCH, MAX_STEPS)
        self._fitter.fit(steps, recipe.rate * max(1 - done, LEAST_RATE), recipe.recent)


def _play(task: Task) -> list[Lessons]:
    deadline, rng = monotonic() + task.seconds, Random(task.seed)
    lookahead = lookahead_of(task.setup, task.players, task.cache)
    self_play = SelfPlay(task.setup, task.players, lookahead, task.network, task.trace)
    games: list[Lessons] = []
    lessons = 0
    while not games or (lessons < LESSONS_A_TASK and monotonic() < deadline):
        games.append(self_play.play(rng))
        lessons += max(len(games[-1].rows), 1)
    return games
