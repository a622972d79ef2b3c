from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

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
    print_standings,
    rate_files,
)
from raceway_cli.cli.output import note
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.deals import ScheduleName
from raceway_cli.tournament.planning.file import MAX_DEALS
from raceway_cli.tournament.planning.plan import read_plan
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
    sandbox: options.Sandbox = False,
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
      raceway tournament cup.yaml --sandbox --out cup.db
      raceway tournament season.yaml --out season --replay-changed
    """
    home = Home(home_dir, weights)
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
        sandbox=sandbox or None,
    )
    fixed = None if anchor is None else Anchor.parse(anchor)
    if fixed and not (out and out.exists()):  # a results file may hold bots that have left
        fixed.index_in([p.name if (p := plan.people.get(b.name)) else b.name for b in plan.bots])
    with StderrProgress() as progress:
        run_options = RunOptions(home, out, workers, cluster, redo or (), redo_changed, pin)
        path = run_tournament(plan, run_options, progress)
    if plan.races and not reveal and all(race.secret for race in plan.races):
        note(f"Every race is secret; `raceway leaderboard {path} --reveal` rates them.")
        return
    standings = rate_files([path], home, workers, adjust_luck, fixed, reveal=reveal)
    print_standings(standings, format, head_to_head, times, show_seed)
