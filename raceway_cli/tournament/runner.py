"""Playing what a results file lacks."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from os import urandom
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.games.events import counted
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import content
from raceway_cli.players.sandbox import GUESSABLE_SEED
from raceway_cli.tournament import resume
from raceway_cli.tournament.blocks import Job
from raceway_cli.tournament.crew import Crew, usable_cores
from raceway_cli.tournament.plan import Plan
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.run import Run
from raceway_cli.tournament.schedule import Schedule, seatings
from raceway_cli.tournament.store import open_store

_ABSURD = 1_000_000


class Venue(Struct, frozen=True):
    """Where a tournament is played and kept. None of it changes a game."""

    home: Home
    out: Path | None = None
    workers: int | None = None
    cluster: str | None = None
    redo: Collection[str] = ()
    """Bots whose stored games are dropped and played again."""


def run_tournament(plan: Plan, venue: Venue, progress: Progress) -> Path:
    """Play the games that the results file lacks, and return its path."""
    with open_run(plan, venue, progress) as run:
        total, done = run.schedule.games, run.store.count(run.schedule)
        _announce(run.schedule, len(run.plan.bots), done, progress)
        progress.update(done, total)
        for games in run.play(growth=4):
            done += games
            progress.update(done, total)
        progress.finish()
        return run.store.path


def _announce(schedule: Schedule, bots: int, stored: int, progress: Progress) -> None:
    progress.say(
        f"{counted(schedule.games, 'game')}: {schedule.name} of {counted(bots, 'bot')} at "
        f"{counted(schedule.players, 'seat')}, {counted(schedule.size, 'deal')} in "
        f"{counted(len(seatings(schedule.players)), 'seating')}"
        + (f"; {stored:,} are already stored." if stored else ".")
    )
    if schedule.games > _ABSURD and schedule.size > 10 * bots * schedule.deals:
        sample = bots // schedule.players * schedule.deals * len(seatings(schedule.players))
        progress.say(f"That is a great many: `--schedule sample` and a new --out make {sample:,}.")


@contextmanager
def open_run(plan: Plan, venue: Venue, progress: Progress, luck: bool = False) -> Iterator[Run]:
    """Get the bots ready, then take the results file. Nothing is written for a broken bot."""
    if not plan.left_out:
        plan.check()
    if plan.sandbox and plan.seed is not None:
        progress.say(GUESSABLE_SEED)
    for warning in plan.warnings:
        progress.say(f"Warning: {warning}")
    out = venue.out or _new_results(venue.home)
    private = [str(path.resolve()) for path in (out, plan.file, venue.home.path) if path]
    private += [f"{out.resolve()}-{ending}" for ending in ("wal", "shm", "journal")]
    job = Job(plan.setup.as_files(), plan.players, plan.limits, luck)
    with closing(_hire(job, plan, venue, progress)) as crew:
        plan = _without_broken(plan, crew.enter(plan.bots, private), progress)
        contents = {bot.name: content(bot, private) for bot in plan.bots}
        with open_store(out) as store:
            resume.begin(store, plan, contents, venue.redo)
            progress.say(f"Results: {out}")
            if plan.seed is None:
                progress.say(f"Seed: {store.header.seed}")
            try:
                yield Run(plan, store, crew, venue.home, progress)
            except KeyboardInterrupt:
                progress.finish()
                without = ", and without --replay-bot" if venue.redo else ""
                progress.say(f"To play the rest, run the same command with --out {out}{without}")
                raise


def _new_results(home: Home) -> Path:
    return home.results / f"{datetime.now():%Y-%m-%d-%H%M%S}-{urandom(2).hex()}.db"


def _hire(job: Job, plan: Plan, venue: Venue, progress: Progress) -> Crew:
    if venue.cluster is None:
        from raceway_cli.tournament.workers import LocalCrew

        return LocalCrew(job, venue.home, venue.workers or usable_cores(), plan.sandbox)
    try:
        from raceway_cli.tournament.cluster import ClusterCrew
    except ImportError:
        raise MachineError(
            "--cluster needs Dask; in a clone of raceway, run: pip install '.[cluster]'"
        ) from None
    return ClusterCrew(job, venue.cluster, plan.sandbox, progress.say)


def _without_broken(plan: Plan, broken: dict[str, BrokenBot], progress: Progress) -> Plan:
    if broken and not plan.exclude_broken:
        raise BrokenBot("\n".join(f"the bot {n} cannot play: {why}" for n, why in broken.items()))
    for name, why in (plan.left_out | broken).items():
        progress.say(f"Leaving out {name}: {why}")
    plan = structs.replace(plan, bots=[bot for bot in plan.bots if bot.name not in broken])
    try:
        plan.check()
    except BadInput as error:
        raise (BrokenBot if len(plan.bots) < plan.players else BadInput)(str(error)) from None
    return plan
