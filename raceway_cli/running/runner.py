"""Playing what a results file lacks."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from os import urandom
from pathlib import Path

from msgspec import structs

from raceway_cli.bots.home import Home
from raceway_cli.reporter import alert, end_progress, note, show_progress
from raceway_cli.results.deals import seatings
from raceway_cli.results.entrants import Entrants
from raceway_cli.results.season import write_season
from raceway_cli.results.store import Store, open_store
from raceway_cli.running import resuming
from raceway_cli.running.dispatch import Run
from raceway_cli.running.entering import Ready, RunOptions, get_ready
from raceway_cli.running.knockout import play_knockout
from raceway_cli.running.plan import Plan
from raceway_cli.running.resuming import Resumption
from raceway_cli.running.schedule import Schedule
from raceway_cli.running.seasons import bots_in, open_season, races_of
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted

_MANY_GAMES = 1_000_000


def run_tournament(plan: Plan, run_options: RunOptions) -> Path:
    """Play the games that the results file or the season's folder lacks, and return its path."""
    if plan.races:
        return _run_season(plan, run_options)
    with open_run(plan, run_options) as run:
        if plan.schedule == "knockout":
            play_knockout(run)
        else:
            _play(run)
        return run.store.path


def _play(run: Run) -> None:
    total, stored = run.schedule.games, run.schedule.count_stored()
    _announce(run.schedule, len(run.plan.bots), stored)
    show_progress(stored, total)
    for played in run.play(growth=4):
        show_progress(stored + played, total)
    end_progress()


def _run_season(plan: Plan, run_options: RunOptions) -> Path:
    """Check every race before anything is written, and begin them all before any is played."""
    if not plan.left_out:
        plan.check()
    folder = run_options.out or _new_results(run_options.home).with_suffix("")
    with open_season(folder, plan) as season, ExitStack() as stack:
        races, files = [], races_of(structs.replace(plan, seed=season.seed), folder)
        entered = bots_in(file for _, file in files)
        for ready in stack.enter_context(get_ready(files, run_options)):
            with open_store(ready.out) as store:
                races.append((ready, _check(ready, store, entered)))
        write_season(folder, season)
        for ready, resumption in races:
            with open_store(ready.out) as store:
                resumption.write(store)
        for ready, resumption in races:
            note(f"Race {ready.plan.race}{' (secret)' if ready.plan.secret else ''}")
            with (
                open_store(ready.out) as store,
                _running(ready, resumption, store) as run,
            ):
                _play(run)
            ready.executor.close()
    return folder


def draw_seed(plan: Plan, out: Path) -> None:
    """Begin results that hold only their seed, for the tournament to be played into later."""
    if plan.races:
        with open_season(out, plan) as season:
            write_season(out, season)
        return
    with open_store(out) as store:
        resuming.check(store, structs.replace(plan, deals=0), {}).write(store)


def _announce(schedule: Schedule, bots: int, stored: int) -> None:
    note(
        f"Playing {counted(schedule.games, 'game')} among {counted(bots, 'bot')}"
        + (f"; {stored:,} are already stored." if stored else ".")
    )
    if schedule.games > _MANY_GAMES and schedule.size > 10 * bots * schedule.deals:
        sample = bots // schedule.players * schedule.deals * len(seatings(schedule.players))
        alert(f"That is a great many: `--schedule sample` and a new --out make {sample:,}.")


@contextmanager
def open_run(plan: Plan, run_options: RunOptions, luck: bool = False) -> Iterator[Run]:
    """Get the bots ready, then take the results file. Nothing is written if it is refused."""
    out = run_options.out or _new_results(run_options.home)
    with get_ready([(plan, out)], run_options, luck) as (ready,), open_store(out) as store:
        resumption = _check(ready, store)
        resumption.write(store)
        with _running(ready, resumption, store) as run:
            yield run


def _check(ready: Ready, store: Store, season: Sequence[Entrants] = ()) -> Resumption:
    options = ready.options
    return resuming.check(
        store, ready.plan, ready.versions, options.redo, options.redo_changed, season
    )


@contextmanager
def _running(ready: Ready, resumption: Resumption, store: Store) -> Iterator[Run]:
    """The run of a tournament that has begun. After Ctrl-C, the user is told how to go on."""
    resumption.tell()
    note(f"Results: {ready.out}", once=True)
    try:
        yield Run(ready.plan, store, ready.executor, ready.watches, ready.options.home)
    except KeyboardInterrupt:
        end_progress()
        without = ", and without --replay-bot" if ready.options.redo else ""
        same = ready.out if ready.plan.race is None else ready.out.parent
        note(
            f"To play the rest, run the same command with {join_command(['--out', same])}{without}"
        )
        raise


def _new_results(home: Home) -> Path:
    return home.results / f"{datetime.now():%Y-%m-%d-%H%M%S}-{urandom(2).hex()}.db"
