"""Submitting a bot: copy, build, check, and only then register."""

from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.check import CheckReport, check_bot
from raceway_cli.bots.finding import bot_at, is_reserved, named
from raceway_cli.bots.home import Home
from raceway_cli.bots.prepare import bundle, install
from raceway_cli.bots.submissions import SubmissionStore, Submitted
from raceway_cli.bots.version import version_of
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.players.wire import Limits
from raceway_cli.system.files import unreadable
from raceway_cli.system.sandbox import Sandbox
from raceway_cli.text import abridged


class Submission(Struct, frozen=True):
    name: str
    report: CheckReport
    version: Submitted | None = None
    """None if the check failed."""
    is_new: bool = False


def submit(
    path: Path,
    name: str | None,
    home: Home,
    setups_for: Callable[[Bot], Sequence[tuple[str, Setup, int]]],
    limits: Limits,
    sandboxed: bool,
) -> Submission:
    try:
        path.stat()
    except OSError as error:
        raise unreadable(path, error) from None
    bot = bot_at(path, home)
    bot = named(bot, bot.name if name is None else name)
    if is_reserved(bot.name):
        raise BadInput(f"{bot.name!r} is a built-in's name; choose another with --name")

    private, setups = (str(home.path),), setups_for(bot)
    try:
        version, copy = version_of(bot, private, sandboxed), bundle(bot, private, sandboxed)
        if changes := version_of(bot, private, sandboxed).changes_since(version):
            raise BrokenBot(f"{abridged(changes)} changed while it was copied")
        sandbox = Sandbox(private) if sandboxed else None
        program = install(copy, home, sandbox, limits.memory_mb)
    except BrokenBot as error:
        raise BrokenBot(f"the bot {bot.name} was not submitted: {error}") from None
    report = check_bot(program, setups, limits)
    if not report.passed:
        return Submission(bot.name, report)
    stored, is_new = SubmissionStore(home).add(bot, version.digest, copy.zipped)
    return Submission(bot.name, report, stored, is_new)
