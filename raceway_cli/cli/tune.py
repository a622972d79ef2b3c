from dataclasses import asdict
from typing import Annotated

from raceway_cli.analysis.evaluators import usual_opponent
from raceway_cli.bots.finding import find_bot
from raceway_cli.cli import options
from raceway_cli.cli.output import print_result
from raceway_cli.cli.parsing import number, option
from raceway_cli.experiments.parameters import read_parameters
from raceway_cli.experiments.tune import tune as run_study
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.plan import MAX_DEALS, Plan
from raceway_cli.views.verdicts import tuning_text

MAX_TRIALS = 1000  # each is a bot in the results file, which must stay small enough to rate


def tune(
    *,
    bot: options.BotArgument,
    parameters: Annotated[
        list[str],
        option(
            "--param NAME=VALUES",
            "LOW:HIGH, LOW:HIGH:log or A,B,C. The bot gets --NAME VALUE. Repeatable.",
        ),
    ],
    against: Annotated[
        list[str] | None, option("--against BOT", "An opponent. Repeatable. Default: greedy.")
    ] = None,
    trials: Annotated[int, number("--trials N", "Sets of values to try.", 1, MAX_TRIALS)] = 40,
    deals: Annotated[int, number("--deals N", "Deals for each trial.", 1, MAX_DEALS)] = 200,
    final_deals: Annotated[
        int | None,
        number(
            "--final-deals N",
            "Fresh deals to measure the winner on. Default: 5 times --deals.",
            2,
            MAX_DEALS,
        ),
    ] = None,
    seed: options.Seed = None,
    out: options.Out = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    raw: options.Raw = False,
    weights: options.Weights = None,
    as_json: options.Json = False,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
    where: options.WorkerOptions,
) -> None:
    """Search for the values of BOT's arguments with which it wins most.

    A range of two whole numbers gives whole numbers: for fractions, write 0.0:1.0. The same --out
    resumes a study, or extends it with more --trials.

    \b
    Examples:
      raceway tune ./mybot --param caution=0.0:1.0 --against greedy
      raceway tune ./mybot --param depth=1:3 --param style=bold,safe --out study.db
    """
    searched, tuned = read_parameters(parameters), find_bot(bot, home)
    setup = rules.setup([tuned])
    plan = Plan(
        setup,
        [tuned, *(find_bot(text, home) for text in against or [usual_opponent(setup)])],
        players=rules.seats(setup),
        deals=deals,
        seed=seed,
        limits=limit_options.resolved(),
        sandbox=sandbox,
    )
    result = run_study(
        plan,
        RunOptions(home, out, weights=weights, **asdict(where)),
        searched,
        trials=trials,
        final_deals=final_deals or 5 * deals,
        adjust_luck=not raw,
    )
    print_result(result, as_json, tuning_text)
