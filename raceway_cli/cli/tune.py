from typing import Annotated

from typer import Option

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.players.builtin import usual_opponent
from raceway_cli.tournament.comparing.parameters import read_parameters
from raceway_cli.tournament.comparing.tune import tune as run_study
from raceway_cli.tournament.planning.file import MAX_DEALS
from raceway_cli.tournament.planning.plan import Plan
from raceway_cli.tournament.runner import RunOptions
from raceway_cli.views.progress import StderrProgress
from raceway_cli.views.tuning import tuning_text

MAX_TRIALS = 1000  # each is a bot in the results file, which must stay small enough to rate


def tune(
    bot: options.BotArgument,
    parameters: Annotated[
        list[str],
        Option(
            "--param",
            metavar="NAME=VALUES",
            help="LOW:HIGH, LOW:HIGH:log or A,B,C. The bot gets --NAME VALUE. Repeatable.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        Option("--against", metavar="BOT", help="An opponent. Repeatable. Default: greedy."),
    ] = None,
    trials: Annotated[
        int, Option("--trials", metavar="N", min=1, max=MAX_TRIALS, help="Sets of values to try.")
    ] = 40,
    deals: Annotated[
        int, Option("--deals", metavar="N", min=1, max=MAX_DEALS, help="Deals for each trial.")
    ] = 200,
    final_deals: Annotated[
        int | None,
        Option(
            "--final-deals",
            metavar="N",
            min=2,
            max=MAX_DEALS,
            help="Fresh deals to measure the winner on. Default: 5 times --deals.",
        ),
    ] = None,
    players: options.Players = None,
    raw: Annotated[bool, Option("--raw", help="Leave the luck of the dice in.")] = False,
    out: options.Out = None,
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
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Search for the values of BOT's arguments with which it wins most.

    A range of two whole numbers gives whole numbers: for fractions, write 0.0:1.0. The same --out
    resumes a study, or extends it with more --trials.

    \b
    Examples:
      raceway tune ./mybot --param caution=0.0:1.0 --against greedy
      raceway tune ./mybot --param depth=1:3 --param style=bold,safe --out study.db
    """
    searched = read_parameters(parameters)
    setup, home = options.setup_from(rules, board, changes), Home(home_dir, weights)
    plan = Plan(
        setup,
        [find_bot(text, home) for text in (bot, *(against or [usual_opponent(setup)]))],
        players=players or setup.usual_players,
        deals=deals,
        seed=seed,
        limits=options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit),
        sandbox=sandbox,
    )
    with StderrProgress() as progress:
        result = run_study(
            plan,
            RunOptions(home, out, workers, cluster),
            searched,
            progress,
            trials=trials,
            final_deals=final_deals or 5 * deals,
            adjust_luck=not raw,
        )
    if as_json:
        print_json(result)
    else:
        print(tuning_text(result))
