"""The bot protocol, version 1: one JSON object a line.

A bot answers every message that has an `id`, and no other. Messages have no spaces between
tokens, and put `type` and then `id` first. Replies may have extra keys.
"""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import msgspec
from msgspec import Meta, Raw, Struct

from raceway_cli.errors import quoted
from raceway_cli.games.game import Ending
from raceway_cli.players.player import BotFault

PROTOCOL = 1
MAX_ID = 2**31 - 1
MAX_INFO = 200
MAX_MS = 86_400_000
MAX_MEMORY_MB = 2**24

Id = Annotated[int, Meta(ge=1, le=MAX_ID)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Null turns a limit off. With `move_ms` off there is no bank."""

    start_ms: Annotated[int, Meta(ge=1, le=MAX_MS)] | None = 10_000
    move_ms: Annotated[int, Meta(ge=1, le=MAX_MS)] | None = 1000
    bank_ms: Annotated[int, Meta(ge=0, le=MAX_MS)] | None = 2000
    memory_mb: Annotated[int, Meta(ge=1, le=MAX_MEMORY_MB)] | None = None

    def without_clock(self) -> "Limits":
        return Limits(None, None, None, self.memory_mb)


class Message(Struct, tag_field="type", tag=str.lower, gc=False):
    pass


class Hello(Message):
    id: Id
    protocol: int
    game: str
    players: int
    rules: Any
    board: Any
    limits: Limits


class Start(Message):
    seat: int
    seed: int


class Turn(Message):
    id: Id
    seat: int
    decision: str
    time_ms: int | None
    state: Any
    legal: Any


class End(Message):
    ranks: tuple[int, ...]
    ending: Ending
    rounds: int
    state: Any


class Reply(Struct, gc=False, omit_defaults=True):
    """A reply as it comes: anything may be in it."""

    id: Any = None
    move: Any = None
    info: Any = None


encode = msgspec.json.Encoder().encode
_decode_reply = msgspec.json.Decoder(Reply).decode


class _EncodedMoves:
    """Legal moves as JSON. The games table them as tuples, so each of those is encoded once."""

    _MAX_BYTES = 12 << 20

    def __init__(self) -> None:
        # Holding the tuple keeps its id from being used again.
        self._known: dict[int, tuple[Raw, Sequence[Any]]] = {}
        self._size = 0

    def get(self, legal: Sequence[Any]) -> Raw | Sequence[Any]:
        if known := self._known.get(id(legal)):
            return known[0]
        if type(legal) is not tuple:
            return legal
        if self._size > self._MAX_BYTES:
            self._known, self._size = {}, 0
        encoded = Raw(encode(legal))
        self._known[id(legal)] = encoded, legal
        self._size += len(encoded) + 200
        return encoded


encoded_moves = _EncodedMoves().get


def read_reply(line: bytes, id: int) -> Reply:
    """The reply in `line` to message `id`. Raises BotFault."""
    try:
        # The decoder would not notice bad UTF-8 in a key that it skips.
        reply = _decode_reply(line if line.isascii() else line.decode())
    except (ValueError, RecursionError):
        reply = _read_unusual_reply(line)
    if reply.id != id or reply.id is True:
        cause = "has no `id`" if reply.id is None else "does not repeat the message's `id`"
        raise BotFault(
            "malformed",
            f"the reply {_quote(line)} {cause}; answer each message that has an `id` once, "
            "and no other, and write logs to stderr",
        )
    return reply


def _read_unusual_reply(line: bytes) -> Reply:
    """Valid JSON that the quick decoder refuses, such as half a surrogate pair."""
    try:
        fields = json.loads(line.decode(), parse_constant=_refuse)
    except UnicodeDecodeError:
        raise BotFault("malformed", f"the line {_quote(line)} is not UTF-8") from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BotFault(
            "malformed",
            f"the line {_quote(line)} is not a JSON object; stdout is for replies, one a line, "
            "so write logs to stderr",
        )
    return Reply(fields.get("id"), fields.get("move"), fields.get("info"))


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def _quote(line: bytes) -> str:
    # An id depends on the games that the process served before, and a fault's text must not.
    text = line[:400].decode(errors="replace").strip()
    return quoted(re.sub(r"""(\bid['"]?\s*:\s*['"]?)\d+""", r"\1…", text))


def read_move(move: Any, legal: Sequence[Any]) -> int:
    """The index of the one legal move that `move` names. Raises BotFault."""
    if type(move) is int and 0 <= move < len(legal):
        return move
    if type(move) is float and move.is_integer() and 0 <= move < len(legal):
        return int(move)
    if move is None:
        raise BotFault("illegal", "the reply has no `move`; give an index into `legal`")
    if not isinstance(move, dict):
        shown = "a list" if isinstance(move, list) else f"{json.dumps(move, default=repr):.40}"
        raise BotFault(
            "illegal", f"`move` is {shown}; give an index into `legal`, 0 to {len(legal) - 1}"
        )
    fitting = [
        index
        for index, option in enumerate(msgspec.json.decode(encode(legal)))
        if all(key in option and _same(option[key], value) for key, value in move.items())
    ]
    if len(fitting) != 1:
        raise BotFault(
            "illegal",
            f"the object in `move` agrees with {len(fitting)} legal moves; it must name one",
        )
    return fitting[0]


def _same(ours: Any, theirs: Any) -> bool:
    """Equality as JSON has it, where true is not 1."""
    if ours != theirs:
        return False
    if isinstance(ours, dict):
        return all(_same(value, theirs[key]) for key, value in ours.items())
    if isinstance(ours, list):
        return all(map(_same, ours, theirs))
    return isinstance(ours, bool) == isinstance(theirs, bool)


def read_info(info: Any) -> str | None:
    if not isinstance(info, str | int | float):
        return None
    return str(info)[:MAX_INFO].encode(errors="replace").decode()
