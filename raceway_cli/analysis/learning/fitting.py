"""Fitting a network to the latest lessons, by Adam on the cross-entropy."""

from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.learning.network import Network, forward, softmax
from raceway_cli.analysis.learning.self_play import Lessons

BATCH = 256
MAX_LESSONS = 100_000
MAX_BYTES = 120_000_000
_MEAN_DECAY, _SQUARE_DECAY = 0.9, 0.999
_AVERAGED_STEPS = 200


class Fitter:
    """Keeps the latest lessons, and the network that is being fitted to them."""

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
