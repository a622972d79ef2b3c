"""The Python API. Import these names from `raceway_cli`; all else in the package is private."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from numbers import Real
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.weights import named_weights
from raceway_cli.analysis.luck import luck_of
from raceway_cli.bots.bot import Bot, own_rules
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.functions import FunctionBot, function_name
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import name_problem
from raceway_cli.bots.seating import names_by_seat, ready, seat_bot
from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node, Origin, from_python
from raceway_cli.engine.checking import check_game
from raceway_cli.engine.decision import Decision, to_json
from raceway_cli.engine.dice import random_seed
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.game import Game
from raceway_cli.engine.loading import load, load_rules
from raceway_cli.engine.outcome import Outcome
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record, Step
from raceway_cli.engine.rules import Seats
from raceway_cli.engine.setup import Setup
from raceway_cli.engine.simple import Dice, Rules, SimpleGame
from raceway_cli.errors import BadInput, BrokenBot, MachineError, RacewayError
from raceway_cli.experiments import compare as comparing
from raceway_cli.planning.naming import check_rating
from raceway_cli.planning.read_plan import items_of_bots, read_plan
from raceway_cli.planning.tournament_file import TournamentFile
from raceway_cli.players.external import running
from raceway_cli.players.player import Player
from raceway_cli.players.referee import play_game
from raceway_cli.players.serve import serve
from raceway_cli.players.wire import Limits
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.leaderboard import Leaderboard, Standing
from raceway_cli.ratings.sequential import Hypotheses
from raceway_cli.reporter import reporting
from raceway_cli.reports.combining import adjusts_luck, read_ranking
from raceway_cli.reports.merging import rate_games
from raceway_cli.results.game_lines import RatedGame, game_from
from raceway_cli.running import runner
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.measuring import with_luck
from raceway_cli.running.plan import MAX_DEALS, Plan
from raceway_cli.views.leaderboard_figures import alert_to_cautions

__all__ = [
    "BadInput",
    "BrokenBot",
    "Decision",
    "Dice",
    "Evaluator",
    "Game",
    "Leaderboard",
    "Limits",
    "MachineError",
    "Outcome",
    "Position",
    "RacewayError",
    "Record",
    "Rules",
    "Seats",
    "Setup",
    "SimpleGame",
    "Standing",
    "Step",
    "check_game",
    "compare",
    "load_rules",
    "play",
    "rate",
    "run_tournament",
    "serve",
    "to_json",
]

_Function = Callable[[Decision], int]
_NO_FUNCTIONS = (
    "a function cannot enter a tournament, whose games are played in other processes; "
    "make it a program with serve(), or use play() and rate()"
)


class _CompareArguments(Struct):
    max_deals: Annotated[int, Meta(ge=0, le=MAX_DEALS)]
    max_faults: Annotated[int, Meta(ge=0)] = 0
    players: Annotated[int, Meta(ge=1)] | None = None
    seed: Annotated[str, Meta(min_length=1)] | None = None


def play(
    setup: Setup,
    bots: Sequence[str | _Function] | Mapping[str, str | _Function],
    *,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    home: str | Path | None = None,
) -> Record:
    """Play one game. A bot is named as on the command line, or is a function that is given a
    decision and returns an index into its `legal`. To choose their names, give a mapping from
    names to bots, in the order of the seats.

    Otherwise a function goes by its `__name__`, and keeps that name in any seat for as long as it
    lives. A second closure or lambda of the same name becomes `name-2`. Once a function is gone,
    its name may pass to another, with a warning. `limits` bind external bots only."""
    setup.check_players(len(bots))
    given = bots.values() if isinstance(bots, Mapping) else bots
    found = [find_bot(bot, Home(home)) if isinstance(bot, str) else bot for bot in given]
    for bot in found:
        if not isinstance(bot, Bot) and not callable(bot):
            raise BadInput(f"bots: each must be text or a function, not {type(bot).__name__}")
    names = _chosen_names(bots) if isinstance(bots, Mapping) else _own_names(found)
    limits = _checked(limits) or Limits()
    players: list[Player] = [
        seat_bot(bot, setup, len(bots), limits, Home(home), sandbox)
        if isinstance(bot, Bot)
        else FunctionBot(bot)
        for bot in found
    ]
    with running(players):
        ready(players, names)
        return play_game(setup, players, tuple(names), random_seed() if seed is None else str(seed))


@reporting()
def run_tournament(
    file: str | Path | None = None,
    *,
    bots: Sequence[str | Mapping[str, Any]] = (),
    setup: Setup | None = None,
    players: int | None = None,
    deals: int | None = None,
    schedule: str | None = None,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool | None = None,
    out: str | Path | None = None,
    replay_changed: bool = False,
    workers: int | None = None,
    pin: bool = False,
    cluster: str | None = None,
    home: str | Path | None = None,
) -> Path:
    """Play what the results file `out` lacks, and return its path. Arguments override `file`.
    Each of `bots` is text, or a mapping as in that file: `{"bot": "greedy", "name": "ada"}`.
    What the command would warn of is told through `warnings`."""
    out = None if out is None else Path(out)
    file = None if file is None else Path(file)
    plan = read_plan(file, Home(home), bots=_entries(bots), out=out, setup=setup)
    given = {"players": players, "deals": deals, "schedule": schedule, "seed": seed}
    given = {key: value for key, value in given.items() if value is not None}
    checked = convert(from_python(given, Origin("run_tournament")), TournamentFile)
    plan = plan.overridden(
        limits=_checked(limits), sandbox=sandbox, **{key: getattr(checked, key) for key in given}
    )
    check_rating(plan, out)
    run_options = _run_options(home, out, workers, cluster, pin=pin, redo_changed=replay_changed)
    return runner.run_tournament(plan, run_options)


@reporting()
def compare(
    candidate: str,
    baseline: str,
    *,
    against: Sequence[str] = (),
    setup: Setup | None = None,
    players: int | None = None,
    elo0: float = 0,
    elo1: float = 10,
    alpha: float = 0.05,
    beta: float = 0.05,
    precision: float | None = None,
    max_deals: int = 100_000,
    max_faults: int | None = None,
    adjust_luck: bool = True,
    weights: str | Path | None = None,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    out: str | Path | None = None,
    workers: int | None = None,
    pin: bool = False,
    cluster: str | None = None,
    home: str | Path | None = None,
) -> dict[str, Any]:
    """Play until it is clear whether `candidate` is stronger than `baseline`, and return what
    `raceway compare --json` prints. What the command would warn of is told through `warnings`."""
    texts = [candidate, baseline, *([against] if isinstance(against, str) else against)]
    if not all(isinstance(text, str) for text in texts):
        raise BadInput(f"bots: each must be text, as on the command line; {_NO_FUNCTIONS}")
    bots = [find_bot(text, Home(home)) for text in texts]
    numbers = {
        "elo0": elo0,
        "elo1": elo1,
        "alpha": alpha,
        "beta": beta,
        "precision": precision or 0,
    }
    for name, number in numbers.items():
        if not isinstance(number, Real):
            raise BadInput(f"{name}: must be a number, not {type(number).__name__}")
    given = {"players": players, "max_deals": max_deals, "max_faults": max_faults, "seed": seed}
    given = {key: value for key, value in given.items() if value is not None}
    checked = convert(from_python(given, Origin("compare")), _CompareArguments)
    setup = setup or (load(rules) if (rules := own_rules(bots[:2])) else load_rules())
    plan = Plan(
        setup,
        bots[:2],
        players=checked.players or setup.usual_players,
        deals=checked.max_deals,
        seed=checked.seed,
        limits=_checked(limits) or Limits(),
        sandbox=sandbox,
    )
    result = comparing.compare(
        plan,
        _run_options(home, out, workers, cluster, pin=pin, weights=named_weights(weights)),
        Hypotheses(float(elo0), float(elo1), float(alpha), float(beta)),
        against=bots[2:],
        adjust_luck=adjust_luck,
        max_faults=checked.max_faults,
        precision=None if precision is None else float(precision),
    )
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(result))
    return fields


@reporting()
def rate(
    results: str | Path | Iterable[str | Path] | Iterable[Mapping[str, Any] | Record],
    *,
    adjust_luck: bool = False,
    weights: str | Path | None = None,
    anchor: str | None = None,
    combine: bool = False,
    reveal: bool = False,
    home: str | Path | None = None,
) -> Leaderboard:
    """Rate results files or JSON lines, given by their paths; or games, given as records or as
    mappings with `bots` and `ranks`. `anchor` is `BOT` or `BOT=ELO`. Whatever is dropped or
    mixed is told through `warnings`. `combine` rates each file as a race, as in a season's folder,
    and `reveal` counts secret races too. `adjust_luck` takes the luck out of results files or of
    records, and `weights` names trained weights to judge it by."""
    fixed = None if anchor is None else Anchor.parse(str(anchor))
    named = named_weights(weights)
    items = [results] if isinstance(results, str | Path) else list(results)
    paths = [Path(item) for item in items if isinstance(item, str | Path)]
    if len(paths) == len(items):
        measure = partial(with_luck, home=Home(home), weights=named, workers=None)
        standings = read_ranking(
            paths,
            combine=combine,
            reveal=reveal,
            with_luck=measure if adjust_luck or adjusts_luck(paths, reveal) else None,
            anchor=fixed,
        )
    elif combine:
        raise BadInput("combine needs a results file")
    elif adjust_luck:
        records = [item for item in items if isinstance(item, Record)]
        if len(records) < len(items):
            raise BadInput("adjust_luck needs the moves, which only records and results files have")
        judging = cache(partial(Evaluators.judging, cache=Home(home).cache, named=named))
        luck = [luck_of(game, judging(game.setup, len(game.bots)).best()) for game in records]
        standings = rate_games(map(_rated, records), fixed, luck)
    else:
        standings = rate_games(map(_rated, items), fixed)
    alert_to_cautions(standings)
    return standings.leaderboard


def _run_options(
    home: str | Path | None,
    out: str | Path | None,
    workers: int | None,
    cluster: str | None,
    **more: Any,
) -> RunOptions:
    if workers is not None and workers < 1:
        raise BadInput(f"workers: must be at least 1, not {workers}")
    return RunOptions(Home(home), None if out is None else Path(out), workers, cluster, **more)


def _chosen_names(names: Iterable[str]) -> list[str]:
    for name in names:
        if problem := name_problem(str(name)):
            raise BadInput(f"bots: {problem}")
    return list(map(str, names))


def _own_names(bots: Sequence[Bot | _Function]) -> list[str]:
    """A name for each seat. Different bots that share a name keep theirs wherever they sit."""
    names = names_by_seat({seat: bot for seat, bot in enumerate(bots) if isinstance(bot, Bot)})
    for seat, bot in enumerate(bots):
        if not isinstance(bot, Bot):
            names[seat] = function_name(bot, taken=names.values())
    return [names[seat] for seat in range(len(bots))]


def _entries(bots: Iterable[object]) -> list[Node]:
    """The `bots` of `run_tournament`, checked as those of a tournament file are."""
    listed = [bots] if isinstance(bots, str | Mapping) else list(bots)
    if any(callable(bot.get("bot") if isinstance(bot, Mapping) else bot) for bot in listed):
        raise BadInput(f"bots: {_NO_FUNCTIONS}")
    node = from_python({"bots": listed}, Origin("run_tournament"))
    convert(node, TournamentFile)
    return items_of_bots(node)


def _checked(limits: Limits | None) -> Limits | None:
    return limits and convert(from_python(structs.asdict(limits), Origin("limits")), Limits)


def _rated(game: object) -> RatedGame:
    return game_from(msgspec.to_builtins(game.summary()) if isinstance(game, Record) else game)
