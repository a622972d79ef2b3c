"""Getting bots ready for a single game."""

import os
import sys
from collections.abc import Sequence

from raceway_cli.errors import BrokenBot
from raceway_cli.games.setup import Setup
from raceway_cli.league.bot import Bot
from raceway_cli.league.finding import refuse_human
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import prepare
from raceway_cli.players.builtin.registry import make_builtin
from raceway_cli.players.external import CannotStart, ExternalBot
from raceway_cli.players.player import Player
from raceway_cli.players.process import Tap
from raceway_cli.players.sandbox import Program, Sandbox, require_sandbox
from raceway_cli.players.wire import Limits


def seat_bot(
    bot: Bot,
    setup: Setup,
    players: int,
    limits: Limits,
    home: Home,
    sandboxed: bool,
    tap: Tap | None = None,
) -> Player:
    if bot.kind != "builtin":
        return ExternalBot(program_of(bot, limits, home, sandboxed), setup, players, limits, tap)
    refuse_human(bot)
    return make_builtin(bot.source, setup, players, home.cache)


def program_of(bot: Bot, limits: Limits, home: Home, sandboxed: bool) -> Program:
    """How to start a bot, built if need be. A built-in is served over the protocol."""
    if bot.kind == "builtin":
        refuse_human(bot)
        serve = ("bot", "serve", bot.source, "--home", str(home.path))
        return Program((sys.executable, "-m", "raceway_cli", *serve), os.getcwd())
    if sandboxed:
        require_sandbox()
    try:
        return prepare(bot, home, Sandbox() if sandboxed else None, limits.memory_mb)
    except BrokenBot as error:
        raise BrokenBot(f"the bot {bot.name} cannot play: {error}") from None


def ready(players: Sequence[Player], names: Sequence[str]) -> None:
    """Start the external bots. One that cannot be run at all is an error, and no forfeit."""
    bots = {n: p for n, p in zip(names, players, strict=True) if isinstance(p, ExternalBot)}
    for bot in bots.values():
        bot.launch()
    for name, bot in bots.items():
        if isinstance(fault := bot.greet(), CannotStart):
            raise BrokenBot(f"the bot {name} cannot play: {fault.told()}")
