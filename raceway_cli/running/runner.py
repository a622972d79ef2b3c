"""Playing what a results file lacks."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from os import urandom
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.weights import shipped_weights, weights_in
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.fingerprint import Fingerprint
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import is_document
from raceway_cli.bots.prepare import fingerprint
from raceway_cli.bots.seating import builtin_in
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.players.builtin import MASTER
from raceway_cli.reporter import alert, end_progress, note, show_progress, warn
from raceway_cli.results.deals import is_guessable, seatings
from raceway_cli.results.entrants import LeftOut
from raceway_cli.results.season import race_file, write_season
from raceway_cli.results.store import Store, open_store
from raceway_cli.running import resuming
from raceway_cli.running.blocks import Job
from raceway_cli.running.dispatch import Run
from raceway_cli.running.edits import EditWatcher, refuse_edits_since
from raceway_cli.running.executors.base import Executor
from raceway_cli.running.plan import Plan
from raceway_cli.running.resuming import Resumption
from raceway_cli.running.schedule import Schedule
from raceway_cli.running.seasons import open_season
from raceway_cli.system.machine import cores_to_pin_to, usable_cores
from raceway_cli.system.sandbox import GUESSABLE_SEED
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted, listed

_MANY_GAMES = 1_000_000


class RunOptions(Struct, frozen=True):
    """Where a tournament is played and kept, and how it is judged. None of it changes a game."""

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
    weights: Path | None = None
    """Those that the user has named to measure luck by."""

    def evaluators(self, plan: Plan) -> Evaluators:
        """What judges the plan's games."""
        return Evaluators.judging(plan.setup, plan.players, self.home.cache, self.weights)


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
        return resuming.check(store, self.plan, self.contents, options.redo, options.redo_changed)


def run_tournament(plan: Plan, run_options: RunOptions) -> Path:
    """Play the games that the results file or the season's folder lacks, and return its path."""
    if plan.races:
        return _run_season(plan, run_options)
    with open_run(plan, run_options) as run:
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
        races = []
        for race in plan.races:
            its_plan = structs.replace(plan.of_race(race), seed=season.seed)
            out = folder / race_file(race.name)
            ready = stack.enter_context(_get_ready(its_plan, out, run_options))
            with open_store(out) as store:
                races.append((ready, ready.check(store)))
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
        f"{counted(schedule.games, 'game')}: {schedule.name} of {counted(bots, 'bot')} at "
        f"{counted(schedule.players, 'seat')}, {counted(schedule.size, 'deal')} in "
        f"{counted(len(seatings(schedule.players)), 'seating')}"
        + (f"; {stored:,} are already stored." if stored else ".")
    )
    if schedule.games > _MANY_GAMES and schedule.size > 10 * bots * schedule.deals:
        sample = bots // schedule.players * schedule.deals * len(seatings(schedule.players))
        alert(f"That is a great many: `--schedule sample` and a new --out make {sample:,}.")


@contextmanager
def open_run(plan: Plan, run_options: RunOptions, luck: bool = False) -> Iterator[Run]:
    """Get the bots ready, then take the results file. Nothing is written if it is refused."""
    out = run_options.out or _new_results(run_options.home)
    with _get_ready(plan, out, run_options, luck) as ready, open_store(out) as store:
        resumption = ready.check(store)
        resumption.write(store)
        with _running(ready, resumption, store) as run:
            yield run


@contextmanager
def _get_ready(
    plan: Plan, out: Path, run_options: RunOptions, luck: bool = False
) -> Iterator[_Ready]:
    if not plan.left_out:
        plan.check()
    if (plan.sandbox or plan.sandboxed) and plan.seed is not None and is_guessable(plan.seed):
        warn(GUESSABLE_SEED)
    private = [str(path.resolve()) for path in (out, plan.file, run_options.home.path) if path]
    private += [f"{out.resolve()}-{ending}" for ending in ("wal", "shm", "journal")]
    if plan.race is not None:
        private.append(str(out.parent.resolve()))
    job = _job(plan, run_options, luck)
    with closing(_make_executor(job, plan, run_options)) as executor:
        before_builds = _readable_contents(_playing_in_place(plan, run_options), private)
        plan = _without_broken(plan, executor.enter(plan.bots, private))
        contents = {bot.name: _content(bot, job, private) for bot in plan.bots}
        for bot in plan.bots:
            if bot.name in before_builds:
                refuse_edits_since(bot, before_builds[bot.name], contents[bot.name])
        for names in _identical(plan.bots, contents):
            warn(f"{listed(list(map(plan.shown, names)))} are identical.")
        watchers = {
            bot.name: EditWatcher(bot, contents[bot.name], private)
            for bot in _playing_in_place(plan, run_options)
        }
        yield _Ready(plan, out, run_options, executor, contents, watchers)


