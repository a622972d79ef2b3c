"""Dice: the keyed rolls of a seeded game, and the chances of all the rolls there are.

Every chance event has its own key, so no choice shifts another roll:

    X     = SHA-256 of "{seed}/{seat}/{round}/{purpose}", as a big-endian integer
    die i = X // sides**i % sides
"""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Final

from raceway_cli.engine.rules import MAX_SEATS

# Half of the hash is spare, which keeps every roll as good as uniform.
MAX_OUTCOMES: Final = 2**128

_FEW_PIPS: Final = 300
_sha256: Final = sha256
_from_bytes: Final = int.from_bytes
_ROLL_KEYS: Final = [
    [f"/{seat}/{round}/roll".encode() for seat in range(MAX_SEATS)] for round in range(64)
]


def dice_number(seed: str, seat: int, round: int, purpose: str) -> int:
    """X, the number from which one event's dice are read."""
    return _from_bytes(_sha256(f"{seed}/{seat}/{round}/{purpose}".encode()).digest())


def turn_number(seed: str, seat: int, round: int) -> int:
    """`dice_number` for the purpose `roll`. That is most rolls, so their keys are kept."""
    if round >= len(_ROLL_KEYS):
        return dice_number(seed, seat, round, "roll")
    return _from_bytes(_sha256(seed.encode() + _ROLL_KEYS[round][seat]).digest())


def faces(number: int, dice: int, sides: int) -> list[int]:
    """The dice in `number`, each from 0."""
    rolled = []
    for _ in range(dice):
        rolled.append(number % sides)
        number //= sides
    return rolled


def number_showing(rolled: Iterable[int], sides: int) -> int:
    """A number in which `faces` finds these dice."""
    number = 0
    for face in rolled:
        number = number * sides + face
    return number


def distinct_rolls(dice: int, sides: int) -> Iterator[tuple[tuple[int, ...], float]]:
    """Each roll whose order does not matter, as sorted faces from 0, with its chance."""
    orders, rolls = factorial(dice), sides**dice
    for roll in combinations_with_replacement(range(sides), dice):
        yield roll, orders // prod(map(factorial, Counter(roll).values())) / rolls


def distinct_totals(dice: int, sides: int) -> Iterator[tuple[int, float]]:
    """Each total of the pips with its chance."""
    if dice * sides <= _FEW_PIPS:
        return iter(_listed_totals(dice, sides))
    return _totals(dice, sides)


@lru_cache(64)  # a search asks for these at every roll
def _listed_totals(dice: int, sides: int) -> list[tuple[int, float]]:
    return list(_totals(dice, sides))


def _totals(dice: int, sides: int) -> Iterator[tuple[int, float]]:
    """By inclusion and exclusion (de Moivre)."""
    rolls = sides**dice
    for total in range(dice, dice * sides + 1):
        ways = sum(
            (-1) ** over * comb(dice, over) * comb(total - over * sides - 1, dice - 1)
            for over in range((total - dice) // sides + 1)
        )
        yield total, ways / rolls


def bot_seed(seed: str, seat: int) -> int:
    """A seat's seed for its own randomness. It gives away nothing of the dice."""
    return dice_number(seed, seat, 0, "bot") % 2**31


def random_seed() -> str:
    """A seed of 128 random bits, which no bot can guess."""
    return os.urandom(16).hex()
