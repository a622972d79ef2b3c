"""A record as a file of its own."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct, structs

from raceway_cli.engine.loading import restore
from raceway_cli.engine.outcome import Ending, Outcome
from raceway_cli.engine.record import Record
from raceway_cli.engine.rules import Name
from raceway_cli.errors import BadInput, BadRecord, cause_of, refuse_newer_format
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import DealOrigin
from raceway_cli.results.stored import StoredFault, StoredLimits
from raceway_cli.system.files import read_text

FORMAT = 1
MAX_SIZE = 32 << 20
MAX_SETUP_SIZE = 1 << 20


class _Versioned(Struct):
    format: Annotated[int, Meta(ge=1)]


class _Undecoded(_Versioned):
    """A replay with its set-up left undecoded: decoded, that takes a hundred times its size."""

    rules: Raw = Raw()
    board: Raw = Raw()


class ReplayFile(_Versioned, omit_defaults=True):
    """One game. `rules` and `board` are as in their YAML files, resolved.

    `limits` has those that a seat played under, by seat, as far as the file tells them."""

    rules: dict[str, Any]
    board: dict[str, Any]
    setup: str
    seed: str
    bots: tuple[Name, ...]
    moves: list[int | None]
    faults: list[StoredFault]
    info: dict[int, str]
    ranks: tuple[int, ...]
    rounds: int
    ending: Ending
    origin: DealOrigin | None = None
    limits: dict[int, StoredLimits] = {}


class Replay(NamedTuple):
    """All that a replay file says."""

    record: Record
    origin: DealOrigin | None
    limits: dict[int, Limits]


def encode_replay(
    record: Record, origin: DealOrigin | None = None, limits: Mapping[int, Limits] | None = None
) -> bytes:
    file = ReplayFile(
        format=FORMAT,
        setup=record.setup.digest,
        seed=record.seed,
        bots=record.bots,
        moves=record.moves,
        faults=list(map(StoredFault.of, record.faults)),
        info=record.info,
        ranks=record.outcome.ranks,
        rounds=record.outcome.rounds,
        ending=record.outcome.ending,
        origin=origin,
        limits={seat: StoredLimits.of(its) for seat, its in (limits or {}).items()},
        **record.setup.as_files(),
    )
    return msgspec.json.encode(file) + b"\n"


def read_replay(path: Path) -> Record:
    """The record in a replay file. Raises BadRecord if it has been tampered with."""
    return read_whole_replay(path).record


def read_whole_replay(path: Path) -> Replay:
    text = read_text(path, MAX_SIZE)
    try:
        unread = msgspec.json.decode(text, type=_Undecoded)
        refuse_newer_format(path, "replay", unread.format, FORMAT)
        if len(unread.rules) + len(unread.board) > MAX_SETUP_SIZE:
            raise BadInput(f"{path}: the rules and board are larger than the limit of 1 MiB")
        file = msgspec.json.decode(text, type=ReplayFile)
        setup = restore({"rules": file.rules, "board": file.board}, str(path))
        stored = {seat: structs.asdict(its) for seat, its in file.limits.items()}
        limits = msgspec.convert(stored, dict[int, Limits])
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{path}: not a replay file: {cause_of(error)}") from None

    outcome = Outcome(file.ranks, file.rounds, file.ending)
    faults = [fault.live() for fault in file.faults]
    record = Record(setup, file.seed, file.bots, file.moves, faults, file.info, outcome)
    try:
        if setup.digest != file.setup:
            raise BadRecord("its rules or board are not those that it was played with")
        if not setup.rules.players.min <= len(file.bots) <= setup.rules.players.max:
            raise BadRecord(f"its rules do not seat {len(file.bots)} players")
        record.verify()
    except BadInput as error:
        raise BadRecord(f"{path}: the replay does not hold: {error}") from None
    return Replay(record, file.origin, limits)
