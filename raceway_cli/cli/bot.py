from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import builtin_in
from raceway_cli.bots.starters import LANGUAGES, write_starter
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.cli import options
from raceway_cli.cli.bot_check import check
from raceway_cli.cli.bot_debug import debug
from raceway_cli.cli.bot_test import test
from raceway_cli.cli.output import print_json
from raceway_cli.errors import BadInput
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.players.serve import serve_player
from raceway_cli.system.shell import join_command
from raceway_cli.text import printable, quoted, suggest

bot = Typer(rich_markup_mode=None, epilog="Example: raceway bot new python mybot")


@bot.command()
def new(
    language: Annotated[
        str,
        Argument(metavar="LANGUAGE", help=", ".join(LANGUAGES), autocompletion=lambda: LANGUAGES),
    ],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    home_dir: options.HomeDir = None,
) -> None:
    """Write a starter bot.

    \b
    Example:
      raceway bot new python mybot
    """
    files = write_starter(language, folder)
    main = next(file for file in files if file.stem.lower() == "bot" and file.suffix != ".yaml")
    where = join_command([str(folder if folder.is_absolute() else f"./{folder}")])
    print(f"Wrote {folder}/. Its strategy is `choose`, in {main}. Next:")
    print(f"  raceway bot check {where}")
    print(f"  raceway tournament --bot {where} --bot greedy --bot random")


bot.command()(check)
bot.command()(test)
bot.command()(debug)


@bot.command("list")
def list_bots(as_json: options.Json = False, home_dir: options.HomeDir = None) -> None:
    """List the submitted bots and the built-ins.

    \b
    Example:
      raceway bot list
    """
    from tabulate import tabulate

    submitted = SubmissionStore(Home(home_dir)).listing()
    if as_json:
        print_json({"submitted": submitted, "builtin": list(BUILTINS)})
        return
    rows = [
        [
            f"{v.name}@{v.version}",
            "yes" * v.current,
            v.submitted,
            v.content,
            printable(v.author or ""),
        ]
        for v in submitted
    ]
    headers = ["Submitted", "Current", "When", "Content", "Author"]
    print(tabulate(rows, headers, disable_numparse=True) if rows else "No bot is submitted yet.")
    print()
    print(tabulate(BUILTINS.items(), ["Built in", "Plays"]))


@bot.command()
def remove(
    name: Annotated[str, Argument(metavar="NAME", help="A submitted bot.")],
    home_dir: options.HomeDir = None,
) -> None:
    """Remove a submitted bot, with all its versions.

    \b
    Example:
      raceway bot remove mybot
    """
    SubmissionStore(Home(home_dir)).remove(name)
    print(f"Removed {name}.")


@bot.command()
def serve(
    name: Annotated[str, Argument(metavar="BUILTIN", help=", ".join(BUILTINS))],
    home_dir: options.HomeDir = None,
) -> None:
    """Run a built-in bot over the protocol.

    \b
    Example:
      raceway play "raceway bot serve expert" greedy --wire
    """
    if name not in BUILTINS:
        raise BadInput(f"no built-in bot {quoted(name)}; {suggest(name, BUILTINS)}")
    serve_player(partial(builtin_in, Home(home_dir), name))
