"""Recorded decisions as JSON lines: data to train on, and positions to test a bot with."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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


class Exported(NamedTuple):
    """A game with its id, whose decisions are wanted: those of one `bot`, or else all."""

    game: str
    record: Record
    bot: str | None

    def decisions(self) -> Iterator[tuple[Position, int | None]]:
        """Each position, as a copy, with the move that was made."""
        record = self.record
        for position, _, move in record.follow(record.opening()):
            if position.choices and self.bot in (None, record.bots[position.seat]):
                yield position.copy(), move

    def lines(self, evaluator: Evaluator | None) -> Iterator[DecisionLine]:
        """The decisions as lines. With an evaluator they have values."""
        answered = [0] * len(self.record.bots)
        for position, move in self.decisions():
            line = decision_line(self.record, self.game, position, move, answered[position.seat])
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
