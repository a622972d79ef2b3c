from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from raceway_cli.bots.finding import find_bot
from raceway_cli.cli import options
from raceway_cli.cli.next_steps import suggest_review
from raceway_cli.cli.output import print_result
from raceway_cli.cli.parsing import number, option
from raceway_cli.experiments.compare import Comparison, Interrupted
from raceway_cli.experiments.compare import compare as run_comparison
from raceway_cli.ratings.lead import PRECISIONS
from raceway_cli.ratings.sequential import Hypotheses
from raceway_cli.reporter import note
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.plan import MAX_DEALS, Plan
from raceway_cli.system.shell import join_command
from raceway_cli.views.verdicts import comparison_text

_EXIT_CODES = {"stronger": 0, "not-stronger": 3, "undecided": 4}
_of_the_test = partial(number, heading=options.RATING, kind=float)


def compare(
    *,
    candidate: Annotated[str, Argument(metavar="CANDIDATE", help="The bot to judge.")],
    baseline: Annotated[str, Argument(metavar="BASELINE", help="It fills the other seats.")],
    against: Annotated[
        list[str] | None, option("--against BOT", "Both play this bot instead. Repeatable.")
    ] = None,
    precision: Annotated[
        float | None,
        number(
            "--precision ELO", "Play until the lead is known to ± ELO.", *PRECISIONS, kind=float
        ),
    ] = None,
    max_deals: Annotated[
        int, number("--max-deals N", "Give up after these.", 0, MAX_DEALS)
    ] = 100_000,
    max_faults: Annotated[
        int, number("--max-faults N", "Forfeits to allow each bot, as losses.", 0)
    ] = 0,
    seed: options.Seed = None,
    out: options.Out = None,
    redo: options.ReplayBot = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    elo0: Annotated[float, _of_the_test("--elo0 ELO", "A lead that is no gain.")] = 0,
    elo1: Annotated[float, _of_the_test("--elo1 ELO", "A lead that is a gain.")] = 10,
    alpha: Annotated[float, _of_the_test("--alpha P", "The risk of a false 'stronger'.")] = 0.05,
    beta: Annotated[float, _of_the_test("--beta P", "The risk of a false 'not stronger'.")] = 0.05,
    raw: options.Raw = False,
    weights: options.Weights = None,
    as_json: options.Json = False,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
    where: options.WorkerOptions,
) -> None:
    """Play until it is clear whether CANDIDATE is stronger than BASELINE.

    Exits with 0 if it is, 3 if it is not stronger by --elo1, and 4 if --max-deals or --precision
    came first. It exits with 1, and no verdict, as soon as any bot has forfeited a game. Ctrl-C
    prints the estimate so far.

    \b
    Examples:
      raceway compare ./mybot mybot@1
      raceway compare ./mybot greedy --precision 15
      raceway compare expert greedy --rules rolling-raceway --players 4
      raceway compare ./mybot mybot@1 --against greedy --against expert
    """
    hypotheses = Hypotheses(elo0, elo1, alpha, beta)
    bots = [find_bot(candidate, home), find_bot(baseline, home)]
    setup = rules.setup(bots)
    plan = Plan(
        setup,
        bots,
        players=rules.seats(setup),
        deals=max_deals,
        seed=seed,
        limits=limit_options.resolved(),
        sandbox=sandbox,
    )
    try:
        result = run_comparison(
            plan,
            RunOptions(home, out, redo=redo or (), weights=weights, **asdict(where)),
            hypotheses,
            against=[find_bot(bot, home) for bot in against or ()],
            adjust_luck=not raw,
            max_faults=max_faults,
            precision=precision,
        )
    except Interrupted as stop:
        print_result(stop.so_far, as_json, partial(comparison_text, was_stopped=True))
        raise
    print_result(result, as_json, comparison_text)
    if not as_json:
        _advise(result, max_deals, weights)
    raise Exit(_EXIT_CODES[result.verdict])


def _advise(result: Comparison, max_deals: int, weights: Path | None) -> None:
    results = Path(result.results)
    if result.verdict == "undecided":
        further = "a higher --max-deals" if result.deals >= max_deals else "a lower --precision"
        out = join_command(["--out", results])
        note(f"To play on, run the same command with {out} and {further}.")
    elif result.verdict == "not-stronger" and result.luck_adjusted:
        suggest_review(results, result.candidate, weights)
