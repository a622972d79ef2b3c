"""Keyed dice: every chance event has its own key, so no choice shifts another roll.

X     = SHA-256 of "{seed}/{seat}/{round}/{purpose}", as a big-endian integer
die i = X // sides**i % sides
"""

import os
from hashlib import sha256

# Half of the hash is spare, which keeps every roll as good as uniform.
MAX_OUTCOMES = 2**128

_from_bytes = int.from_bytes


def chance(seed: str, seat: int, round: int, purpose: str) -> int:
    """X, the number from which one event's dice are read."""
    return _from_bytes(sha256(f"{seed}/{seat}/{round}/{purpose}".encode()).digest())


def faces(number: int, dice: int, sides: int) -> list[int]:
    """The dice in `number`, each from 0."""
    rolled = []
    for _ in range(dice):
        number, face = divmod(number, sides)
        rolled.append(face)
    return rolled


def bot_seed(seed: str, seat: int) -> int:
    """A seat's seed for its own randomness. It gives away nothing of the dice."""
    return chance(seed, seat, 0, "bot") % 2**31


def random_seed() -> str:
    return os.urandom(16).hex()
