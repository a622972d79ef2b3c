"""The options that commands share, alone and in groups."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Argument

from raceway_cli.analysis.learning.weights import named_weights
from raceway_cli.bots.bot import Bot, own_rules
from raceway_cli.bots.home import Home
from raceway_cli.cli.parsing import OptionGroup, number, option
from raceway_cli.config.nodes import Node, Origin
from raceway_cli.engine.loading import Override, load, parse_override, rules_beside, usual_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.players.wire import MAX_MEMORY_MB, MAX_MS, Limits
from raceway_cli.system.shell import expand_wildcards, join_command
from raceway_cli.text import fold, quoted

RULES, RATING, OUTPUT, LIMITS, WORKERS = "Rules", "Rating", "Output", "Limits on bots", "Workers"


def _not_empty(seed: str | None) -> str | None:
    if seed == "":
        raise BadInput("--seed: a seed must not be empty")
    return seed


BotArgument = Annotated[str, Argument(metavar="BOT", help="Named as in `raceway play`.")]
ResultsFile = Annotated[Path, Argument(metavar="RESULTS", help="A tournament's results file.")]
RecordFile = Annotated[Path, Argument(metavar="FILE", help="A replay file or a results file.")]
ResultsOrSeason = Annotated[
    list[Path],
    Argument(
        metavar="RESULTS...", callback=expand_wildcards, help="Results files, or a season's folder."
    ),
]

Seed = Annotated[
    str | None, option("--seed TEXT", "Decides the dice. Default: random.", callback=_not_empty)
]
Out = Annotated[Path | None, option("--out RESULTS", "The results file to begin or to resume.")]
ReplayBot = Annotated[
    list[str] | None, option("--replay-bot NAME", "Play this bot's games again, on the same dice.")
]
GameId = Annotated[
    str | None, option("--game ID", "A game in a results file, such as 17:ada,greedy.")
]
RuleSet = Annotated[
    str | None,
    option(
        "--rules NAME_OR_FILE",
        "monza, monza-pro, rolling-raceway, or a rules file. Default: monza, or, outside a "
        "tournament, the `rules` in the bot's bot.yaml.",
        RULES,
        autocompletion=lambda: list(builtin("rules")),
    ),
]
Changes = Annotated[
    list[str] | None, option("--set KEY=VALUE", "Change a rule, as in squares.back.move=-3.", RULES)
]
Raw = Annotated[bool, option("--raw", "Leave the luck of the dice in.", RATING)]
Weights = Annotated[
    Path | None,
    option(
        "--weights FILE",
        "Judge by these weights from `raceway train`.",
        RATING,
        parser=named_weights,
    ),
]
AllVersions = Annotated[
    bool, option("--all-versions", "Add the games of earlier versions, named as in ada@1.")
]
Json = Annotated[bool, option("--json", "Print JSON.", OUTPUT)]
Save = Annotated[
    Path | None, option("--save FILE", "Write to this file, and not to stdout.", OUTPUT)
]
Watch = Annotated[bool, option("--watch", "Animate the race on the board.", OUTPUT)]
Delay = Annotated[float, number("--delay SECONDS", "The pace of --watch.", 0, 60, OUTPUT, float)]
Sandboxed = Annotated[
    bool,
    option(
        "--sandbox/--no-sandbox", "Build and run bots without your files or the network.", LIMITS
    ),
]
Workers = Annotated[
    int | None, number("--workers N", "Default: one for each core.", 1, 1024, WORKERS)
]


class HomeOption(Home, OptionGroup):
    def __init__(
        self,
        folder_of_home: Annotated[
            Path | None,
            option("--home DIR", "Stored bots and results. Default: RACEWAY_HOME or .raceway."),
        ] = None,
    ) -> None:
        super().__init__(folder_of_home)


@dataclass(frozen=True)
class RulesOptions(OptionGroup):
    """What is played."""

    rule_set: RuleSet = None
    board: Annotated[
        str | None,
        option(
            "--board NAME_OR_FILE",
            "Another board than the rules name.",
            RULES,
            autocompletion=lambda: list(builtin("boards")),
        ),
    ] = None
    changes: Changes = None

    @property
    def are_given(self) -> bool:
        return bool(self.rule_set or self.board or self.changes)

    def nodes(self) -> tuple[Node | None, Node | None, list[Override]]:
        """The rules, the board and the changes, as far as they were given."""
        changes = [parse_override(text) for text in self.changes or ()]
        keys = [fold(key) for key, _ in changes]
        if twice := [key for key, _ in changes if keys.count(fold(key)) > 1]:
            raise BadInput(f"{quoted(twice[0])} is set twice; give it one value")
        return _node("--rules", self.rule_set), _node("--board", self.board), changes

    def setup(self, bots: Iterable[Bot] = ()) -> Setup:
        """What is played. Without --rules, it is what these bots say that they are written for."""
        rules, board, changes = self.nodes()
        rules = rules or own_rules(bots)
        try:
            return load(rules or usual_rules(board), board, changes)
        except BadInput as error:
            if rules is None and board and (own := rules_beside(board)):
                flags = join_command(["--rules", str(own.value)])
                raise BadInput(f"{error}\nFor the board's own rules, add {flags}") from None
            raise


@dataclass(frozen=True)
class TableOptions(RulesOptions):
    """What is played, and by how many."""

    players: Annotated[
        int | None, number("--players N", "Seats at a table. Default: 2.", 1, heading=RULES)
    ] = None

    def seats(self, setup: Setup) -> int:
        return self.players or setup.usual_players


@dataclass(frozen=True)
class LimitOptions(OptionGroup):
    """The time and memory that each bot gets."""

    start_ms: Annotated[
        int | None, number("--start-ms MS", "Time to start. Default: 10000.", 1, MAX_MS, LIMITS)
    ] = None
    move_ms: Annotated[
        int | None, number("--move-ms MS", "Time for a move. Default: 1000.", 1, MAX_MS, LIMITS)
    ] = None
    bank_ms: Annotated[
        int | None, number("--bank-ms MS", "Spare time a game. Default: 2000.", 0, MAX_MS, LIMITS)
    ] = None
    no_time_limit: Annotated[bool, option("--no-time-limit", "Turn the clock off.", LIMITS)] = False
    memory_mb: Annotated[
        int | None, number("--memory-mb MB", "Limit a bot's memory.", 1, MAX_MEMORY_MB, LIMITS)
    ] = None

    def resolved(self, usual: Limits | None = None) -> Limits:
        """The limits that were given, and for the rest the `usual` ones."""
        values = {key: getattr(self, key) for key in Limits.__struct_fields__}
        given = {key: value for key, value in values.items() if value is not None}
        limits = structs.replace(usual or Limits(), **given)
        return limits.without_clock() if self.no_time_limit else limits


@dataclass(frozen=True)
class WorkerOptions(OptionGroup):
    """Where the games of a run are played."""

    workers: Workers = None
    pin: Annotated[
        bool, option("--pin", "Keep each worker and its bots on one core. Not on macOS.", WORKERS)
    ] = False
    cluster: Annotated[
        str | None, option("--cluster ADDRESS", "Play on this Dask scheduler's workers.", WORKERS)
    ] = None


def _node(flag: str, value: str | None) -> Node | None:
    return None if value is None else Node(value, Origin(flag))
