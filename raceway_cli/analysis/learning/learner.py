"""Learning in rounds: workers play games by the network, and then it is fitted to them."""

from functools import lru_cache
from math import ceil, inf
from random import Random
from time import monotonic
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.evaluators import Evaluators, network_of
from raceway_cli.analysis.learning.lookahead import Afterstates
from raceway_cli.analysis.learning.network import Network, forward, softmax
from raceway_cli.analysis.learning.self_play import Lessons, SelfPlay
from raceway_cli.analysis.learning.weights import Weights
from raceway_cli.system.pool import Pool

BATCH = 256
MAX_LESSONS = 100_000
MAX_BYTES = 120_000_000
_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.999
_AVERAGED_STEPS = 200
LESSONS_A_TASK = 2000
MAX_STEPS = 1000  # in a round, so that many workers do not wait long for the fitting
LEAST_RATE = 0.01  # of the first


class _Fitter:
    """Keeps the latest lessons, and fits a network to them by Adam on the cross-entropy."""

    def __init__(self, network: Network, rng: np.random.Generator) -> None:
        self._rng = rng
        self._layers = [layer.astype(np.float32) for layer in network.layers]
        self._averages = [layer.copy() for layer in self._layers]
        self._means = [np.zeros_like(layer) for layer in self._layers]
        self._squares = [np.zeros_like(layer) for layer in self._layers]
        self._steps = 0
        inputs, players = len(self._layers[0]) - 1, self._layers[-1].shape[1]
        self._room = min(MAX_LESSONS, MAX_BYTES // 4 // inputs)
        widths = inputs, players, players
        self._kept = Lessons(*(np.zeros((self._room, width), np.float32) for width in widths))
        self._seen = 0

    @property
    def network(self) -> Network:
        """The network of the latest steps on average, which is far steadier than any one."""
        return Network(self._averages)

    def add(self, lessons: Lessons) -> None:
        """Keep these lessons in place of the oldest."""
        places = (self._seen + np.arange(len(lessons.rows))) % self._room
        for kept, new in zip(self._kept, lessons, strict=True):
            kept[places] = new
        self._seen += len(places)

    def fit(self, steps: int, rate: float, recent: float = 1.0) -> None:
        """Take so many steps at that learning rate, on batches of the `recent` share of lessons."""
        usable = min(ceil(self._seen * recent), self._room)
        first = (self._seen - usable) % self._room if usable < self._room else 0
        for _ in range(steps if usable else 0):
            batch = (first + self._rng.integers(usable, size=BATCH)) % self._room
            self._step(self._gradients(Lessons(*(part[batch] for part in self._kept))), rate)

    def _gradients(self, batch: Lessons) -> list[NDArray[Any]]:
        inputs = [batch.rows]
        for layer in self._layers[:-1]:
            inputs.append(np.maximum(forward(layer, inputs[-1]), 0))
        error = softmax(forward(self._layers[-1], inputs[-1]) + batch.priors) - batch.targets
        gradients = []
        for layer, below in zip(reversed(self._layers), reversed(inputs), strict=True):
            gradients.append(np.vstack([below.T @ error, error.sum(axis=0)]))
            if below is not batch.rows:
                error = (error @ layer[:-1].T) * (below > 0)
        return gradients[::-1]

    def _step(self, gradients: list[NDArray[Any]], rate: float) -> None:
        self._steps += 1
        rate *= (1 - _SQUARE_DECAY**self._steps) ** 0.5 / (1 - _MEAN_DECAY**self._steps)
        parts = zip(self._layers, gradients, self._means, self._squares, strict=True)
        for layer, gradient, mean, square in parts:
            gradient += 1e-12  # so that no mean decays into the slow subnormal numbers
            mean += (1 - _MEAN_DECAY) * (gradient - mean)
            square += (1 - _SQUARE_DECAY) * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-4)
        for layer, average in zip(self._layers, self._averages, strict=True):
            average += (layer - average) / min(self._steps, _AVERAGED_STEPS)


class Recipe(NamedTuple):
    """The settings of learning."""

    trace: float
    """TD's lambda."""
    rate: float
    passes: int
    """How often a lesson is used, on average, as long as fitting keeps up."""
    recent: float
    """The share of all lessons so far, from the latest back, that may be used."""
    luck: bool = True
    """Whether the luck of each roll is taken out of the targets."""
    together: int = 1
    """How many games a worker plays side by side."""


CORRECTING = Recipe(trace=0.7, rate=0.002, passes=12, recent=1.0)
# With no estimate, the first opinions are worthless and the first lessons soon stale. Measuring
# luck by such opinions gains less than playing ten times as many games.
FROM_NOTHING = Recipe(trace=0.95, rate=0.003, passes=4, recent=0.2, luck=False, together=16)


class Task(NamedTuple):
    """Games for one worker to play, until it has enough lessons or the time is up."""

    evaluators: Evaluators
    network: Network
    recipe: Recipe
    seed: str
    seconds: float


class Learner:
    """Learns one set-up and seat count, from the `start` weights or from nothing."""

    def __init__(
        self, evaluators: Evaluators, seed: str, start: Weights | None, recipe: Recipe | None = None
    ) -> None:
        self._evaluators, self._seed = evaluators, seed
        self.games = start.games if start else 0
        rng = np.random.default_rng(Random(f"{seed}/{self.games}").getrandbits(128))
        lookahead, players = _lookahead_of(evaluators), evaluators.players
        self._afterstates = isinstance(lookahead, Afterstates)
        self._recipe = recipe or (FROM_NOTHING if self._afterstates else CORRECTING)
        if start is None:
            self._fitter = _Fitter(Network.untrained(lookahead.inputs, players, rng), rng)
        else:
            self._fitter = _Fitter(network_of(start, lookahead), rng)

    @property
    def weights(self) -> Weights:
        """What it has learnt so far."""
        setup, players = self._evaluators.setup, self._evaluators.players
        return Weights.of(self._fitter.network, setup, players, self.games, self._afterstates)

    def learn_round(self, pool: Pool, tasks: int, done: float, seconds: float = inf) -> None:
        """Play and fit once. The learning rate falls as `done` goes from 0 to 1."""
        recipe = self._recipe
        shared = self._evaluators, self._fitter.network, recipe
        seeds = [f"{self._seed}/{self.games}/{task}" for task in range(tasks)]
        new = 0
        for games in pool.map(_play, [Task(*shared, seed, seconds) for seed in seeds]):
            self.games += len(games)
            for lessons in games:
                self._fitter.add(lessons)
                new += len(lessons.rows)
        steps = min(new * recipe.passes // BATCH, MAX_STEPS)
        self._fitter.fit(steps, recipe.rate * max(1 - done, LEAST_RATE), recipe.recent)


_lookahead_of = lru_cache(1)(Evaluators.lookahead)  # it loads one network after another


def _play(task: Task) -> list[Lessons]:
    deadline, rng = monotonic() + task.seconds, Random(task.seed)
    setup, players = task.evaluators.setup, task.evaluators.players
    lookahead, recipe = _lookahead_of(task.evaluators), task.recipe
    self_play = SelfPlay(setup, players, lookahead, task.network, recipe.trace)
    games: list[Lessons] = []
    lessons = 0
    while not games or (lessons < LESSONS_A_TASK and monotonic() < deadline):
        games += (new := self_play.play(recipe.together, recipe.luck, rng))
        lessons += sum(max(len(game.rows), 1) for game in new)
    return games
