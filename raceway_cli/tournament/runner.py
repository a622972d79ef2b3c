"""Playing what a results file lacks."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from os import urandom
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.analysis.learning.weights import judging_weights, playing_weights
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.fingerprint import Fingerprint
from raceway_cli.bots.home import Home
from raceway_cli.bots.prepare import fingerprint
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.players.builtin import MASTER
from raceway_cli.results.deals import is_guessable, seatings
from raceway_cli.results.identity import LeftOut
from raceway_cli.results.season import race_file, write_season
from raceway_cli.results.store import Store, open_store
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.pinning import cores_to_pin_to
from raceway_cli.system.sandbox import GUESSABLE_SEED
from raceway_cli.text import counted, listed
from raceway_cli.tournament import resume
from raceway_cli.tournament.blocks import Job
from raceway_cli.tournament.dispatch import Run
from raceway_cli.tournament.edits import EditWatcher, refuse_edits_since
from raceway_cli.tournament.executors.base import Executor
from raceway_cli.tournament.planning.handins import identical
from raceway_cli.tournament.planning.plan import Plan
from raceway_cli.tournament.progress import Progress, WithoutRepeats
from raceway_cli.tournament.resume import Resumption
from raceway_cli.tournament.schedule import Schedule
from raceway_cli.tournament.season import open_season

_MANY_GAMES = 1_000_000


class RunOptions(Struct, frozen=True):
    """Where a tournament is played and kept. None of it changes a game."""

    home: Home
    out: Path | None = None
    workers: int | None = None
    cluster: str | None = None
    redo: Collection[str] = ()
    """Bots whose stored games are dropped and played again."""
    redo_changed: bool = False
    """Whether bots that have changed play their games again, on fresh dice."""
    pin: bool = False
    """Whether to keep each worker and its bots on one core."""


class _Ready(Struct, frozen=True):
    """A tournament whose bots are built and greeted, and of which nothing is written yet."""

    plan: Plan
    out: Path
    options: RunOptions
    executor: Executor
    contents: dict[str, Fingerprint]
    watchers: dict[str, EditWatcher]

    def check(self, store: Store) -> Resumption:
        options = self.options
        return resume.check(store, self.plan, self.contents, options.redo, options.redo_changed)


def run_tournament(plan: Plan, run_options: RunOptions, progress: Progress) -> Path:
    """Play the games that the results file or the season's folder lacks, and return its path."""
    if plan.races:
        return _run_season(plan, run_options, progress)
    with open_run(plan, run_options, progress) as run:
        _play(run, progress)
        return run.store.path


def _play(run: Run, progress: Progress) -> None:
    total, stored = run.schedule.games, run.schedule.count_stored()
    _announce(run.schedule, len(run.plan.bots), stored, progress)
    progress.update(stored, total)
    for played in run.play(growth=4):
        progress.update(stored + played, total)
    progress.finish()


def _run_season(plan: Plan, run_options: RunOptions, progress: Progress) -> Path:
    """Check every race before anything is written, and begin them all before any is played."""
    if not plan.left_out:
        plan.check()
    folder = run_options.out or _new_results(run_options.home).with_suffix("")
    progress = WithoutRepeats(progress, notes=False)
    with open_season(folder, plan, progress) as season, ExitStack() as stack:
        races = []
        for race in plan.races:
            its_plan = structs.replace(plan.of_race(race), seed=season.seed)
            out = folder / race_file(race.name)
            ready = stack.enter_context(_get_ready(its_plan, out, run_options, progress))
            with open_store(out) as store:
                races.append((ready, ready.check(store)))
        write_season(folder, season)
        for ready, resumption in races:
            with open_store(ready.out) as store:
                resumption.write(store)
        for ready, resumption in races:
            progress.note(f"Race {ready.plan.race}{' (secret)' if ready.plan.secret else ''}")
            with (
                open_store(ready.out) as store,
                _running(ready, resumption, store, progress) as run,
            ):
                _play(run, progress)
            ready.executor.close()
    return folder


def draw_seed(plan: Plan, out: Path, progress: Progress) -> None:
    """Begin results that hold only their seed, for the tournament to be played into later."""
    if plan.races:
        with open_season(out, plan, progress) as season:
            write_season(out, season)
        return
    with open_store(out) as store:
        resume.check(store, structs.replace(plan, deals=0), {}).write(store)


def _announce(schedule: Schedule, bots: int, stored: int, progress: Progress) -> None:
    progress.note(
        f"{counted(schedule.games, 'game')}: {schedule.name} of {counted(bots, 'bot')} at "
        f"{counted(schedule.players, 'seat')}, {counted(schedule.size, 'deal')} in "
        f"{counted(len(seatings(schedule.players)), 'seating')}"
        + (f"; {stored:,} are already stored." if stored else ".")
    )
    if schedule.games > _MANY_GAMES and schedule.size > 10 * bots * schedule.deals:
        sample = bots // schedule.players * schedule.deals * len(seatings(schedule.players))
        progress.say(f"That is a great many: `--schedule sample` and a new --out make {sample:,}.")


@contextmanager
def open_run(
    plan: Plan, run_options: RunOptions, progress: Progress, luck: bool = False
) -> Iterator[Run]:
    """Get the bots ready, then take the results file. Nothing is written if it is refused."""
    out = run_options.out or _new_results(run_options.home)
    with _get_ready(plan, out, run_options, progress, luck) as ready, open_store(out) as store:
        resumption = ready.check(store)
        resumption.write(store)
        with _running(ready, resumption, store, progress) as run:
            yield run


