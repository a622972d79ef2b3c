"""`raceway ladder`."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Argument

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import bot_at
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import name_from
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.bots.submit import submit
from raceway_cli.cli import options
from raceway_cli.cli.next_steps import suggest_review
from raceway_cli.cli.options import OUTPUT
from raceway_cli.cli.parsing import Subcommands, number, option
from raceway_cli.cli.saving import Target
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.ratings.lead import PRECISIONS
from raceway_cli.reporter import alert, note
from raceway_cli.reports.ladder import owner_of, read_ladder
from raceway_cli.results.reader import is_database, open_if_begun, open_results
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.measuring import with_luck
from raceway_cli.running.plan import MAX_DEALS, Plan
from raceway_cli.system.outputs import LEADERBOARD
from raceway_cli.system.sandbox import require_sandbox
from raceway_cli.text import abridged, quoted
from raceway_cli.views.checks import check_text, submission_text
from raceway_cli.views.ladder import render_ladder
from raceway_cli.views.tables import Format

_MAX_NOTE = 200
_Format = Annotated[Format, option("--format", "Of the ladder.", OUTPUT, case_sensitive=False)]


def add(
    *,
    path: Annotated[
        Path, Argument(metavar="BOT", help="A folder, file or archive; or a submitted version.")
    ],
    remark: Annotated[str | None, option("--note TEXT", "What is new in this version.")] = None,
    precision: Annotated[
        float,
        number("--precision ELO", "Play until it is known to ± ELO.", *PRECISIONS, kind=float),
    ] = 5,
    max_deals: Annotated[
        int, number("--max-deals N", "Give up after these.", 2, MAX_DEALS)
    ] = 100_000,
    name: Annotated[str | None, option("--name NAME", "As for `raceway submit`.")] = None,
    seed: options.Seed = None,
    out: Annotated[
        Path | None, option("--out RESULTS", "The ladder. Default: in the home.")
    ] = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    weights: options.Weights = None,
    format: _Format = "table",
    save: options.Save = None,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
    where: options.WorkerOptions,
) -> None:
    """Submit a version, and rate it.

    It plays until its rating is known, and then the ladder is printed. A bot has one ladder for
    each set of rules. The same command goes on after Ctrl-C, or to a finer --precision.

    \b
    Examples:
      raceway ladder add ./mybot --note "spend attacks early"
      raceway ladder add mybot@1 --rules monza-pro --precision 10
    """
    from raceway_cli.experiments.ladder import add_to_ladder, check_ladder  # which loads numpy

    target, store = Target(save, LEADERBOARD, out), SubmissionStore(home)
    if len(remark or "") > _MAX_NOTE:
        raise BadInput(f"--note: it is over the limit of {_MAX_NOTE} characters")
    if sandbox:
        require_sandbox()
    submitted = None if os.path.lexists(path) else store.find(str(path))
    if submitted and name:
        raise BadInput(f"--name is for a bot that is yet to be submitted, and {path} has been")
    bot = submitted or bot_at(path, home)
    setup = rules.setup([bot])
    players = rules.seats(setup)
    setup.check_players(players)
    folder = home.ladders / store.folder_name(name_from(name or owner_of(bot)))
    out = out or folder / f"{name_from(setup.game)}-{setup.digest[:8]}-{players}.db"
    plan = Plan(setup, [], players=players, deals=max_deals, seed=seed, sandbox=sandbox)
    with open_if_begun(out) as results:
        usual = results.header.limits.live() if results else None
        plan = structs.replace(plan, limits=limit_options.resolved(usual))
        if results:  # before a version is submitted for it
            check_ladder(results, name or owner_of(bot), plan)
        stored = results.entrants.current if results else {}
    version = store.find(bot.source if submitted else _submit(path, name, home, plan))
    assert version
    remark = remark and " ".join(remark.split())
    before = stored[version.name].bot.note if version.name in stored else None
    if before and remark and remark != before and not submitted:
        note(f"Its note stays; `raceway ladder add {version.source} --note TEXT` replaces that.")
        remark = None
    plan = structs.replace(plan, bots=[structs.replace(version, note=remark)])
    result = add_to_ladder(plan, RunOptions(home, out, weights=weights, **asdict(where)), precision)
    with target.printing():
        print(render_ladder(result, format))
    if format == "table" and not save and result.luck_adjusted:
        suggest_review(out, version.source, weights)


def _submit(path: Path, name: str | None, home: Home, plan: Plan) -> str:
    """Submit a bot, checked in the ladder's game alone, and return its version's name."""
    setups = [(plan.setup.game, plan.setup, plan.players)]
    result = submit(path, name, home, lambda bot: setups, plan.limits, bool(plan.sandbox))
    if result.version is None:
        alert(check_text(result.name, result.report))
        raise BrokenBot(f"{result.name} was not submitted, and the ladder stays as it was")
    note(submission_text(result.name, result.version.number, result.is_new, result.report))
    return f"{result.name}@{result.version.number}"


def show(
    *,
    which: Annotated[
        str | None,
        Argument(metavar="[BOT]", help="Or a ladder's file. Default: the one last added to."),
    ] = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    weights: options.Weights = None,
    format: _Format = "table",
    save: options.Save = None,
) -> None:
    """Print a ladder. The word `show` may be left out.

    \b
    Examples:
      raceway ladder
      raceway ladder show mybot --format html --save ladder.html
    """
    is_file = which and os.path.isfile(which) and is_database(Path(which))
    path = Path(str(which)) if is_file else _latest(which, home, rules)
    target = Target(save, LEADERBOARD, path)
    with open_results(path) as results:
        judges = Evaluators.judging(results.setup, results.header.players, home.cache, weights)
        has_luck = judges.any_best() is not None
        ladder = read_ladder(
            with_luck(results, home, weights, None) if has_luck else results, has_luck
        )
    with target.printing():
        print(render_ladder(ladder, format))


def _latest(which: str | None, home: Home, rules: options.TableOptions) -> Path:
    """Of the home's ladders that fit, the one that was last added to."""
    bot = _bot_called(which, home) if which else None
    folder = SubmissionStore(home).folder_name(owner_of(bot)) if bot else "*"
    bots = [bot] if bot and bot.rules else []
    digest = rules.setup(bots).digest[:8] if rules.are_given or bots else "*"
    paths = list(home.ladders.glob(f"{folder}/[!.]*-{digest}-{rules.players or '*'}.db"))
    if not paths:
        raise BadInput(f"{home.path} has no such ladder; `raceway ladder add ./BOT` begins one")
    *others, latest = sorted(paths, key=_last_added)
    if others:
        note(
            f"There are also {abridged(list(map(str, others)))}; name one, its bot or its --rules."
        )
    return latest


def _last_added(path: Path) -> tuple[str, int]:
    with open_if_begun(path) as results:
        seen = [each.seen or "" for each in results.entrants.current.values()] if results else []
    return max(seen, default=""), path.stat().st_mtime_ns


def _bot_called(text: str, home: Home) -> Bot:
    if bot := SubmissionStore(home).find(text):
        return bot
    if not os.path.exists(text):
        raise BadInput(f"{quoted(text)} is no submitted bot, and no file or folder")
    return bot_at(Path(text), home)


ladder = Subcommands(
    'raceway ladder add ./mybot --note "spend attacks early"', {"add": add, "show": show}, "show"
)
