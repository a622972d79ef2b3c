"""A question put to a player, and its form on the wire."""

from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec import Struct


class Decision(Struct, frozen=True, gc=False):
    """A question for `seat`. `state` is the game's own, which moves on once it is answered."""

    seat: int
    kind: str
    state: Any
    legal: Sequence[Any]


class TurnKeys(Struct, frozen=True):
    """The keys of a `turn` message that fix its position."""

    seat: int
    decision: str
    state: Any


def to_json(value: object) -> str:
    """A state, a move, a list of moves or a decision as JSON, spelt as a bot would be sent it."""
    if isinstance(value, Decision):
        value = {
            "seat": value.seat,
            "decision": value.kind,
            "state": value.state,
            "legal": value.legal,
        }
    return msgspec.json.encode(value).decode()
