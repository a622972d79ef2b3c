"""Fit a small network to the values in positions.npz, and save its weights for bot.py."""

from pathlib import Path

import numpy as np

STEPS, BATCH, HIDDEN = 10_000, 256, 32

data, rng = np.load("positions.npz"), np.random.default_rng(1)
moves, values, starts, counts = data["moves"], data["values"], data["starts"], data["counts"]
hidden = rng.normal(0, 0.2, (moves.shape[1], HIDDEN)).astype(np.float32)
output = np.zeros(HIDDEN, np.float32)
squares = [np.zeros_like(hidden), np.zeros_like(output)]

for step in range(STEPS):
    # Only differences within a decision matter, so learn from pairs of its moves.
    decisions = rng.integers(len(starts), size=BATCH)
    pairs = starts[decisions] + rng.integers(counts[decisions], size=(2, BATCH))
    rows = moves[pairs.ravel()]
    units = np.maximum(rows @ hidden, 0)
    first, second = (units @ output).reshape(2, -1) - 10 * values[pairs].astype(np.float32)
    errors = np.concatenate([first - second, second - first])

    # A step of RMSprop down the gradient of the squared errors.
    gradients = rows.T @ (np.outer(errors, output) * (units > 0)), errors @ units
    for weights, gradient, square in zip((hidden, output), gradients, squares, strict=True):
        square += 0.01 * (gradient**2 + 1e-8 - square)
        weights -= 0.005 * (1 - step / STEPS) * gradient / np.sqrt(square)

np.savez(Path(__file__).with_name("weights.npz"), hidden=hidden, output=output)
