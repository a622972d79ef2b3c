"""The bot's side of the protocol, for a Python function or a built-in.

A bot imports this module every time it starts, so it loads little but the engine.
"""

import io
import operator
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, SupportsIndex

import msgspec

from raceway_cli.engine.loading import restore
from raceway_cli.engine.position import Position
from raceway_cli.engine.registry import find_game
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, cause_of
from raceway_cli.players import wire
from raceway_cli.players.player import Player
from raceway_cli.players.replies import read_info
from raceway_cli.text import quoted

Choose = Callable[[Position], SupportsIndex | tuple[SupportsIndex, str]]
MakePlayer = Callable[[Setup, int], Player]
"""Makes a player for a set-up and a number of seats."""


def serve(choose: Choose, *, start: Callable[[int, int], object] | None = None) -> None:
    """Run a function as an external bot, until standard input ends.

    `choose` is given a position of its own. It returns the index of a legal move, or the index and
    a text for replays. Before each game, the module `random` is seeded and `start(seat, seed)` is
    called. Whatever is printed goes to standard error.
    """
    serve_player(lambda setup, players: _ServedFunction(choose, start))


class _ServedFunction(Player):
    def __init__(self, choose: Choose, start: Callable[[int, int], object] | None) -> None:
        self._choose = choose
        self._start = start

    def start(self, seat: int, seed: int) -> None:
        random.seed(seed)
        if self._start:
            self._start(seat, seed)

    def choose(self, position: Position) -> int:
        answer = self._choose(position)
        move, info = answer if isinstance(answer, tuple) else (answer, None)
        if not isinstance(move, SupportsIndex):
            raise TypeError(f"`choose` must return an index into `position.legal`, not {move!r}")
        self.info = None if info is None else read_info(str(info))
        return operator.index(move)


def serve_player(make_player: MakePlayer) -> None:
    """Answer the referee on standard input and output, and keep all other output off them."""
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as referee:
        # By descriptor, to catch libraries in C too, and what was printed but not yet flushed.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        for reply in replies(make_player, sys.stdin.buffer):
            referee.write(reply)
            referee.flush()


def replies(make_player: MakePlayer, lines: Iterable[bytes]) -> Iterator[bytes]:
    """A player's replies to the referee's messages. The player's own exceptions pass through."""
    seated: tuple[Setup, Player] | None = None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        with _reading_line(number):
            message = msgspec.json.decode(line, type=dict[str, Any])
        reply, kind = wire.Reply(message.get("id")), message.get("type")
        if kind == "hello":
            with _reading_line(number):
                setup, players = setup_of_hello(message), operator.index(message["players"])
            seated = setup, make_player(setup, players)
        elif kind in ("start", "turn"):
            if seated is None:
                raise BadInput(f"input line {number}: `hello` must come first")
            setup, player = seated
            if kind == "start":
                with _reading_line(number):
                    start = msgspec.convert(message, wire.Start)
                player.start(start.seat, start.seed)
            else:
                reply.move = player.choose(setup.position(message))
                reply.info = player.info
        if reply.id is not None:
            yield wire.encode(reply) + b"\n"


@contextmanager
def _reading_line(number: int) -> Iterator[None]:
    refusal = f"input line {number}: not a referee's message"
    try:
        yield
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise BadInput(f"{refusal}: {cause_of(error)}") from None
    except KeyError as error:
        raise BadInput(f"{refusal}: the key `{error.args[0]}` is missing") from None
    except (LookupError, TypeError, AttributeError):
        raise BadInput(f"{refusal}: a value is of the wrong kind") from None


def setup_of_hello(hello: dict[str, Any]) -> Setup:
    """The set-up that a `hello` message describes. Options that we do not know are left out."""
    game = find_game(hello["game"])
    if game is None:
        raise BadInput(f"the game {quoted(hello['game'])} is not installed")
    board = game.board_type and game.board_file_of(msgspec.convert(hello["board"], game.board_type))
    options = game.rules_type.__struct_fields__
    rules = {key: value for key, value in hello["rules"].items() if key in options}
    return restore({"rules": rules, "board": msgspec.to_builtins(board or {})}, "hello")
