"""Recorded decisions as JSON lines: data to train on, and positions to test a bot with."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType, structs

from raceway_cli.engine.evaluator import TIE, Evaluator, rounded
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record


class DecisionLine(Struct, frozen=True):
    """One decision of a game, with the game's result. `bots`, `ranks` and `win_shares` are by seat.

    - `game`: its id in a results file; null for a replay file.
    - `setup`: the hash of the rules and the board.
    - `turn`: the message, as a new process with no clock would be sent it.
    - `move`: the index that was chosen; null for a forfeit.
    - `values`: the deciding seat's chance to win after each legal move.
    - `best`: the indexes of the highest values.
    - `exact`: whether the values come from an exact solution. If not, they are estimates.
    """

    game: str | None
    setup: str
    bots: tuple[str, ...]
    turn: dict[str, Any]
    move: int | None
    ranks: tuple[int, ...]
    win_shares: tuple[float, ...]
    values: list[float] | UnsetType = UNSET
    best: list[int] | UnsetType = UNSET
    exact: bool | UnsetType = UNSET


def decision_lines(
    record: Record, game: str | None, evaluator: Evaluator | None = None, bot: str | None = None
) -> Iterator[DecisionLine]:
    """A game's decisions, all or one bot's. With an evaluator they have values."""
    answered = [0] * len(record.bots)
    for position, _, move in record.follow(record.opening()):
        if position.choices and bot in (None, record.bots[position.seat]):
            line = decision_line(record, game, position, move, answered[position.seat])
            answered[position.seat] += 1
            if evaluator:
                line = with_values(line, evaluator.move_values(position), evaluator.exact)
            yield line


def decision_line(
    record: Record, game: str | None, position: Position, move: int | None, answered: int
) -> DecisionLine:
    """The line of a position, whose seat has `answered` so many turns before it."""
    kept = position.copy()
    turn = {
        "type": "turn",
        "id": answered + 2,  # `hello` is 1
        "seat": kept.seat,
        "decision": kept.kind,
        "time_ms": None,
        "state": kept.state,
        "legal": kept.legal,
    }
    digest, ranks = record.setup.digest, record.outcome.ranks
    return DecisionLine(game, digest, record.bots, turn, move, ranks, record.win_shares())


def with_values(line: DecisionLine, values: Sequence[float], exact: bool) -> DecisionLine:
    """The line with the value of each legal move, and with the best of them."""
    enough = max(values) - TIE
    best = [index for index, value in enumerate(values) if value >= enough]
    return structs.replace(line, values=list(map(rounded, values)), best=best, exact=exact)
