"""Submitting a bot: copy, build, check, and only then register."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.files.text import unreadable
from raceway_cli.games.setup import Setup
from raceway_cli.league.check import CheckReport, check_bot
from raceway_cli.league.finding import HUMAN, bot_at, named
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import content, install, parcel
from raceway_cli.league.register import Register, Version
from raceway_cli.players.builtin.registry import BUILTINS
from raceway_cli.players.sandbox import Sandbox
from raceway_cli.players.wire import Limits


class Submission(Struct, frozen=True):
    name: str
    report: CheckReport
    version: Version | None = None
    """None if the check failed."""
    is_new: bool = False


def submit(
    path: Path,
    name: str | None,
    home: Home,
    setups: Sequence[tuple[str, Setup, int]],
    limits: Limits,
    sandboxed: bool,
) -> Submission:
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    bot = bot_at(path, home)
    bot = named(bot, bot.name if name is None else name)
    if bot.name in (*BUILTINS, HUMAN):
        raise BadInput(f"{bot.name!r} is a built-in's name; choose another with --name")

    private = (str(home.path),)
    try:
        copy, made_of = parcel(bot, private), content(bot, private)
        sandbox = Sandbox(private) if sandboxed else None
        program = install(copy, home, sandbox, limits.memory_mb)
    except BrokenBot as error:
        raise BrokenBot(f"the bot {bot.name} was not submitted: {error}") from None
    report = check_bot(program, setups, limits)
    if not report.passed:
        return Submission(bot.name, report)
    return Submission(bot.name, report, *Register(home).add(bot, made_of.digest, copy.zipped))
