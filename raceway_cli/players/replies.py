"""Reading a bot's reply. Whatever is wrong with one is a fault that says how to mend it."""

import json
import re
from collections.abc import Sequence
from typing import Any, Final, NoReturn

import msgspec

from raceway_cli.players.player import BotFault
from raceway_cli.players.wire import MAX_INFO, Reply, encode
from raceway_cli.text import quoted

_decode_reply: Final = msgspec.json.Decoder(Reply).decode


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
