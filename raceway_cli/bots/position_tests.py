"""Putting positions to a bot, from a file that says which moves are best in each."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from raceway_cli.analysis.decisions import DecisionLine
from raceway_cli.bots.seating import ready
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, cause_of
from raceway_cli.players.external import running
from raceway_cli.players.player import BotFault, Player
from raceway_cli.players.replies import read_move
from raceway_cli.system.files import read_lines
from raceway_cli.text import quoted, suggest


class PositionLine(Struct, frozen=True):
    """A position to test. The other keys of `raceway games --decisions` may be there too.

    - `turn`: a `turn` message, which needs only `seat`, `decision` and `state`.
    - `best`: the moves that pass, each as a bot may answer it. Without it, any legal move does.
    - `setup`: the hash of the rules and the board.
    - `note`: any text, which is shown if the bot fails.
    """

    turn: dict[str, Any]
    best: Annotated[list[int | dict[str, Any]], Meta(min_length=1)] | None = None
    setup: str | None = None
    note: str = ""


_KEYS = sorted({*PositionLine.__struct_fields__, *DecisionLine.__struct_fields__})


class PositionTest(Struct, frozen=True):
    """A line that has been checked against the rules. `best` is empty if any move passes."""

    line: int
    position: Position
    best: list[int]
    note: str


class Failure(Struct, frozen=True):
    """A line that the bot failed.

    - `move`: the index that it chose; null if it faulted.
    - `played`: that move in words, or the fault.
    - `better`: the moves of `best` in words.
    """

    line: int
    note: str
    move: int | None
    played: str
    best: list[int]
    better: list[str]


class PositionReport(Struct, frozen=True):
    """How a bot did. `without_best` counts the positions in which any legal move passes."""

    positions: int
    without_best: int
    failures: list[Failure]


def read_tests(path: Path, setups: Sequence[Setup]) -> list[PositionTest]:
    """Read a file's positions. A line is of the first set-up, unless it names another of them."""
    tests = []
    for number, text in read_lines(path):
        try:
            line = _decode(text)
            position = _position(line, setups)
            best = [read_move(move, position.legal) for move in line.best or ()]
        except BotFault as fault:
            raise BadInput(f"{path}:{number}: best: {fault.detail}") from None
        except (BadInput, ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{number}: {cause_of(error)}") from None
        tests.append(PositionTest(number, position, best, line.note))
    if not tests:
        raise BadInput(f"{path}: the file holds no positions")
    return tests


def _decode(text: str) -> PositionLine:
    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise BadInput(f"expected one whole JSON object on each line: {cause_of(error)}") from None
    for key in fields:
        if key not in _KEYS:
            hint = "it belongs in `turn`" if key in ("seat", "decision", "state") else ""
            raise BadInput(f"unknown key {quoted(key)}; {hint or suggest(key, _KEYS)}")
    return msgspec.convert(fields, PositionLine)


def _position(line: PositionLine, setups: Sequence[Setup]) -> Position:
    advice = "give its rules with --rules, --board and --set"
    setup = next((each for each in setups if line.setup in (None, each.digest)), None)
    if setup is None:
        raise BadInput(f"its `setup` is not these rules of {setups[0].title}; {advice}")
    try:
        position = setup.position(line.turn)
    except BadInput as error:
        raise BadInput(f"{error}; if it is not of {setup.title}, {advice}") from None
    # Indexes into another list of moves would pass or fail a bot by accident.
    legal = line.turn.get("legal")
    if legal is not None and legal != msgspec.json.decode(msgspec.json.encode(position.legal)):
        raise BadInput(f"`legal` is not what the rules give here; leave it out, or {advice}")
    return position


def run_tests(
    tests: Sequence[PositionTest], name: str, make_player: Callable[[Setup, int], Player]
) -> PositionReport:
    """Ask each position as the first of a new game, of one player per set-up and seat count."""
    groups: dict[tuple[Setup, int], list[PositionTest]] = {}
    for test in tests:
        groups.setdefault((test.position.setup, test.position.players), []).append(test)
    failures: list[Failure] = []
    for (setup, players), group in groups.items():
        player = make_player(setup, players)
        with running([player]):
            ready([player], [name])
            failures += _failures(player, group)
    failures.sort(key=lambda failure: failure.line)
    return PositionReport(len(tests), sum(not test.best for test in tests), failures)


def _failures(player: Player, tests: Sequence[PositionTest]) -> Iterator[Failure]:
    for test in tests:
        position = test.position
        try:
            player.start(position.seat, 0)
            move: int | None = player.choose(position)
        except BotFault as fault:
            move, played = None, fault.told()
        if move is not None:
            if move in test.best or not test.best:
                continue
            played = _in_words(position, move)
        better = [_in_words(position, index) for index in test.best]
        yield Failure(test.line, test.note, move, played, test.best, better)


def _in_words(position: Position, move: int) -> str:
    seats = [f"seat {seat}" for seat in range(position.players)]
    return str(position.setup.describe(position.legal[move], seats))
