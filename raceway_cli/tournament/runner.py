"""Playing what a results file lacks."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from itertools import islice
from math import ceil
from os import urandom
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.games.events import counted
from raceway_cli.league.home import Home
from raceway_cli.league.prepare import content
from raceway_cli.players.sandbox import GUESSABLE_SEED
from raceway_cli.tournament import resume
from raceway_cli.tournament.blocks import Block, Job, Receipt, Task, count_stalls
from raceway_cli.tournament.crew import Crew, Report, usable_cores
from raceway_cli.tournament.plan import Plan
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.rows import read_faults
from raceway_cli.tournament.schedule import Deal, Schedule, Table, seated, seatings
from raceway_cli.tournament.store import Store, open_store

_FIRST_BATCH = 32
_LARGEST_BATCH = 10_000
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
        progress.say(f"That is a great many: `--schedule sample` would play {sample:,}.")


@contextmanager
def open_run(plan: Plan, venue: Venue, progress: Progress, luck: bool = False) -> Iterator["Run"]:
    """Get the bots ready, then take the results file. Nothing is written for a broken bot."""
    if not plan.left_out:
        plan.check()
    if plan.sandbox and plan.seed is not None:
        progress.say(GUESSABLE_SEED)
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
                yield Run(plan, store, crew)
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


class Run:
    """Cuts the schedule into blocks for a crew, and stores what comes back."""

    def __init__(self, plan: Plan, store: Store, crew: Crew) -> None:
        self.plan, self.store, self._crew = plan, store, crew
        self.schedule = Schedule(
            plan.schedule,
            [bot.name for bot in plan.bots],
            plan.players,
            plan.deals,
            store.header.seed,
            {name: entrant.away for name, entrant in store.entrants().items()},
        )
        self._conduct = store.conduct()
        self._stalls = {name: c.stalls for name, c in self._conduct.items() if c.stalls}
        self._last_receipt: Receipt | None = None

    def play(self, growth: float) -> Iterator[int]:
        """Yields how many games were just stored, often. A batch of deals is at most `growth`
        times all those before it."""
        for report in self._crew.work(self._blocks(growth), self._rest_of):
            if report.rows or report.receipt:
                self._keep(report)
            yield len(report.rows)

    def _blocks(self, growth: float) -> Iterator[Block]:
        deals, handed_out = iter(self.schedule), 0
        stored_up_to = self.store.last_deal()
        orders = range(len(seatings(self.plan.players)))
        while batch := list(islice(deals, self._batch_size(handed_out, growth))):
            handed_out += len(batch)
            stored = {deal: self.store.seated(*deal) for deal in batch if deal[1] <= stored_up_to}
            for seating in orders:
                lacking = [
                    deal
                    for deal in batch
                    if deal not in stored or ",".join(seated(deal[0], seating)) not in stored[deal]
                ]
                if lacking:
                    yield self._block(seating, lacking)

    def _batch_size(self, handed_out: int, growth: float) -> int:
        """Enough deals to make up for starting the bots, and few enough to complete steadily."""
        size = float(_FIRST_BATCH)
        if (last := self._last_receipt) and last.games:
            seconds = min(max(15 * last.starting, 0.5), 10)
            affordable = seconds * last.games / max(last.playing, 1e-6)
            size = min(affordable, max(growth * handed_out, _FIRST_BATCH), _LARGEST_BATCH)
        blocks_left = (self.schedule.size - handed_out) * len(seatings(self.plan.players))
        return max(ceil(min(size, blocks_left // self._crew.size + 1)), 1)

    def _block(self, seating: int, deals: list[Deal]) -> Block:
        by_table: dict[Table, list[int]] = {}
        for table, number in deals:
            by_table.setdefault(table, []).append(number)
        return Block(self.store.header.seed, seating, sorted(by_table.items()), dict(self._stalls))

    def _rest_of(self, lost: Task) -> Block | None:
        assert isinstance(lost, Block)
        lacking = [
            (table, number)
            for table, numbers in lost.deals
            for number in numbers
            if ",".join(seated(table, lost.seating)) not in self.store.seated(table, number)
        ]
        return self._block(lost.seating, lacking) if lacking else None

    def _keep(self, report: Report) -> None:
        changed = set(self._stalls)
        for _, _, bots, _, faults, *_ in report.rows:
            if faults or self._stalls:
                kinds = {fault.seat: fault.kind for fault in read_faults(faults or "[]")}
                count_stalls(self._stalls, bots.split(","), kinds)
        changed.update(self._stalls)
        for name in changed:
            self._conduct[name].stalls = self._stalls.get(name, 0)
        if report.receipt:
            self._last_receipt = report.receipt
            changed.update(report.receipt.usage)
            for name, usage in report.receipt.usage.items():
                self._conduct[name].usage.add(usage)
        self.store.add(report.rows, {name: self._conduct[name] for name in changed})