@contextmanager
def _running(ready: _Ready, resumption: Resumption, store: Store) -> Iterator[Run]:
    """The run of a tournament that has begun. After Ctrl-C, the user is told how to go on."""
    resumption.tell()
    note(f"Results: {ready.out}", once=True)
    try:
        yield Run(ready.plan, store, ready.executor, ready.watchers, ready.options.home)
    except KeyboardInterrupt:
        end_progress()
        without = ", and without --replay-bot" if ready.options.redo else ""
        same = ready.out if ready.plan.race is None else ready.out.parent
        note(
            f"To play the rest, run the same command with {join_command(['--out', same])}{without}"
        )
        raise


def _job(plan: Plan, run_options: RunOptions, luck: bool) -> Job:
    setup, players, home = plan.setup, plan.players, run_options.home
    judging, playing = run_options.evaluators(plan).weights if luck else None, None
    if any(map(_is_master, plan.bots)):
        builtin_in(home, MASTER, setup, players)  # which says how to train it, if it cannot play
        playing = weights_in(home.weights, setup, players) or shipped_weights(setup, players)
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


def _make_executor(job: Job, plan: Plan, run_options: RunOptions) -> Executor:
    if run_options.cluster is None:
        from raceway_cli.running.executors.local import LocalExecutor

        if run_options.pin and not cores_to_pin_to():
            warn("--pin does nothing here, as this system has no way to pin.")
        workers = run_options.workers or usable_cores()
        return LocalExecutor(job, run_options.home, workers, plan.sandboxed, run_options.pin)
    if run_options.pin:
        warn("--pin does nothing on a cluster, whose workers are not ours to pin.")
    try:
        from raceway_cli.running.executors.cluster import ClusterExecutor
    except ImportError:
        raise MachineError(
            "--cluster needs Dask; in a clone of raceway, run: pip install '.[cluster]'"
        ) from None
    return ClusterExecutor(job, run_options.cluster, plan.sandboxed)


def _without_broken(plan: Plan, broken: dict[str, BrokenBot]) -> Plan:
    """The plan with the broken bots left out, if it allows that. Raises BrokenBot if not."""
    if broken and not plan.exclude_broken:
        raise BrokenBot(
            "\n".join(f"the bot {plan.shown(n)} cannot play: {why}" for n, why in broken.items())
        )
    left_out = plan.left_out | {name: LeftOut.of(why.stage, why) for name, why in broken.items()}
    for name, why in left_out.items():
        alert(f"Leaving out {plan.shown(name)}: {why}")
    bots = [bot for bot in plan.bots if bot.name not in broken]
    plan = structs.replace(plan, bots=bots, left_out=left_out)
    try:
        plan.check()
    except BadInput as error:
        raise (BrokenBot if len(plan.bots) < plan.players else BadInput)(str(error)) from None
    return plan


def _identical(bots: Iterable[Bot], contents: Mapping[str, Fingerprint]) -> list[list[str]]:
    """The names of entries from different places that differ only in reports and files' names."""
    alike: dict[object, dict[str, str]] = defaultdict(dict)
    for bot in bots:
        content = contents[bot.name]
        hashes = sorted(digest for name, digest in content.files.items() if not is_document(name))
        words = [word for word in content.run[1:] if word.removeprefix("./") not in content.files]
        if hashes:
            alike[*hashes, *words, *sorted(content.env.items())].setdefault(bot.source, bot.name)
    return [list(names.values()) for names in alike.values() if len(names) > 1]
