"""The Python API. Import these names from `raceway_cli`; all else in the package is private."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from raceway_cli.errors import BadInput, BrokenBot, MachineError, RacewayError
from raceway_cli.files.convert import convert
from raceway_cli.files.nodes import Origin, from_python
from raceway_cli.games.dice import random_seed
from raceway_cli.games.game import Decision, Game, Outcome
from raceway_cli.games.loading import load_rules
from raceway_cli.games.record import Record
from raceway_cli.games.setup import Setup
from raceway_cli.league.finding import find_bot
from raceway_cli.league.home import Home
from raceway_cli.league.names import distinct, name_from
from raceway_cli.league.seating import ready, seat_bot
from raceway_cli.players.external import running
from raceway_cli.players.function import FunctionBot
from raceway_cli.players.player import Player
from raceway_cli.players.wire import Limits
from raceway_cli.ratings.leaderboard import Leaderboard, Standing
from raceway_cli.referee.referee import play_game
from raceway_cli.tournament import runner
from raceway_cli.tournament.game_lines import RatedGame, game_problem
from raceway_cli.tournament.merging import rate_games, read_standings
from raceway_cli.tournament.plan import TournamentFile, read_plan
from raceway_cli.tournament.progress import Progress

__all__ = [
    "BadInput",
    "BrokenBot",
    "Decision",
    "Game",
    "Leaderboard",
    "Limits",
    "MachineError",
    "Outcome",
    "RacewayError",
    "Record",
    "Setup",
    "Standing",
    "load_rules",
    "play",
    "rate",
    "run_tournament",
]


def play(
    setup: Setup,
    bots: Sequence[str | Callable[[Decision], int]],
    *,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    home: str | Path | None = None,
) -> Record:
    """Play one game. A bot is named as on the command line, or is a function that is given a
    decision and returns an index into its `legal`."""
    setup.check_players(len(bots))
    names, players = [], list[Player]()
    for bot in bots:
        if isinstance(bot, str):
            found = find_bot(bot, Home(home))
            names.append(found.name)
            players.append(
                seat_bot(found, setup, len(bots), _checked(limits) or Limits(), Home(home), sandbox)
            )
        else:
            names.append(name_from(getattr(bot, "__name__", "bot").strip("<>")))
            players.append(FunctionBot(bot))
    names = distinct(names)
    with running(players):
        ready(players, names)
        return play_game(setup, players, tuple(names), random_seed() if seed is None else str(seed))


def run_tournament(
    file: str | Path | None = None,
    *,
    bots: Sequence[str] = (),
    setup: Setup | None = None,
    players: int | None = None,
    deals: int | None = None,
    schedule: str | None = None,
    seed: str | int | None = None,
    limits: Limits | None = None,
    sandbox: bool | None = None,
    out: str | Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    home: str | Path | None = None,
) -> Path:
    """Play what the results file `out` lacks, and return its path. Arguments override `file`."""
    plan = read_plan(None if file is None else Path(file), Home(home), bots=bots)
    if setup is not None:
        seats = setup.usual_players if file is None else plan.players
        plan = structs.replace(plan, setup=setup, players=seats)
    given = {"players": players, "deals": deals, "schedule": schedule, "seed": seed}
    given = {key: value for key, value in given.items() if value is not None}
    checked = convert(from_python(given, Origin("run_tournament")), TournamentFile)
    plan = plan.overridden(
        limits=_checked(limits), sandbox=sandbox, **{key: getattr(checked, key) for key in given}
    )
    if workers is not None and workers < 1:
        raise BadInput(f"workers: must be at least 1, not {workers}")
    venue = runner.Venue(Home(home), None if out is None else Path(out), workers, cluster)
    return runner.run_tournament(plan, venue, Progress())


def rate(
    results: str | Path | Iterable[str | Path] | Iterable[Mapping[str, Any] | Record],
    *,
    adjust_luck: bool = False,
    home: str | Path | None = None,
) -> Leaderboard:
    """Rate results files or JSON lines, given by their paths; or games, given as records or as
    mappings with `bots` and `ranks`."""
    items = [results] if isinstance(results, str | Path) else list(results)
    paths = [Path(item) for item in items if isinstance(item, str | Path)]
    if len(paths) == len(items):
        return read_standings(paths, Home(home), adjust_luck).leaderboard
    if adjust_luck:
        raise BadInput("adjust_luck needs a results file")
    return rate_games(map(_rated, items))


def _checked(limits: Limits | None) -> Limits | None:
    return limits and convert(from_python(structs.asdict(limits), Origin("limits")), Limits)


def _rated(game: object) -> RatedGame:
    fields = msgspec.to_builtins(game.summary()) if isinstance(game, Record) else game
    try:
        rated = msgspec.convert(fields, RatedGame)
    except msgspec.ValidationError as error:
        raise BadInput(f"not a game that can be rated: {error}") from None
    if problem := game_problem(rated):
        raise BadInput(f"not a game that can be rated: {problem}")
    return rated
