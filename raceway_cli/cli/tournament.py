from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from raceway_cli.analysis.learning.weights import read_weights
from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import OutputOptions, RatingOptions
from raceway_cli.cli.options import LIMITS
from raceway_cli.cli.output import suggest_next
from raceway_cli.cli.parsing import number, option
from raceway_cli.planning.naming import check_rating
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.reporter import note
from raceway_cli.results.deals import ScheduleName
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.plan import MAX_DEALS
from raceway_cli.running.runner import run_tournament
from raceway_cli.system.shell import join_command


def tournament(
    *,
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A tournament file.")] = None,
    bots: Annotated[list[str] | None, option("--bot BOT", "A bot, or a glob. Repeat it.")] = None,
    deals: Annotated[
        int | None,
        number(
            "--deals N",
            "Sets of dice for each pair or table, which swaps seats on each. Default: 100.",
            0,
            MAX_DEALS,
        ),
    ] = None,
    out: options.Out = None,
    seed: options.Seed = None,
    schedule: Annotated[ScheduleName | None, option("--schedule", "Who plays whom.")] = None,
    redo: options.ReplayBot = None,
    redo_changed: Annotated[
        bool,
        option("--replay-changed", "Play changed bots anew, on fresh dice. With a roster, always."),
    ] = False,
    home: options.HomeOption,
    rules: options.TableOptions,
    output: OutputOptions,
    rating: RatingOptions,
    weights: options.Weights = None,
    limit_options: options.LimitOptions,
    sandbox: Annotated[
        bool | None,
        option(
            "--sandbox/--no-sandbox",
            "For every bot. Default: only the entries of a roster or a glob are sandboxed.",
            LIMITS,
        ),
    ] = None,
    broken_bots: Annotated[
        Literal["stop", "exclude"] | None,
        option(
            "--broken-bots",
            "If a bot cannot be built or started. Default: stop; with a roster, exclude.",
            LIMITS,
        ),
    ] = None,
    where: options.WorkerOptions,
) -> None:
    """Play the games that the results file lacks, then print the leaderboard.

    Flags override the file. To resume, or to add deals or bots, run it again with the same --out.

    \b
    Examples:
      raceway tournament --bot ./mybot --bot greedy --bot expert --deals 500
      raceway tournament cup.yaml --out cup.db
      raceway tournament season.yaml --out season
      raceway tournament --bot "entries/*" --schedule knockout --deals 5 --out final.db
    """
    target = output.target(file, out)
    exclude_broken = None if broken_bots is None else broken_bots == "exclude"
    plan = read_plan(file, home, *rules.nodes(), bots or (), exclude_broken, out)
    plan = plan.overridden(
        players=rules.players,
        deals=deals,
        schedule=schedule,
        seed=seed,
        limits=limit_options.resolved(plan.limits),
        sandbox=sandbox,
    )
    # What the leaderboard would refuse after the games is refused before them.
    check_rating(plan, out, rating.anchor)
    if weights and (plan.rating.adjust_luck if rating.adjust_luck is None else rating.adjust_luck):
        for race in map(plan.of_race, plan.races) if plan.races else [plan]:
            read_weights(weights, race.setup, race.players)
    run_options = RunOptions(home, out, redo=redo or (), redo_changed=redo_changed, **asdict(where))
    path = run_tournament(plan, run_options)
    if plan.races and not rating.reveal and all(race.secret for race in plan.races):
        command = join_command(["raceway", "leaderboard", path, "--reveal"])
        note(f"Every race is secret; `{command}` rates them.")
    else:
        output.print(rating.standings([path], weights), target)
        if output.format == "table" and not output.save and not weights:
            site = Path(f"{out.stem}-site" if out else "site")
            suggest_next(
                "browse the standings and games", "site", path, "--out", site, *rating.flags
            )
