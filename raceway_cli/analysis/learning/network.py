"""The value network: from a position's features to each seat's chance to win.

It corrects an *estimate*: the game's own, or else even chances. That gives it its last inputs, and
a *prior*, which is a logit for each seat. Seats count from the one whose point of view it takes.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.arrays import Floats

HIDDEN = 32, 32
_LEAST_CHANCE = 1e-9
_LOG_RANGE = 10  # the network is shown the logarithm of a chance down to minus this

Layer = NDArray[Any]
"""A layer's weights, with a row for each input and a last row of biases."""


class Network:
    """A perceptron with rectified hidden layers.

    Its weights have single precision, but it computes in double, so that machines agree to far
    less than a tie between moves.
    """

    def __init__(self, layers: Sequence[Layer]) -> None:
        self.layers = [layer.astype(np.float32).astype(np.float64) for layer in layers]

    @classmethod
    def untrained(cls, inputs: int, players: int, rng: np.random.Generator) -> "Network":
        """A network with random hidden layers, which leaves the prior as it is."""
        layers = []
        for fan_in, fan_out in pairwise((inputs, *HIDDEN)):
            # Most features are 0, so only a few inputs count towards the usual scale.
            layers.append(rng.normal(0, min(fan_in, 64) ** -0.5, (fan_in + 1, fan_out)))
        return cls([*layers, np.zeros((HIDDEN[-1] + 1, players))])

    def chances(self, rows: Floats, priors: Floats) -> Floats:
        """Each seat's chance, for each row of features."""
        return self.chances_from(forward(self.layers[0], rows), priors)

    def chances_from(self, sums: Floats, priors: Floats) -> Floats:
        """The same from the first layer's sums, which it overwrites."""
        for layer in self.layers[1:]:
            sums = forward(layer, np.maximum(sums, 0, out=sums))
        return softmax(sums + priors)


def as_inputs(estimates: Floats) -> tuple[Floats, Floats]:
    """Rows of estimated chances as priors, and as twice as many inputs."""
    priors = np.log(np.maximum(estimates, 0) + _LEAST_CHANCE)
    return priors, np.concatenate([estimates, np.maximum(priors / _LOG_RANGE, -1)], axis=1)


def forward(layer: Layer, inputs: NDArray[Any]) -> NDArray[Any]:
    """A layer's sums for each row of inputs."""
    sums: NDArray[Any] = inputs @ layer[:-1]
    sums += layer[-1]
    return sums


def softmax(logits: NDArray[Any]) -> NDArray[Any]:
    """Each row of logits as chances."""
    # A product sums short rows far quicker than `sum` does. The cap keeps the total finite.
    odds = np.exp(np.minimum(logits, 80))
    odds += 1e-30
    odds /= odds @ np.ones((odds.shape[1], 1), odds.dtype)
    chances: NDArray[Any] = odds
    return chances
