"""Playing a recorded game again, with a check of every move."""

from collections.abc import Hashable, Iterator, Mapping, Sequence

from raceway_cli.engine.outcome import Outcome
from raceway_cli.engine.position import Position
from raceway_cli.errors import BadRecord


def follow(
    position: Position,
    seed: str,
    moves: Sequence[int | None],
    faulted: Mapping[int | None, int],
    outcome: Outcome,
) -> Iterator[tuple[Position, Hashable | None, int | None]]:
    """Step `position` to the end, and yield it with the dice or the move that come next.

    `faulted` has the seats that forfeited, by the index of the decision. Raises BadRecord.
    """
    number = 0
    while position.outcome is None:
        if not position.choices:
            roll = position.keyed_roll(seed)
            yield position, position.outcome_of(roll), None
            position.apply_roll(roll)
            position.settle()
            continue
        if number == len(moves):
            raise BadRecord(f"the game is not over after its {number} moves")
        move = moves[number]
        if move is not None and not 0 <= move < position.choices:
            raise BadRecord(f"move {number + 1} is not among the legal moves")
        if faulted.get(number) != (position.seat if move is None else None):
            raise BadRecord(f"move {number + 1} does not agree with the faults")
        yield position, None, move
        if move is None:
            position.forfeit()
        else:
            position.play(move)
        number += 1
    if number < len(moves):
        raise BadRecord(f"the game ends after {number} of its {len(moves)} moves")
    if position.outcome != outcome:
        found, stated = _in_words(position.outcome), _in_words(outcome)
        raise BadRecord(f"the moves lead to {found}, but it says {stated}")


def _in_words(outcome: Outcome) -> str:
    return f"ranks {list(outcome.ranks[:16])} in round {outcome.rounds} ({outcome.ending})"
