"""A record as a file of its own."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct

from raceway_cli.errors import BadInput
from raceway_cli.files.text import read_text, write_whole
from raceway_cli.games.game import Ending, Outcome
from raceway_cli.games.loading import restore
from raceway_cli.games.record import BadRecord, Fault, Record
from raceway_cli.games.setup import Name

FORMAT = 1
MAX_SIZE = 32 << 20
MAX_SETUP_SIZE = 1 << 20


class _Versioned(Struct):
    format: Annotated[int, Meta(ge=1)]


class _Unread(_Versioned):
    """What to look at first. Decoded and checked, a set-up takes a hundred times its size."""

    rules: Raw = Raw()
    board: Raw = Raw()


class ReplayFile(_Versioned):
    """One game. `rules` and `board` are as in their YAML files, resolved."""

    rules: dict[str, Any]
    board: dict[str, Any]
    setup: str
    seed: str
    bots: tuple[Name, ...]
    moves: list[int | None]
    faults: list[Fault]
    info: dict[int, str]
    ranks: tuple[int, ...]
    rounds: int
    ending: Ending


def write_replay(record: Record, path: Path) -> None:
    file = ReplayFile(
        format=FORMAT,
        setup=record.setup.digest,
        seed=record.seed,
        bots=record.bots,
        moves=record.moves,
        faults=record.faults,
        info=record.info,
        **record.setup.as_files(),
        **msgspec.structs.asdict(record.outcome),
    )
    write_whole(path, msgspec.json.encode(file) + b"\n")


def read_replay(path: Path) -> Record:
    """The record in a replay file. Raises BadRecord if it has been tampered with."""
    text = read_text(path, MAX_SIZE)
    try:
        unread = msgspec.json.decode(text, type=_Unread)
        if unread.format > FORMAT:
            raise BadInput(
                f"{path}: replay format {unread.format} is newer than this raceway reads "
                f"(format {FORMAT}); upgrade raceway"
            )
        if len(unread.rules) + len(unread.board) > MAX_SETUP_SIZE:
            raise BadInput(f"{path}: the rules and board are larger than the limit of 1 MiB")
        file = msgspec.json.decode(text, type=ReplayFile)
        setup = restore({"rules": file.rules, "board": file.board}, str(path))
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{path}: not a replay file: {error}") from None

    outcome = Outcome(file.ranks, file.rounds, file.ending)
    record = Record(setup, file.seed, file.bots, file.moves, file.faults, file.info, outcome)
    try:
        if setup.digest != file.setup:
            raise BadRecord("its rules or board are not those that it was played with")
        if not setup.rules.players.min <= len(file.bots) <= setup.rules.players.max:
            raise BadRecord(f"its rules do not seat {len(file.bots)} players")
        record.verify()
    except BadInput as error:
        raise BadRecord(f"{path}: the replay does not hold: {error}") from None
    return record
