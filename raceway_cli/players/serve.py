"""The bot's side of the protocol, for a built-in."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from raceway_cli.errors import BadInput
from raceway_cli.games.game import Decision
from raceway_cli.games.loading import GAMES, restore
from raceway_cli.games.setup import Setup
from raceway_cli.players import wire
from raceway_cli.players.builtin.registry import make_builtin
from raceway_cli.players.player import Player


def serve(name: str, lines: Iterable[bytes], cache: Path | None) -> Iterator[bytes]:
    """The built-in's replies to the referee's messages."""
    seated: tuple[Setup, Player] | None = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            message = msgspec.json.decode(line, type=dict[str, Any])
            reply = wire.Reply(message.get("id"))
            if message.get("type") == "hello":
                setup = _setup(message)
                seated = setup, make_builtin(name, setup, message["players"], cache)
            elif message.get("type") in ("start", "turn") and seated is None:
                raise BadInput(f"input line {number}: `hello` must come first")
            elif seated and message.get("type") == "start":
                seated[1].start(message["seat"], message["seed"])
            elif seated and message.get("type") == "turn":
                reply.move = seated[1].choose(_decision(seated[0], message))
                reply.info = seated[1].info
        except (msgspec.DecodeError, RecursionError, LookupError, TypeError) as error:
            raise BadInput(f"input line {number}: not a referee's message: {error!r}") from None
        if reply.id is not None:
            yield wire.encode(reply) + b"\n"


def _setup(hello: dict[str, Any]) -> Setup:
    game = GAMES[hello["game"]]
    board = game.board_file_of(msgspec.convert(hello["board"], game.board_type))
    options = game.rules_type.__struct_fields__
    rules = {key: value for key, value in hello["rules"].items() if key in options}
    return restore({"rules": rules, "board": msgspec.to_builtins(board)}, "hello")


def _decision(setup: Setup, turn: dict[str, Any]) -> Decision:
    move_type = setup.move_types[turn["decision"]]
    state = msgspec.convert(turn["state"], setup.state_type)
    legal = [msgspec.convert(move, move_type) for move in turn["legal"]]
    return Decision(turn["seat"], turn["decision"], state, legal)
