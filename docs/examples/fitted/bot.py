"""Make the move whose features score best in the network that fit.py saved."""

import numpy as np

import raceway_cli
from raceway_cli.envs import move_features

hidden, output = np.load("weights.npz").values()


def choose(position: raceway_cli.Position) -> int:
    scores = np.maximum(move_features(position) @ hidden, 0) @ output
    return int(scores.argmax())


raceway_cli.serve(choose)
