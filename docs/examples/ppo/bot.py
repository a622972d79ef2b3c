"""Play by the policy that train.py saved."""

import numpy as np

import raceway_cli
from raceway_cli.envs import choose_with

arrays = list(np.load("policy.npz").values())
*hidden, (weights, biases) = zip(arrays[::2], arrays[1::2], strict=True)


def policy(observation: np.ndarray, mask: np.ndarray) -> int:
    for layer_weights, layer_biases in hidden:
        observation = np.tanh(layer_weights @ observation + layer_biases)
    return int(np.where(mask, weights @ observation + biases, -np.inf).argmax())


raceway_cli.serve(choose_with(policy))
