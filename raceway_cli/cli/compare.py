from typing import Annotated

from typer import Argument, Exit, Option

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.ratings.sequential import Hypotheses
from raceway_cli.tournament.comparing.compare import compare as run_comparison
from raceway_cli.tournament.planning.file import MAX_DEALS
from raceway_cli.tournament.planning.plan import Plan
from raceway_cli.tournament.runner import RunOptions
from raceway_cli.views.comparison import comparison_text
from raceway_cli.views.progress import StderrProgress

_EXIT_CODES = {"stronger": 0, "not-stronger": 3, "undecided": 4}


def compare(
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help="The bot to judge.")],
    baseline: Annotated[str, Argument(metavar="BASELINE", help="It fills the other seats.")],
    players: options.Players = None,
    elo0: Annotated[float, Option("--elo0", metavar="ELO", help="A lead that is no gain.")] = 0,
    elo1: Annotated[float, Option("--elo1", metavar="ELO", help="A lead that is a gain.")] = 10,
    alpha: Annotated[
        float, Option("--alpha", metavar="P", help="The risk of a false 'stronger'.")
    ] = 0.05,
    beta: Annotated[
        float, Option("--beta", metavar="P", help="The risk of a false 'not stronger'.")
    ] = 0.05,
    against: Annotated[
        list[str] | None,
        Option("--against", metavar="BOT", help="Both play this bot instead. Repeatable."),
    ] = None,
    max_faults: Annotated[
        int,
        Option("--max-faults", metavar="N", min=0, help="Forfeits to allow each bot, as losses."),
    ] = 0,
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
    pin: Annotated[
        bool, Option("--pin", help="Keep each worker and its bots on one core. Not on macOS.")
    ] = False,
    cluster: options.Cluster = None,
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Play until it is clear whether CANDIDATE is stronger than BASELINE.

    Exits with 0 if it is, 3 if it is not stronger by --elo1, and 4 if --max-deals did not settle
    it. It exits with 1, and no verdict, as soon as any bot has forfeited a game.

    \b
    Examples:
      raceway compare ./mybot mybot@1
      raceway compare expert greedy --rules rolling-raceway --players 4
      raceway compare ./mybot mybot@1 --against greedy --against expert
    """
    hypotheses = Hypotheses(elo0, elo1, alpha, beta)
    setup, home = options.setup_from(rules, board, changes), Home(home_dir, weights)
    plan = Plan(
        setup,
        [find_bot(candidate, home), find_bot(baseline, home)],
        players=players or setup.usual_players,
        deals=max_deals,
        seed=seed,
        limits=options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit),
        sandbox=sandbox,
    )
    run_options = RunOptions(home, out, workers, cluster, redo or (), pin=pin)
    with StderrProgress() as progress:
        result = run_comparison(
            plan,
            run_options,
            hypotheses,
            progress,
            against=[find_bot(bot, home) for bot in against or ()],
            adjust_luck=not raw,
            max_faults=max_faults,
        )
    if as_json:
        print_json(result)
    else:
        print(comparison_text(result))
    raise Exit(_EXIT_CODES[result.verdict])
