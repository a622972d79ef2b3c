"""The `raceway` command. Only the command that is asked for is imported, so that it starts fast."""

import io
import os
import signal
import sys
from collections.abc import Collection
from importlib import import_module
from typing import Annotated

import typer

from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.files.words import printable
from raceway_cli.version import __version__

COMMANDS = {
    "play": "Play one game, told turn by turn.",
    "tournament": "Play a tournament, and print its leaderboard.",
    "compare": "Play until it is clear whether a bot is stronger.",
    "leaderboard": "Rate the games in results files or JSON lines.",
    "games": "Print a tournament's games as JSON lines.",
    "stats": "Show how balanced a board is.",
    "replay": "Tell a recorded game again, or make a page of it.",
    "analyze": "Show the luck and the mistakes in recorded games.",
    "solve": "Work out exact figures for rules and a board.",
    "submit": "Check a bot, and keep a copy under its name.",
    "bot": "Start, check, debug, list, remove or serve a bot.",
    "validate": "Check rules, board, bot and tournament files.",
    "rules": "List or show the built-in rules and boards.",
    "board": "Draw a board.",
}
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"raceway {__version__}")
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
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top)
    for name, summary in COMMANDS.items():
        command = getattr(import_module(f"{__package__}.{name}"), name) if name in loaded else None
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(command or (lambda: None))
    return app


def _interrupt(*_: object) -> None:
    # A second signal must not cut short the stopping of the bots.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _check_arguments(arguments: list[str]) -> None:
    for argument in arguments:
        if any("\ud800" <= character <= "\udfff" for character in argument):
            raise BadInput(f"the argument {argument!r} is not valid UTF-8")


def main() -> None:
    for number in _STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, _interrupt)
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # closed by the shell
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            _check_arguments(sys.argv[1:])
            completing = "_RACEWAY_COMPLETE" in os.environ
            make_app(COMMANDS if completing else sys.argv[1:])(prog_name="raceway")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except RacewayError as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        # Python would try the failed write again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        _fail(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))), 1)
    except MemoryError:
        _fail("out of memory", 1)


def _fail(message: str, exit_code: int) -> None:
    lines = (printable(line.expandtabs()) for line in message.split("\n"))
    print("raceway: " + "\n".join(lines), file=sys.stderr)
    sys.exit(exit_code)
