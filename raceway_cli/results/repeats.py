"""Telling a game that is read twice from two games that came out alike."""

from collections.abc import Hashable


class Repeats:
    """Finds the repeats among games that come one input after another.

    A repeat is an identical game that has an id, or that has a seed and comes from another input.
    A seed alone proves nothing within one input, since programs reuse a few seeds many times. So
    a seeded game counts as often as the input with most copies holds it, in any order of inputs.

    Games are remembered by their 64-bit hashes, which keeps a million of them small.
    """

    def __init__(self, inputs: int) -> None:
        self._several_inputs = inputs > 1
        self._unseeded_ids: set[int] = set()
        self._kept: dict[int, int] = {}
        self._ids_in_input: set[int] = set()
        self._copies_in_input: dict[int, int] = {}

    def next_input(self) -> None:
        self._ids_in_input.clear()
        self._copies_in_input.clear()

    def is_repeat(self, id: object, seed: str | None, result: Hashable) -> bool:
        """Note a game, whose `result` says who sat where and how they did."""
        game = hash((seed, result))
        if id is not None:
            seen = self._unseeded_ids if seed is None else self._ids_in_input
            if (key := hash((str(id), game))) in seen:
                return True
            seen.add(key)
        if seed is None or not self._several_inputs:
            return False
        copies = self._copies_in_input[game] = self._copies_in_input.get(game, 0) + 1
        if copies <= self._kept.get(game, 0):
            return True
        self._kept[game] = copies
        return False
