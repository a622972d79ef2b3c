"""The `raceway` command. Only the command that is asked for is imported, so that it starts fast."""

import os
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from raceway_cli.cli.output import StderrReporter
from raceway_cli.cli.parsing import (
    Command,
    Subcommands,
    refuse_repeats,
    with_groups,
    write_sections,
)
from raceway_cli.compiled import WHY_INTERPRETED
from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.reporter import reporting
from raceway_cli.system import console, signals
from raceway_cli.text import printable
from raceway_cli.version import __version__

_SECTIONS = {
    "Commands": {
        "play": "Play one game, told turn by turn.",
        "tournament": "Play a tournament, and print its leaderboard.",
        "leaderboard": "Rate the games in results files or JSON lines.",
        "replay": "Tell a recorded game again, or make a page of it.",
        "validate": "Check rules, board, bot and tournament files.",
    },
    "For a bot's author": {
        "bot": "Start, check, debug, list, export, remove or serve a bot.",
        "submit": "Check a bot, and keep a copy under its name.",
        "compare": "Play until it is clear whether a bot is stronger.",
        "ladder": "Rate each version of a bot, among the built-ins.",
        "analyze": "Show the luck and the mistakes in recorded games.",
        "tune": "Search for the best values of a bot's arguments.",
        "games": "Print a tournament's games as JSON lines.",
    },
    "For a teacher or an organiser": {
        "handout": "Write a kit for the students: a starter, rules and practice.",
        "seed": "Print the commitment to a contest's seed, or the seed.",
        "entries": "List which file plays for each entrant, and why.",
        "grade": "Mark a class against yardsticks, and fill in its gradebook.",
        "site": "Write static pages of a tournament or season, to publish.",
        "feedback": "Write a private page for each entrant.",
        "marks": "Print every entrant's rank and roster id as CSV.",
        "verify": "Check games against a seed that was revealed.",
    },
    "For a board's designer": {
        "rules": "List or show the built-in rules and boards.",
        "board": "Draw a board.",
        "stats": "Show how balanced a board is.",
        "sweep": "Compare variants of rules or a board.",
        "solve": "Work out exact figures for rules and a board.",
        "train": "Teach the bot `master` a set-up, by self-play.",
    },
}
COMMANDS = {name: summary for section in _SECTIONS.values() for name, summary in section.items()}


class _TopCommand(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        sections = {
            heading: [(name.ljust(width), summary) for name, summary in section.items()]
            for heading, section in _SECTIONS.items()
        }
        write_sections(formatter, sections)


def _show_version(asked: bool) -> None:
    if asked:
        engine = f"interpreted: {WHY_INTERPRETED}" if WHY_INTERPRETED else "compiled"
        print(f"raceway {__version__} ({engine})")
        raise typer.Exit


def _top(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
    home: Annotated[
        str | None, typer.Option("--home", metavar="DIR", help="Sets RACEWAY_HOME.")
    ] = None,
) -> None:
    """A referee and tournament runner for bots that play Monza and Rolling Raceway.

    \b
    Examples:
      raceway play
      raceway bot new python mybot
      raceway tournament --bot mybot --bot greedy --bot random
    """
    if home:
        os.environ["RACEWAY_HOME"] = home


def make_app(loaded: Collection[str] = COMMANDS) -> typer.Typer:
    """The app, in which only the `loaded` commands are more than a line of help."""
    app = typer.Typer(
        cls=_TopCommand,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name, summary in COMMANDS.items():
        command = getattr(import_module(f"{__package__}.{name}"), name) if name in loaded else None
        if isinstance(command, Subcommands):
            group = typer.Typer(
                cls=command.group_class(),
                rich_markup_mode=None,
                epilog=f"Example: {command.example}",
            )
            for word, function in command.by_name.items():
                group.command(word, cls=Command)(with_groups(function))
            app.add_typer(group, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, cls=Command)(with_groups(command or (lambda: None)))
    return app


def _check_arguments(arguments: list[str]) -> None:
    for argument in arguments:
        if any("\ud800" <= character <= "\udfff" for character in argument):
            raise BadInput(f"the argument {argument!r} is not valid UTF-8")


def main() -> None:
    signals.handle_as_command()
    console.set_up_streams()
    run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    """Do what a command line asks, and raise SystemExit with its status."""
    try:
        try:
            _check_arguments(arguments)
            app = make_app(COMMANDS if "_RACEWAY_COMPLETE" in os.environ else arguments)
            with reporting(StderrReporter()):
                # On Windows typer would expand `*`, `~` and `$` in any argument, even a quoted one.
                app(arguments, prog_name="raceway", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except RacewayError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        console.discard_output(sys.stdout)
        if console.is_closed_pipe(error):
            sys.exit(1)
        _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))), 1)
    except UnicodeEncodeError as error:
        if sys.getfilesystemencoding() == "utf-8":
            raise
        cause = f"the locale's encoding, {error.encoding}, cannot spell {error.object!r}"
        _fail(f"{cause}; use a UTF-8 locale, or set PYTHONUTF8=1", 1)
    except MemoryError:
        _fail("out of memory", 1)


def _fail(message: str, exit_code: int) -> None:
    lines = (printable(line.expandtabs()) for line in message.split("\n"))
    print("raceway: " + "\n".join(lines), file=sys.stderr)
    sys.exit(exit_code)
