"""The few array idioms that the ratings are built from."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Hashes: TypeAlias = NDArray[np.uint64]


def sum_by(labels: Ints, values: Floats, size: int = 0) -> Floats:
    """For each label from 0, the sum of the values that bear it."""
    return np.bincount(labels, values, size).astype(np.float64, copy=False)


def add_at(matrix: Floats, rows: Ints, columns: Ints, values: Floats | float) -> None:
    """`matrix[rows, columns] += values`, where a place may come up many times."""
    np.add.at(matrix.reshape(-1), rows * len(matrix) + columns, values)  # flat is far quicker


def pairs_within(labels: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of positions that bear the same label, once, in lots. Labels are sorted."""
    padded = np.append(labels, -1)
    left, distance = np.flatnonzero(labels == padded[1:]), 1
    while len(left):
        yield left, left + distance
        distance += 1
        left = left[padded[left] == padded[left + distance]]


def scramble(numbers: Hashes | Ints) -> Hashes:
    """A 64-bit hash of each number: the output step of SplitMix64."""
    mixed = numbers.astype(np.uint64)
    mixed += np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    return mixed