@contextmanager
def _get_ready(
    plan: Plan, out: Path, run_options: RunOptions, progress: Progress, luck: bool = False
) -> Iterator[_Ready]:
    if not plan.left_out:
        plan.check()
    if (plan.sandbox or plan.sandboxed) and plan.seed is not None and is_guessable(plan.seed):
        progress.say(GUESSABLE_SEED)
    for warning in plan.warnings:
        progress.say(f"Warning: {warning}")
    private = [str(path.resolve()) for path in (out, plan.file, run_options.home.path) if path]
    private += [f"{out.resolve()}-{ending}" for ending in ("wal", "shm", "journal")]
    if plan.race is not None:
        private.append(str(out.parent.resolve()))
    job = _job(plan, run_options.home, luck)
    with closing(make_executor(job, plan, run_options, progress)) as executor:
        before_builds = _readable_contents(_playing_in_place(plan, run_options), private)
        plan = _without_broken(plan, executor.enter(plan.bots, private), progress)
        contents = {bot.name: _content(bot, job, private) for bot in plan.bots}
        for bot in plan.bots:
            if bot.name in before_builds:
                refuse_edits_since(bot, before_builds[bot.name], contents[bot.name])
        for names in identical(plan.bots, contents):
            progress.say(f"Warning: {listed(list(map(plan.shown, names)))} are identical.")
        watchers = {
            bot.name: EditWatcher(bot, contents[bot.name], private, progress.say)
            for bot in _playing_in_place(plan, run_options)
        }
        yield _Ready(plan, out, run_options, executor, contents, watchers)


@contextmanager
def _running(
    ready: _Ready, resumption: Resumption, store: Store, progress: Progress
) -> Iterator[Run]:
    """The run of a tournament that has begun. After Ctrl-C, the user is told how to go on."""
    for note in resumption.notes:
        progress.note(note)
    for warning in resumption.warnings:
        progress.say(warning)
    progress.note(f"Results: {ready.out}")
    try:
        yield Run(ready.plan, store, ready.executor, ready.watchers, ready.options.home, progress)
    except KeyboardInterrupt:
        progress.finish()
        without = ", and without --replay-bot" if ready.options.redo else ""
        same = ready.out if ready.plan.race is None else ready.out.parent
        progress.note(f"To play the rest, run the same command with --out {same}{without}")
        raise


def _job(plan: Plan, home: Home, luck: bool) -> Job:
    setup, players = plan.setup, plan.players
    judging = judging_weights(setup, players, home.named_weights) if luck else None
    has_master = any(map(_is_master, plan.bots))
    playing = playing_weights(setup, players, home.weights) if has_master else None
    return Job(setup.as_files(), players, plan.limits, luck, judging, playing)


def _is_master(bot: Bot) -> bool:
    return (bot.kind, bot.source) == ("builtin", MASTER)


def _content(bot: Bot, job: Job, private: Collection[str]) -> Fingerprint:
    """The bot's fingerprint. New weights make `master` another bot, as new files would."""
    content = fingerprint(bot, private)
    if _is_master(bot) and job.master_weights:
        return structs.replace(content, files={"its weights": job.master_weights.hash})
    return content


def _readable_contents(bots: list[Bot], private: Collection[str]) -> dict[str, Fingerprint]:
    contents = {}
    for bot in bots:
        with suppress(BrokenBot):  # the executor will say what is wrong with it
            contents[bot.name] = fingerprint(bot, private)
    return contents


def _playing_in_place(plan: Plan, run_options: RunOptions) -> list[Bot]:
    """The bots that play from the user's own files, rather than from a copy of them."""
    if run_options.cluster is not None:
        return []
    sandboxed = plan.sandboxed
    external = [bot for bot in plan.bots if bot.kind not in ("builtin", "submitted")]
    return [bot for bot in external if bot.name not in sandboxed]


def _new_results(home: Home) -> Path:
    return home.results / f"{datetime.now():%Y-%m-%d-%H%M%S}-{urandom(2).hex()}.db"


def make_executor(job: Job, plan: Plan, run_options: RunOptions, progress: Progress) -> Executor:
    if run_options.cluster is None:
        from raceway_cli.tournament.executors.local import LocalExecutor

        if run_options.pin and not cores_to_pin_to():
            progress.say("Warning: --pin does nothing here, as this system has no way to pin.")
        workers = run_options.workers or usable_cores()
        return LocalExecutor(job, run_options.home, workers, plan.sandboxed, run_options.pin)
    if run_options.pin:
        progress.say("Warning: --pin does nothing on a cluster, whose workers are not ours to pin.")
    try:
        from raceway_cli.tournament.executors.cluster import ClusterExecutor
    except ImportError:
        raise MachineError(
            "--cluster needs Dask; in a clone of raceway, run: pip install '.[cluster]'"
        ) from None
    return ClusterExecutor(job, run_options.cluster, plan.sandboxed, progress.say)


def _without_broken(plan: Plan, broken: dict[str, BrokenBot], progress: Progress) -> Plan:
    """The plan with the broken bots left out, if it allows that. Raises BrokenBot if not."""
    if broken and not plan.exclude_broken:
        raise BrokenBot(
            "\n".join(f"the bot {plan.shown(n)} cannot play: {why}" for n, why in broken.items())
        )
    left_out = plan.left_out | {name: LeftOut.of(why.stage, why) for name, why in broken.items()}
    for name, why in left_out.items():
        progress.say(f"Leaving out {plan.shown(name)}: {why}")
    bots = [bot for bot in plan.bots if bot.name not in broken]
    plan = structs.replace(plan, bots=bots, left_out=left_out)
    try:
        plan.check()
    except BadInput as error:
        raise (BrokenBot if len(plan.bots) < plan.players else BadInput)(str(error)) from None
    return plan
