"""Tables, deals and seatings: how the games in a results file are grouped, and get their dice.

A table is a choice of bots, sorted by name. A deal is one table playing one set of dice in every
seating. In a stored game a bot goes by its label, which is its name, followed by the number of any
version above the first, as in `ada@2`.
"""

from functools import cache
from hashlib import sha256
from itertools import combinations, permutations
from typing import Literal

from msgspec import Struct

STRONG_SEED_LENGTH = 32
EXTRA_DEALS = 100
"""How many more deals a level tie of a knockout may take."""
GUESSABLE_COMMITMENT = (
    "the seed is short enough to be guessed from its commitment, and every roll with it. "
    "Leave `seed` out of a contest."
)

Table = tuple[str, ...]
Deal = tuple[Table, int]
ScheduleName = Literal["round-robin", "gauntlet", "sample", "knockout"]
Absences = list[tuple[int, int | None]]
"""When a bot was not in the field: after one deal, up to another or for good."""


def label_of(name: str, version: int) -> str:
    return name if version == 1 else f"{name}@{version}"


def name_of(label: str) -> str:
    return label.partition("@")[0]


def number_of(label: str) -> int:
    """The number of the version that has this label."""
    return int(label.partition("@")[2] or 1)


@cache
def seatings(players: int) -> list[tuple[int, ...]]:
    """Each seating, as the index into the table of the bot in each seat."""
    seats = range(players)
    if players <= 3:
        return list(permutations(seats))
    if players == 4:  # the even permutations balance both the seats and who follows whom
        return [
            p for p in permutations(seats) if sum(a > b for a, b in combinations(p, 2)) % 2 == 0
        ]
    return [tuple((first + seat) % players for seat in seats) for first in seats]


def seated(table: Table, seating: int) -> tuple[str, ...]:
    return tuple([table[index] for index in seatings(len(table))[seating]])


def deal_seed(seed: str, names: str, deal: int) -> str:
    """A deal's seed, from the tournament's and the table's names joined by commas."""
    return sha256(f"{seed}/{names}/{deal}".encode()).hexdigest()[:32]


def race_seed(seed: str, race: str | None) -> str:
    """A race's seed, from its season's. It gives away neither that nor another race's."""
    return seed if race is None else sha256(f"{seed}/race/{race}".encode()).hexdigest()[:32]


def commitment(seed: str) -> str:
    """What is published in a seed's place, so that the seed cannot be changed unnoticed."""
    return sha256(f"{seed}/commitment".encode()).hexdigest()


def is_guessable(seed: str) -> bool:
    """Whether a seed is too short or too plain to be as good as a random one."""
    return len(seed) < STRONG_SEED_LENGTH or len(set(seed)) < 6


class DealSeeds(Struct, frozen=True):
    """All that decides the dice of a results file's deals."""

    seed: str
    generations: dict[str, int] = {}
    """By label, how often the bot had been given fresh dice by then, if it ever was."""
    dice_names: dict[str, str] = {}
    """What stands for a bot in place of its name and generation, so that bots can share dice."""

    def of(self, names: str, deal: int) -> str:
        """The seed of a deal at the table of these labels, joined by commas."""
        return deal_seed(self.seed, self.with_generations(names), deal)

    def with_generations(self, names: str) -> str:
        """The table as it enters a seed: `ada#2,greedy` if ada is in generation 2."""
        if not self.generations and not self.dice_names and "@" not in names:
            return names
        words = map(self.dice_name, names.split(","))
        return ",".join(sorted(words))  # `#` sorts before all that a name may hold

    def dice_name(self, label: str) -> str:
        name, generation = name_of(label), self.generations.get(label)
        return self.dice_names.get(name) or (f"{name}#{generation}" if generation else name)


class DealOrigin(Struct, frozen=True):
    """How a game's seed is derived from its tournament's or season's. It holds no secret."""

    race: str | None
    table: str
    """The sorted names with their generations, as in `ada#2,greedy`."""
    deal: int

    def fits(self, bots: tuple[str, ...]) -> bool:
        """Whether this is a table of these bots. A `*` stands for any one of a comparison's."""
        names = [word.partition("#")[0] for word in self.table.split(",")]
        unnamed = set(bots) - set(names)
        return len(names) == len(bots) and len(unnamed) == (1 if "*" in names else 0)

    def seed_from(self, seed: str) -> str:
        return deal_seed(race_seed(seed, self.race), self.table, self.deal)
