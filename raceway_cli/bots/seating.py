"""Getting bots ready for a single game."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import yaml

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.analysis.learning.weights import weights_in
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import refuse_human
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct
from raceway_cli.bots.prepare import prepare
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.overrides import overrides_of
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.builtin import MASTER, Untrained, make_builtin
from raceway_cli.players.external import ExternalBot
from raceway_cli.players.player import CannotStart, Player
from raceway_cli.players.process import Tap
from raceway_cli.players.wire import Limits
from raceway_cli.system.files import write_whole
from raceway_cli.system.sandbox import Program, Sandbox, require_sandbox
from raceway_cli.system.shell import join_command
from raceway_cli.system.workers import import_path
from raceway_cli.text import match


def names_by_seat(bots: Mapping[int, Bot]) -> dict[int, str]:
    """Distinct names for the bots in these seats. Different bots that share a name get theirs by
    their sources, so that each keeps its own when they swap seats."""
    seats = sorted(bots, key=lambda seat: (bots[seat].source, bots[seat].args))
    return dict(zip(seats, distinct(bots[seat].name for seat in seats), strict=True))


def seat_bot(
    bot: Bot,
    setup: Setup,
    players: int,
    limits: Limits,
    home: Home,
    sandboxed: bool,
    tap: Tap | None = None,
) -> Player:
    """The player for a bot that has been found, built if need be. `ready` starts it."""
    if bot.kind != "builtin":
        return ExternalBot(program_of(bot, limits, home, sandboxed), setup, players, limits, tap)
    refuse_human(bot)
    return builtin_in(home, bot.source, setup, players)


def builtin_in(home: Home, name: str, setup: Setup, players: int) -> Player:
    """A built-in bot, with the home's solutions and trained weights."""
    trained = weights_in(home.weights, setup, players) if name == MASTER else None
    try:
        return make_builtin(name, Evaluators(setup, players, home.cache, trained))
    except Untrained as why:
        command = _train_command(home, setup, players)
        raise BadInput(f"{why} To make some, run:\n  {command}") from None


def _train_command(home: Home, setup: Setup, players: int) -> str:
    rule_set, overrides = overrides_of(setup)
    words: list[str | Path] = ["raceway", "train", "--rules", rule_set]
    for key, value in overrides.items():
        words += ["--set", f"{key}={json.dumps(value, ensure_ascii=False)}"]
    if setup.board and setup.board_file != load_rules(rule_set).board_file:
        words += ["--board", _board_argument(home, setup)]
    return join_command([*words, "--players", str(players), *home.flags])


def _board_argument(home: Home, setup: Setup) -> str | Path:
    """What names the board to `--board`. One that came from stored games is saved in the home."""
    path = setup.board_path
    if path is None:
        path = home.weights / f"{setup.digest}-board.yaml"
        write_whole(path, yaml.safe_dump(setup.as_files()["board"]).encode())
    if path in builtin("boards").values():
        return path.stem
    return path.absolute() if match(str(path), builtin("boards")) else path


def program_of(bot: Bot, limits: Limits, home: Home, sandboxed: bool) -> Program:
    """How to start a bot, built if need be. A built-in is served over the protocol."""
    if bot.kind == "builtin":
        refuse_human(bot)
        serve = ("bot", "serve", bot.source, "--home", str(home.path))
        folders = [*import_path(), os.environ.get("PYTHONPATH")]  # where an added game may lie
        env = {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
        env["RACEWAY_CACHE"] = os.path.abspath(home.cache)  # bots do not inherit our variables
        return Program((sys.executable, "-P", "-m", "raceway_cli", *serve), os.getcwd(), env)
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


def playable_builtins(evaluators: Evaluators, home: Home) -> list[Bot]:
    """Those that can play the set-up, `greedy` first. Without weights `master` is `perfect`."""
    setup, players = evaluators.setup, evaluators.players
    names = [usual_opponent(setup), "random", *(["expert"] if evaluators.estimate() else [])]
    shipped = Evaluators(setup, players, home.cache)
    if shipped.weights or weights_in(home.weights, setup, players):
        names.append(MASTER)
    elif shipped.strong():
        names.append("perfect")
    return [Bot(name, "builtin", name) for name in dict.fromkeys(names)]
