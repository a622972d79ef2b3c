"""Getting a plan's bots ready: choosing those that work, and taking their versions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.weights import Weights, shipped_weights, weights_in
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.files import is_source
from raceway_cli.bots.home import Home
from raceway_cli.bots.layout import is_document
from raceway_cli.bots.prepare import is_stored_copy
from raceway_cli.bots.seating import builtin_in
from raceway_cli.bots.version import Edited, Version, Watch, version_of
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.players.builtin import MASTER
from raceway_cli.reporter import alert, warn
from raceway_cli.results.deals import is_guessable
from raceway_cli.results.entrants import LeftOut
from raceway_cli.running.blocks import Job
from raceway_cli.running.executors.base import Executor
from raceway_cli.running.plan import Plan
from raceway_cli.system.machine import cores_to_pin_to, usable_cores
from raceway_cli.system.sandbox import GUESSABLE_SEED
from raceway_cli.text import listed


class RunOptions(Struct, frozen=True):
    """Where a tournament is played and kept, and how it is judged. None of it changes a game."""

    home: Home
    out: Path | None = None
    workers: int | None = None
    cluster: str | None = None
    redo: Collection[str] = ()
    """Bots that play all their games again, as a new version on the same dice."""
    redo_changed: bool = False
    """Whether bots that have changed play their games again, on fresh dice."""
    pin: bool = False
    """Whether to keep each worker and its bots on one core."""
    weights: Path | None = None
    """Those that the user has named to measure luck by."""

    def evaluators(self, plan: Plan) -> Evaluators:
        """What judges the plan's games."""
        return Evaluators.judging(plan.setup, plan.players, self.home.cache, self.weights)


class Ready(Struct, frozen=True):
    """A tournament whose bots are built and greeted, and of which nothing is written yet."""

    plan: Plan
    out: Path
    options: RunOptions
    executor: Executor
    versions: dict[str, Version]
    watches: dict[str, Watch]
    """For the bots that play from the user's own files."""


@contextmanager
def get_ready(
    races: Sequence[tuple[Plan, Path]],
    run_options: RunOptions,
    luck: bool = False,
    needs_a_table: bool = True,
) -> Iterator[list[Ready]]:
    """Get one field of bots ready for each of these plans and results files.

    An entrant plays the same hand-in in all of them: the latest that works in every race. A secret
    race has no say in that, since the entrant is told why a hand-in was passed over."""
    for plan, _ in races:
        if needs_a_table and not plan.left_out:
            plan.check()
    with ExitStack() as stack:
        entering = [_Entering(plan, out, run_options, luck, stack) for plan, out in races]
        deciding = [race for race in entering if not race.plan.secret] or entering
        plan, bots = races[0][0], races[0][0].bots
        while bots:
            for race in entering:
                race.enter(bots)
            _name_races_not_started(entering, bots)
            broken = {name: why for race in deciding for name, why in race.broken.items()}
            bots = list(_earlier_handins(plan, bots, broken)) if plan.exclude_broken else []
        for text in plan.passed_over():
            alert(f"Passing over {text}")
        ready = [race.ready() for race in entering]
        for each in ready if needs_a_table else ():
            _require_a_table(each.plan)
        yield ready


def _earlier_handins(plan: Plan, bots: list[Bot], broken: Mapping[str, BrokenBot]) -> Iterator[Bot]:
    """Each broken one of these entrants with the hand-in before, where there is one."""
    for bot in bots:
        handins = plan.handins.get(bot.name)
        if handins and bot.name in broken and (earlier := handins.pass_over(broken[bot.name])):
            given = "name", "args", "env", "limits", "shared_requirements"
            yield structs.replace(earlier, **{key: getattr(bot, key) for key in given})


