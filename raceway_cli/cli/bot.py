"""`raceway bot`, but for `bot debug` and `bot export`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.check import check_bot, usual_setups
from raceway_cli.bots.debug import surroundings_flags
from raceway_cli.bots.finding import as_typed, find_bot, is_reserved
from raceway_cli.bots.position_tests import read_tests, run_tests
from raceway_cli.bots.seating import builtin_in, program_of, seat_bot
from raceway_cli.bots.starters import LANGUAGES, write_starter
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.cli import options
from raceway_cli.cli.as_entry import EntryOptions
from raceway_cli.cli.bot_debug import debug
from raceway_cli.cli.bot_export import export
from raceway_cli.cli.next_steps import suggest_rating
from raceway_cli.cli.output import print_json, print_result, suggest_next
from raceway_cli.cli.parsing import Subcommands
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.players.serve import serve_player
from raceway_cli.system.files import writing
from raceway_cli.text import printable, quoted, suggest
from raceway_cli.views.checks import check_text, positions_text
from raceway_cli.views.tables import table_text


def new(
    language: Annotated[
        str,
        Argument(metavar="LANGUAGE", help=", ".join(LANGUAGES), autocompletion=lambda: LANGUAGES),
    ],
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    home: options.HomeOption,
) -> None:
    """Write a starter bot.

    \b
    Example:
      raceway bot new python mybot
    """
    files = write_starter(language, folder)
    main = next(file for file in files if file.stem.lower() == "bot" and file.suffix != ".yaml")
    print(printable(f"Wrote a bot that already plays. To change how, edit `choose` in {main}."))
    suggest_next("check that it works", "bot", "check", as_typed(folder), *home.flags)


def list_bots(home: options.HomeOption, as_json: options.Json = False) -> None:
    """List the submitted bots and the built-ins.

    \b
    Example:
      raceway bot list
    """
    submitted = SubmissionStore(home).listing()
    if as_json:
        print_json({"submitted": submitted, "builtin": list(BUILTINS)})
        return
    headers = ["Submitted", "Current", "When"] + ["Author"] * any(v.author for v in submitted)
    rows = [
        [f"{v.name}@{v.version}", "yes" * v.current, v.submitted, v.author or ""][: len(headers)]
        for v in submitted
    ]
    print(table_text(headers, rows) if rows else "No bot is submitted yet.")
    print()
    print(table_text(["Built in", "Plays"], list(BUILTINS.items())))


def remove(
    name: Annotated[str, Argument(metavar="NAME", help="A submitted bot.")],
    home: options.HomeOption,
) -> None:
    """Remove a submitted bot, with all its versions.

    \b
    Example:
      raceway bot remove mybot
    """
    store = SubmissionStore(home)
    ladders = home.ladders / store.folder_name(name)
    store.remove(name)
    print(f"Removed {name}.")
    if ladders.is_dir():  # a new bot of that name counts its versions from 1 again
        with writing(home.results):
            home.results.mkdir(exist_ok=True)
            kept = ladders.rename(home.results / f"{ladders.name}-ladders-{os.urandom(2).hex()}")
        print(f"The games that rated it are kept in {kept}.")


def serve(
    name: Annotated[str, Argument(metavar="BUILTIN", help=", ".join(BUILTINS))],
    home: options.HomeOption,
) -> None:
    """Run a built-in bot over the protocol.

    \b
    Example:
      raceway play "raceway bot serve expert" greedy --wire
    """
    if name not in BUILTINS:
        raise BadInput(f"no built-in bot {quoted(name)}; {suggest(name, BUILTINS)}")
    serve_player(partial(builtin_in, home, name))


def check(
    *,
    bot: options.BotArgument,
    home: options.HomeOption,
    rules: options.TableOptions,
    as_json: options.Json = False,
    limit_options: options.LimitOptions,
    entry: EntryOptions,
) -> None:
    """Check that a bot speaks the protocol.

    It is checked in both games, or under --rules or the `rules` in its bot.yaml alone. With
    --tournament, it has that file's `defaults`, rules and limits. Exits with 1 if it fails.

    \b
    Examples:
      raceway bot check ./mybot --rules monza
      raceway bot check entry.zip --tournament course.yaml
    """
    found, contested = entry.find(bot, home), entry.contested
    limits = limit_options.resolved(entry.limits)
    if contested and not rules.are_given:
        setups = [(part.name, part.setup, rules.players or part.players) for part in contested]
    else:
        setups = setups_to_check(rules, found)
    report = check_bot(program_of(found, limits, home, entry.is_sandboxed), setups, limits)
    tried = list(dict.fromkeys(label for label, _, _ in setups))
    print_result(report, as_json, partial(check_text, found.name, tried=tried))
    if report.passed and not as_json and not entry.course and (typed := _for_ladder(bot, found)):
        suggest_rating(typed, rules, surroundings_flags(entry.is_sandboxed, limits, home))
    raise Exit(0 if report.passed else 1)


def _for_ladder(text: str, bot: Bot) -> str | None:
    """How `ladder add` names this bot, unless it is one that cannot be submitted as it is."""
    if bot.kind == "submitted":
        return None if bot.args else bot.source
    can_submit = os.path.exists(text) and bot.kind != "builtin" and not is_reserved(bot.name)
    return as_typed(Path(text)) if can_submit else None


def setups_to_check(rules: options.TableOptions, bot: Bot) -> list[tuple[str, Setup, int]]:
    """Those that a bot is checked in, with their labels and seats: both games, by default."""
    if rules.are_given or bot.rules:
        setup = rules.setup([bot])
        setups = [(rules.rule_set or bot.rules or setup.game, setup, rules.seats(setup))]
    else:
        setups = [(label, setup, rules.players or seats) for label, setup, seats in usual_setups()]
    for _, setup, seats in setups:
        setup.check_players(seats)
    return setups


def test(
    *,
    bot: options.BotArgument,
    path: Annotated[Path, Argument(metavar="FILE", help="JSON lines with `turn` and `best`.")],
    home: options.HomeOption,
    rules: options.RulesOptions,
    as_json: options.Json = False,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
) -> None:
    """Put positions to a bot, and see whether it finds the best moves.

    Exits with 1 if it faults, or if a move is not among its line's `best`.

    \b
    Example:
      raceway games cup.db --decisions --values --save positions.jsonl
      raceway bot test ./mybot positions.jsonl
    """
    found, limits = find_bot(bot, home), limit_options.resolved()
    setups = [rules.setup([found])]
    if not rules.are_given:
        setups += map(load_rules, builtin("rules"))
    make_player = partial(seat_bot, found, limits=limits, home=home, sandboxed=sandbox)
    report = run_tests(read_tests(path, setups), found.name, make_player)
    print_result(report, as_json, partial(positions_text, found.name, path))
    raise Exit(1 if report.failures else 0)


bot = Subcommands(
    "raceway bot new python mybot",
    {
        "new": new,
        "check": check,
        "test": test,
        "debug": debug,
        "list": list_bots,
        "export": export,
        "remove": remove,
        "serve": serve,
    },
)
