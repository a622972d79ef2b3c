"""Finding entries that play alike, from their answers to the same positions.

Most agreement is innocent: good moves are good for everyone, and many people think of the same
simple rule. So an entry's answers count only where no simple rule gives them. Two entries are alike
if they hardly ever differ, and share many such answers that no known bot has, nor the rest of the
class. If their code has the same shape too, a few answers are enough.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

LEAST_SHARED = 10
"""How many answers that nothing explains two entries must share."""
LEAST_OF_ONE_SHAPE = 5
MOST_DIFFERING = 0.05
"""For each of those answers, in how many positions the two may differ."""
LARGEST_RING = 5
"""More entries than this, or than a twentieth of the class, play alike for a common reason."""
PLAYS_AS = 0.98
"""The share of its answers that an entry must have in common with a bot that it plays as."""

_MOST_ALLOWED = 0.7  # a rule that allows more of the moves explains nothing
_LEAST_STEADY = 0.5  # below this an entry picks at random, and agrees by chance

Moves = NDArray[np.int64]
"""By entry, round and position: the index chosen, or -1."""
Flags = NDArray[np.bool_]


class Question(NamedTuple):
    """A position of the quiz, with its legal moves as a bot is sent them."""

    kind: str
    legal: list[Any]


class Alike(NamedTuple):
    """Two entries, by their indexes, and counts of positions."""

    one: int
    other: int
    unexplained: int
    differing: int
    have_one_shape: bool


def plays_as(entry: Moves, reference: Moves) -> bool:
    """Whether an entry's first round of answers is that of a known bot."""
    return bool(((entry[0] == reference[0]) & (entry[0] >= 0)).mean() >= PLAYS_AS)


def alike_pairs(
    entries: Moves, shapes: Sequence[str], known: Sequence[Moves], questions: Sequence[Question]
) -> Iterator[Alike]:
    """The pairs that agree far beyond what the `known` bots and the other entries explain.

    Entries have equal `shapes` if their code differs only in names and comments."""
    first, (own, is_new) = entries[:, 0], _own_answers(entries, questions)
    ring = max(LARGEST_RING, len(entries) // 20)
    for one, answers in enumerate(first):
        lacks, known_lack = first != answers, [bot[0] != answers for bot in known]
        shared = own & own[one] & ~lacks
        for other in map(int, np.flatnonzero(shared.sum(axis=1) >= LEAST_OF_ONE_SHAPE)):
            differing = _differing(entries[one], entries[other])
            if other <= one or differing > MOST_DIFFERING * shared[other].sum():
                continue
            is_one_shape = shapes[one] == shapes[other] != ""
            counted = shared[other] if is_one_shape else shared[other] & is_new[one]
            # What a third bot leaves unexplained is the shared answers that it lacks.
            left = [counted.sum(), *(each[counted].sum() for each in known_lack)]
            if not is_one_shape:
                left += list(np.sort(lacks[:, counted].sum(axis=1))[ring : ring + 1])
            unexplained = int(min(left))
            least = LEAST_OF_ONE_SHAPE if is_one_shape else LEAST_SHARED
            if unexplained >= least and differing <= MOST_DIFFERING * unexplained:
                yield Alike(one, other, unexplained, differing, is_one_shape)


def _differing(one: Moves, other: Moves) -> int:
    """The positions in which one always gives an answer that the other never does."""
    is_steady = (one == one[0]).all(axis=0) | (other == other[0]).all(axis=0)
    return int(((one[:, None] != other[None]).all(axis=(0, 1)) & is_steady).sum())


def _own_answers(entries: Moves, questions: Sequence[Question]) -> tuple[Flags, Flags]:
    """For each entry and position: whether the answer tells something of how the entry thinks, and
    whether it is the first such answer to that choice, since one line of code may give them all."""
    first = entries[:, 0]
    steady: Flags = (entries == first[:, None]).all(axis=1) & (first >= 0)
    own, is_new = steady.copy(), np.zeros_like(steady)
    for kind in {question.kind for question in questions}:
        asked = [index for index, question in enumerate(questions) if question.kind == kind]
        rules = _simple_rules([questions[index].legal for index in asked])
        follows = np.array(
            [
                [allowed[first[:, i]] for i, allowed in zip(asked, rule, strict=True)]
                for rule in rules
            ]
        )
        nearest = follows.sum(axis=1).argmax(axis=0)
        own[:, asked] &= ~follows[nearest, :, np.arange(len(first))]
        own[np.ix_(steady[:, asked].mean(axis=1) < _LEAST_STEADY, asked)] = False
    texts = list(map(repr, questions))
    choices = np.array([texts.index(text) for text in texts])
    for answers, flags in zip(first, is_new, strict=True):
        flags[np.unique(np.stack([choices, answers]), axis=1, return_index=True)[1]] = True
    return own, is_new


def _simple_rules(legals: list[list[Any]]) -> Iterator[list[Flags]]:
    """The moves allowed in each position by taking the most or the least of one thing, such as
    progress, tiles, or the place in the list. A rule leaves ties open."""
    keys = {key for legal in legals for move in legal if isinstance(move, dict) for key in move}
    sizes = [[np.array([_size(move, key) for move in legal]) for legal in legals] for key in keys]
    for by_position in [[np.arange(len(legal)) for legal in legals], *sizes]:
        for best in (np.max, np.min):
            rule = [values == best(values) for values in by_position]
            if np.mean([allowed.mean() for allowed in rule]) <= _MOST_ALLOWED:
                yield rule


def _size(move: object, key: str) -> float:
    value = move.get(key) if isinstance(move, dict) else None
    if isinstance(value, int | float):
        return value
    return len(value) if isinstance(value, list | tuple) else -1 if value is None else 0