class _Entering:
    """The bots of one results file, while they are built and greeted."""

    def __init__(
        self, plan: Plan, out: Path, options: RunOptions, luck: bool, stack: ExitStack
    ) -> None:
        if (plan.sandbox or plan.sandboxed) and plan.seed is not None and is_guessable(plan.seed):
            warn(GUESSABLE_SEED)
        self.plan, self._out, self._options, self._sandboxed = plan, out, options, plan.sandboxed
        self._private = private_paths(plan, out, options.home)
        self._weights = master_weights(plan, options.home)
        judging = options.evaluators(plan).weights if luck else None
        own_limits = {bot.name: bot.limits for bot in plan.bots if bot.limits}
        files = plan.setup.as_files()
        job = Job(files, plan.players, plan.limits, luck, judging, self._weights, own_limits)
        self._executor = stack.enter_context(closing(_make_executor(job, plan, options)))
        self._bots: dict[str, Bot] = {}
        self.broken: dict[str, BrokenBot] = {}
        self._before_builds: dict[str, Version] = {}

    def enter(self, bots: list[Bot]) -> None:
        """Build and greet these bots, in the place of any namesakes."""
        for bot in bots:
            self._bots[bot.name] = bot
            self.broken.pop(bot.name, None)
            if self._is_users_own(bot):
                with suppress(BrokenBot):  # the executor will say what is wrong with it
                    self._before_builds[bot.name] = self._version(bot)
        self.broken |= self._executor.enter(bots, self._private)

    def ready(self) -> Ready:
        plan = _without_broken(structs.replace(self.plan, bots=[*self._bots.values()]), self.broken)
        in_place = filter(self._plays_in_place, plan.bots)
        watches = {bot.name: Watch(bot, self._private) for bot in in_place}
        versions = {
            bot.name: watches[bot.name].version if bot.name in watches else self._version(bot)
            for bot in plan.bots
        }
        for bot in plan.bots:
            if bot.name in self._before_builds:
                self._refuse_edits(bot, self._before_builds[bot.name], versions[bot.name])
        for names in _identical(plan, versions):
            warn(f"{listed(list(map(plan.shown, names)))} are identical.")
        return Ready(plan, self._out, self._options, self._executor, versions, watches)

    def _version(self, bot: Bot) -> Version:
        weights = self._weights.hash if self._weights else None
        return version_of(bot, self._private, bot.name in self._sandboxed, weights)

    def _is_users_own(self, bot: Bot) -> bool:
        return bot.kind != "builtin" and not is_stored_copy(bot, self._options.home)

    def _plays_in_place(self, bot: Bot) -> bool:
        is_copied = self._options.cluster is not None or bot.name in self._sandboxed
        return self._is_users_own(bot) and not is_copied

    def _refuse_edits(self, bot: Bot, before: Version, now: Version) -> None:
        """Stop if a bot was edited while all were built: its build or copy may be the old one's."""
        changes = now.changes_since(before)
        if self._plays_in_place(bot):  # where its build and its first start may have written
            both = before.files.keys() & now.files.keys()
            changes = [c for c in changes if c in both and is_source(c) and not c.endswith(".jar")]
        if changes:
            raise Edited(bot, changes)


def _name_races_not_started(entering: Sequence[_Entering], bots: list[Bot]) -> None:
    """Have each failed start of these bots say in which races it failed, but for secret ones."""
    for name in (bot.name for bot in bots):
        failed = [r for r in entering if name in r.broken and r.broken[name].stage == "start"]
        races = tuple(r.plan.race for r in failed if r.plan.race and not r.plan.secret)
        for race in failed:
            race.broken[name].races = races


def private_paths(plan: Plan, out: Path, home: Home) -> list[str]:
    """What no bot may see, and what is no part of one."""
    private = [str(path.resolve()) for path in (out, plan.file, home.path, *plan.inputs) if path]
    private += [f"{out.resolve()}-{ending}" for ending in ("wal", "shm", "journal")]
    return private if plan.race is None else [*private, str(out.parent.resolve())]


def master_weights(plan: Plan, home: Home) -> Weights | None:
    """Those that `master` plays by, if it is in the plan and has any."""
    setup, players = plan.setup, plan.players
    if not any((bot.kind, bot.source) == ("builtin", MASTER) for bot in plan.bots):
        return None
    builtin_in(home, MASTER, setup, players)  # which says how to train it, if it cannot play
    return weights_in(home.weights, setup, players) or shipped_weights(setup, players)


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
    if plan.marking and (ours := sorted(broken.keys() - set(plan.marking.entrants))):
        raise BrokenBot(f"the yardstick {ours[0]} cannot play: {broken[ours[0]]}")
    left_out = plan.left_out | {name: LeftOut.of(why.stage, why) for name, why in broken.items()}
    left_out |= {name: why for name, its in plan.handins.items() if (why := its.failure)}
    for name, why in left_out.items():
        alert(f"Leaving out {plan.shown(name)}: {why}")
    bots = [bot for bot in plan.bots if bot.name not in left_out]
    return structs.replace(plan, bots=bots, left_out=left_out)


def _require_a_table(plan: Plan) -> None:
    try:
        plan.check()
    except BadInput as error:
        raise (BrokenBot if len(plan.bots) < plan.players else BadInput)(str(error)) from None


def _identical(plan: Plan, versions: Mapping[str, Version]) -> list[list[str]]:
    """The names of entries from different places that differ only in reports and files' names."""
    alike: dict[object, dict[str, str]] = defaultdict(dict)
    for bot in plan.bots:
        version = versions[bot.name]
        hashes = sorted(digest for name, digest in version.files.items() if not is_document(name))
        words = [word for word in version.run[1:] if word.removeprefix("./") not in version.files]
        if hashes:
            key = *hashes, *words, *sorted(version.fingerprint.env.items())
            alike[key].setdefault(plan.places.get(bot.name, bot.source), bot.name)
    return [list(names.values()) for names in alike.values() if len(names) > 1]
