"""The options that commands share."""

from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Argument, BadParameter, Option

from raceway_cli.config.nodes import Node, Origin
from raceway_cli.engine.loading import Override, load, parse_override
from raceway_cli.engine.lone_board import rules_beside, usual_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.players.wire import MAX_MEMORY_MB, MAX_MS, Limits
from raceway_cli.text import fold, quoted


def _not_empty(seed: str | None) -> str | None:
    if seed == "":
        raise BadParameter("a seed must not be empty")
    return seed


BotArgument = Annotated[str, Argument(metavar="BOT", help="Named as in `raceway play`.")]
ResultsFile = Annotated[Path, Argument(metavar="RESULTS", help="A tournament's results file.")]
RecordFile = Annotated[Path, Argument(metavar="FILE", help="A replay file or a results file.")]
Rules = Annotated[
    str | None,
    Option(
        "--rules",
        metavar="NAME_OR_FILE",
        help="monza (the default), monza-pro, rolling-raceway, or a rules file.",
        autocompletion=lambda: list(builtin("rules")),
    ),
]
Board = Annotated[
    str | None,
    Option(
        "--board",
        metavar="NAME_OR_FILE",
        help="Another board than the rules name.",
        autocompletion=lambda: list(builtin("boards")),
    ),
]
Set = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a rule, as in squares.back.move=-3."),
]
Seed = Annotated[
    str | None,
    Option(
        "--seed", metavar="TEXT", help="Decides the dice. Default: random.", callback=_not_empty
    ),
]
Players = Annotated[
    int | None, Option("--players", metavar="N", min=1, help="Seats at a table. Default: 2.")
]
StartMs = Annotated[
    int | None,
    Option("--start-ms", metavar="MS", min=1, max=MAX_MS, help="Time to start. Default: 10000."),
]
MoveMs = Annotated[
    int | None,
    Option("--move-ms", metavar="MS", min=1, max=MAX_MS, help="Time for a move. Default: 1000."),
]
BankMs = Annotated[
    int | None,
    Option("--bank-ms", metavar="MS", min=0, max=MAX_MS, help="Spare time a game. Default: 2000."),
]
NoTimeLimit = Annotated[bool, Option("--no-time-limit", help="Turn the clock off.")]
MemoryMb = Annotated[
    int | None,
    Option("--memory-mb", metavar="MB", min=1, max=MAX_MEMORY_MB, help="Limit a bot's memory."),
]
Sandbox = Annotated[
    bool,
    Option("--sandbox/--no-sandbox", help="Build and run bots without your files or the network."),
]
Save = Annotated[
    Path | None, Option("--save", metavar="FILE", help="Write to this file, and not to stdout.")
]
Workers = Annotated[
    int | None,
    Option("--workers", metavar="N", min=1, max=1024, help="Default: one for each core."),
]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
]
Out = Annotated[
    Path | None,
    Option("--out", metavar="RESULTS", help="The results file to begin or to resume."),
]
ReplayBot = Annotated[
    list[str] | None,
    Option("--replay-bot", metavar="NAME", help="Drop this bot's games, and play them again."),
]
HomeDir = Annotated[
    Path | None,
    Option(
        "--home",
        metavar="DIR",
        help="Submitted bots and caches. Default: RACEWAY_HOME or .raceway.",
    ),
]
Weights = Annotated[
    Path | None,
    Option("--weights", metavar="FILE", help="Judge by these weights from `raceway train`."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
GameId = Annotated[
    str | None,
    Option("--game", metavar="ID", help="A game in a results file, such as 17:ada,greedy."),
]
Watch = Annotated[bool, Option("--watch", help="Animate the race on the board.")]
Delay = Annotated[
    float, Option("--delay", metavar="SECONDS", min=0, max=60, help="The pace of --watch.")
]


def flag(name: str, value: str | None) -> Node | None:
    return None if value is None else Node(value, Origin(name))


def overrides(texts: list[str] | None) -> list[Override]:
    changes = [parse_override(text) for text in texts or ()]
    keys = [fold(key) for key, _ in changes]
    if twice := [key for key, _ in changes if keys.count(fold(key)) > 1]:
        raise BadInput(f"{quoted(twice[0])} is set twice; give it one value")
    return changes


def setup_from(rules: str | None, board: str | None, changes: list[str] | None) -> Setup:
    named = flag("--board", board)
    try:
        return load(flag("--rules", rules) or usual_rules(named), named, overrides(changes))
    except BadInput as error:
        if rules is None and named and (own := rules_beside(named)):
            raise BadInput(f"{error}\nFor the board's own rules, add --rules {own.value}") from None
        raise


def limits_from(
    start_ms: int | None,
    move_ms: int | None,
    bank_ms: int | None,
    memory_mb: int | None,
    no_time_limit: bool,
    base: Limits | None = None,
) -> Limits:
    given = {"start_ms": start_ms, "move_ms": move_ms, "bank_ms": bank_ms, "memory_mb": memory_mb}
    limits = structs.replace(base or Limits(), **{k: v for k, v in given.items() if v is not None})
    return limits.without_clock() if no_time_limit else limits
