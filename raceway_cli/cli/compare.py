from typing import Annotated

from typer import Argument, Exit, Option

from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.league.finding import find_bot
from raceway_cli.league.home import Home
from raceway_cli.tournament.compare import compare as run_comparison
from raceway_cli.tournament.plan import MAX_DEALS, Plan
from raceway_cli.tournament.runner import Venue
from raceway_cli.views.comparison import comparison_text
from raceway_cli.views.progress import StderrProgress

_EXIT_CODES = {"stronger": 0, "not-stronger": 3, "undecided": 4}


def compare(
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help="The bot to judge.")],
    baseline: Annotated[str, Argument(metavar="BASELINE", help="It fills the other seats.")],
    players: options.Players = None,
    elo0: Annotated[float, Option("--elo0", metavar="ELO", help="A lead that is no gain.")] = 0,
    elo1: Annotated[float, Option("--elo1", metavar="ELO", help="A lead that is a gain.")] = 10,
    max_deals: Annotated[
        int, Option("--max-deals", metavar="N", min=0, max=MAX_DEALS, help="Give up after these.")
    ] = 100_000,
    raw: Annotated[bool, Option("--raw", help="Leave the luck of the dice in.")] = False,
    out: options.Out = None,
    redo: options.ReplayBot = None,
    as_json: options.Json = False,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    seed: options.Seed = None,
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
    """Play until it is clear whether CANDIDATE is stronger than BASELINE.

    Exits with 0 if it is, 3 if it is not, and 4 if --max-deals did not settle it.

    \b
    Examples:
      raceway compare ./mybot mybot@1
      raceway compare expert greedy --rules rolling-raceway --players 4
    """
    setup, home = options.setup_from(rules, board, changes), Home(home_dir)
    plan = Plan(
        setup,
        [find_bot(candidate, home), find_bot(baseline, home)],
        players=players or setup.usual_players,
        deals=max_deals,
        seed=seed,
        limits=options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit),
        sandbox=sandbox,
    )
    venue = Venue(home, out, workers, cluster, redo or ())
    with StderrProgress() as progress:
        result = run_comparison(plan, venue, elo0, elo1, not raw, progress)
    if as_json:
        print_json(result)
    else:
        print(comparison_text(result))
    raise Exit(_EXIT_CODES[result.verdict])
