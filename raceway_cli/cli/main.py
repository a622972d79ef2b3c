"""The `raceway` command. Only the command that is asked for is imported, so that it starts fast."""

import os
import sys
from collections import Counter
from collections.abc import Collection
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from raceway_cli.compiled import WHY_INTERPRETED
from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.system import console, signals
from raceway_cli.text import printable
from raceway_cli.version import __version__

COMMANDS = {
    "play": "Play one game, told turn by turn.",
    "tournament": "Play a tournament, and print its leaderboard.",
    "compare": "Play until it is clear whether a bot is stronger.",
    "tune": "Search for the best values of a bot's arguments.",
    "leaderboard": "Rate the games in results files or JSON lines.",
    "site": "Write static pages of a tournament or season, to publish.",
    "feedback": "Write a private page for each entrant.",
    "marks": "Print every entrant's rank and roster id as CSV.",
    "seed": "Print the commitment to a contest's seed, or the seed.",
    "verify": "Check games against a seed that was revealed.",
    "games": "Print a tournament's games as JSON lines.",
    "sweep": "Compare variants of rules or a board.",
    "stats": "Show how balanced a board is.",
    "replay": "Tell a recorded game again, or make a page of it.",
    "analyze": "Show the luck and the mistakes in recorded games.",
    "solve": "Work out exact figures for rules and a board.",
    "train": "Teach the bot `master` a set-up, by self-play.",
    "submit": "Check a bot, and keep a copy under its name.",
    "bot": "Start, check, debug, list, remove or serve a bot.",
    "validate": "Check rules, board, bot and tournament files.",
    "rules": "List or show the built-in rules and boards.",
    "board": "Draw a board.",
}


class _OnceOnly(TyperCommand):
    """Refuses a flag that takes one value and is given twice, where the last would win unseen."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


class _OnceOnlyGroup(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)


def _refuse_repeats(command: Any, ctx: Any, args: list[str]) -> None:
    _, _, given = command.make_parser(ctx).parse_args(list(args))
    for option, times in Counter(given).items():
        if times > 1 and not option.multiple and (not option.is_flag or option.secondary_opts):
            flag = " or ".join([*option.opts, *option.secondary_opts])
            if not ctx.resilient_parsing:  # as it is while the shell completes a word
                raise BadInput(f"{flag} is given {times} times, but takes one value")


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
        cls=_OnceOnlyGroup,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name, summary in COMMANDS.items():
        command = getattr(import_module(f"{__package__}.{name}"), name) if name in loaded else None
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = _OnceOnly
            app.add_typer(command, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, cls=_OnceOnly, short_help=summary)(command or (lambda: None))
    return app


def _check_arguments(arguments: list[str]) -> None:
    for argument in arguments:
        if any("\ud800" <= character <= "\udfff" for character in argument):
            raise BadInput(f"the argument {argument!r} is not valid UTF-8")


def main() -> None:
    signals.handle_as_command()
    console.set_up_streams()
    try:
        try:
            _check_arguments(sys.argv[1:])
            completing = "_RACEWAY_COMPLETE" in os.environ
            app = make_app(COMMANDS if completing else sys.argv[1:])
            # On Windows typer would expand `*`, `~` and `$` in any argument, even a quoted one.
            app(prog_name="raceway", windows_expand_args=False)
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
