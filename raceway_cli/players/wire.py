"""The bot protocol, version 1: one JSON object a line.

A bot answers every message that has an `id`, and no other. Messages have no spaces between
tokens, and put `type` and then `id` first. Replies may have extra keys.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, structs

from raceway_cli.engine.outcome import Ending

PROTOCOL = 1
MAX_ID = 2**31 - 1
MAX_INFO = 200
MAX_MS = 86_400_000
MAX_MEMORY_MB = 2**24

Id = Annotated[int, Meta(ge=1, le=MAX_ID)]
LimitName = Literal["start_ms", "move_ms", "bank_ms", "memory_mb"]
OwnLimits = dict[LimitName, int | None]
"""Those of a tournament's limits that one bot has of its own."""


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """Null turns a limit off. With `move_ms` off there is no bank."""

    start_ms: Annotated[int, Meta(ge=1, le=MAX_MS)] | None = 10_000
    move_ms: Annotated[int, Meta(ge=1, le=MAX_MS)] | None = 1000
    bank_ms: Annotated[int, Meta(ge=0, le=MAX_MS)] | None = 2000
    memory_mb: Annotated[int, Meta(ge=1, le=MAX_MEMORY_MB)] | None = None

    def without_clock(self) -> "Limits":
        return Limits(None, None, None, self.memory_mb)

    def with_own(self, own: OwnLimits) -> "Limits":
        return structs.replace(self, **{str(name): value for name, value in own.items()})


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
