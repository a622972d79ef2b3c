from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from raceway_cli.analysis.learning.weights import read_weights
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import (
    AdjustLuck,
    AnchorOption,
    FormatOption,
    HeadToHead,
    Reveal,
    ShowSeed,
    Times,
    leaderboard_target,
    print_standings,
    rate_files,
)
from raceway_cli.cli.output import note
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.deals import ScheduleName
from raceway_cli.tournament.planning.file import MAX_DEALS
from raceway_cli.tournament.planning.naming import read_earlier
from raceway_cli.tournament.planning.plan import Plan, read_plan
from raceway_cli.tournament.runner import RunOptions, run_tournament
from raceway_cli.views.progress import StderrProgress


def tournament(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A tournament file.")] = None,
    bots: Annotated[
        list[str] | None, Option("--bot", metavar="BOT", help="A bot, or a glob. Repeat it.")
    ] = None,
    players: options.Players = None,
    deals: Annotated[
        int | None,
        Option("--deals", metavar="N", min=0, max=MAX_DEALS, help="For each table. Default: 100."),
    ] = None,
    schedule: Annotated[ScheduleName | None, Option("--schedule", help="Who plays whom.")] = None,
    out: options.Out = None,
    redo: options.ReplayBot = None,
    redo_changed: Annotated[
        bool,
        Option("--replay-changed", help="Play every changed bot's games again, on fresh dice."),
    ] = False,
    broken_bots: Annotated[
        Literal["stop", "exclude"] | None,
        Option(
            "--broken-bots",
            help="If a bot cannot be built or started. Default: stop; with a roster, exclude.",
        ),
    ] = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    seed: options.Seed = None,
    format: FormatOption = "table",
    save: options.Save = None,
    anchor: AnchorOption = None,
    adjust_luck: AdjustLuck = False,
    reveal: Reveal = False,
    head_to_head: HeadToHead = False,
    times: Times = False,
    show_seed: ShowSeed = False,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: Annotated[
        bool | None,
        Option(
            "--sandbox/--no-sandbox",
            help="For every bot. Default: only the entries of a roster or a glob are sandboxed.",
        ),
    ] = None,
    workers: options.Workers = None,
    pin: Annotated[
        bool, Option("--pin", help="Keep each worker and its bots on one core. Not on macOS.")
    ] = False,
    cluster: options.Cluster = None,
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Play the games that the results file lacks, then print the leaderboard.

    Flags override the file. To resume, or to add deals or bots, run it again with the same --out.

    \b
    Examples:
      raceway tournament --bot ./mybot --bot greedy --bot expert --deals 500
      raceway tournament cup.yaml --out cup.db
      raceway tournament season.yaml --out season --replay-changed
    """
    home = Home(home_dir, weights)
    target = leaderboard_target(save, show_seed, file, out)
    plan = read_plan(
        file,
        home,
        options.flag("--rules", rules),
        options.flag("--board", board),
        options.overrides(changes),
        bots or (),
        None if broken_bots is None else broken_bots == "exclude",
        out,
    )
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit, plan.limits)
    plan = plan.overridden(
        players=players,
        deals=deals,
        schedule=schedule,
        seed=seed,
        limits=limits,
        sandbox=sandbox,
    )
    fixed = None if anchor is None else Anchor.parse(anchor)
    _check_rating_flags(plan, out, fixed, weights if adjust_luck else None)
    with StderrProgress() as progress:
        run_options = RunOptions(home, out, workers, cluster, redo or (), redo_changed, pin)
        path = run_tournament(plan, run_options, progress)
    if plan.races and not reveal and all(race.secret for race in plan.races):
        note(f"Every race is secret; `raceway leaderboard {path} --reveal` rates them.")
        return
    standings = rate_files([path], home, workers, adjust_luck, fixed, reveal=reveal)
    with target.printing():
        print_standings(standings, format, head_to_head, times, show_seed)


def _check_rating_flags(
    plan: Plan, out: Path | None, anchor: Anchor | None, weights: Path | None
) -> None:
    """Refuse before the games what the leaderboard would refuse after them."""
    if anchor:
        earlier = read_earlier(out)
        people = earlier.people | plan.people
        rated = {bot.name for bot in plan.bots} | (earlier.rated - plan.withdrawn)
        anchor.index_in(sorted(people[bot].name if bot in people else bot for bot in rated))
    if weights:
        for race in map(plan.of_race, plan.races) if plan.races else [plan]:
            read_weights(weights, race.setup, race.players)
