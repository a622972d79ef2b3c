from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import AdjustLuck, FormatOption, HeadToHead, ShowSeed, Times
from raceway_cli.league.home import Home
from raceway_cli.tournament.merging import read_standings
from raceway_cli.tournament.plan import MAX_DEALS, read_plan
from raceway_cli.tournament.runner import Venue, run_tournament
from raceway_cli.tournament.schedule import ScheduleName
from raceway_cli.views.leaderboard import render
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
    broken_bots: Annotated[
        Literal["stop", "exclude"] | None,
        Option("--broken-bots", help="If a bot cannot be built or started. Default: stop."),
    ] = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    seed: options.Seed = None,
    format: FormatOption = "table",
    adjust_luck: AdjustLuck = False,
    head_to_head: HeadToHead = False,
    times: Times = False,
    show_seed: ShowSeed = False,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Play the games that the results file lacks, then print the leaderboard.

    Flags override the file. To resume, or to add deals or bots, run it again with the same --out.

    \b
    Examples:
      raceway tournament --bot ./mybot --bot greedy --bot expert --deals 500
      raceway tournament cup.yaml --sandbox --out cup.db
    """
    home = Home(home_dir)
    plan = read_plan(
        file,
        home,
        options.flag("--rules", rules),
        options.flag("--board", board),
        options.overrides(changes),
        bots or (),
        None if broken_bots is None else broken_bots == "exclude",
    )
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit, plan.limits)
    plan = plan.overridden(
        players=players,
        deals=deals,
        schedule=schedule,
        seed=seed,
        limits=limits,
        sandbox=sandbox or None,
    )
    with StderrProgress() as progress:
        path = run_tournament(plan, Venue(home, out, workers, cluster, redo or ()), progress)
        standings = read_standings([path], home, adjust_luck, workers, progress)
    print(render(standings, format, head_to_head, times, show_seed))
