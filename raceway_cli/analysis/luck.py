"""How much of a game's result the dice decided.

A roll's luck is what it does to a seat's winning chance, less the mean of that over all rolls.
Its mean is zero however rough the chances are and whatever the players do, forfeits included. So
a win share less its luck has the mean of the win share, and far less noise.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import islice

from raceway_cli.engine.evaluator import Evaluator, rounded, sum_by_seat
from raceway_cli.engine.position import Policy, Position
from raceway_cli.engine.record import Record

LUCK_VERSION = 2
"""Raise it when `luck_of` would give other figures, so that stored ones are measured again."""


def luck_of(record: Record, evaluator: Evaluator) -> tuple[float, ...]:
    """Each seat's total luck in a recorded game, in win share. Raises BadRecord."""
    return luck_of_each([record], evaluator)[0]


def luck_of_each(records: Sequence[Record], evaluator: Evaluator) -> list[tuple[float, ...]]:
    """The `luck_of` some games of one set-up, whose rolls a network can then judge together."""
    counts = [0] * len(records)

    def rolls() -> Iterator[tuple[Position, Hashable]]:
        for index, record in enumerate(records):
            for position, dice, _ in record.follow(record.opening()):
                if not position.choices:
                    counts[index] += 1
                    yield position, dice

    lucks = iter(evaluator.lucks(rolls()))
    return [
        tuple(map(rounded, sum_by_seat(filter(None, islice(lucks, count)), len(record.bots))))
        for record, count in zip(records, counts, strict=True)
    ]


def play_with_luck(
    position: Position, choose: Policy, roll: Callable[[Position], int], evaluator: Evaluator | None
) -> Iterator[Sequence[float] | None]:
    """Play a position to its end, by the moves of `choose` and the numbers of `roll`.

    Before each step it yields the luck of that step by seat, or None where none is measured.
    """
    while position.outcome is None:
        if position.choices:
            yield None
            position.play(choose(position))
        else:
            number = roll(position)
            yield evaluator.luck(position, position.outcome_of(number)) if evaluator else None
            position.apply_roll(number)
            position.settle()


def dice_of(seed: str) -> Callable[[Position], int]:
    """The `roll` that gives a seed's keyed dice."""
    return lambda position: position.keyed_roll(seed)
