"""A run under way: cutting the schedule into blocks to be played, and storing what comes back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import ceil
from pathlib import Path
from time import monotonic, thread_time

from raceway_cli.bots.home import Home
from raceway_cli.bots.version import Watch
from raceway_cli.engine.record import Fault
from raceway_cli.players.player import advice_for
from raceway_cli.reporter import alert, note, warn
from raceway_cli.reports.faults import reproductions
from raceway_cli.results.deals import Deal, Table, name_of, seated, seatings
from raceway_cli.results.rows import Row, read_faults
from raceway_cli.results.store import Store
from raceway_cli.running.blocks import Block, BlockStats, QuizBlock, Task, count_stalls
from raceway_cli.running.executors.base import Executor
from raceway_cli.running.plan import Plan
from raceway_cli.running.schedule import Schedule

_FIRST_BATCH = 32
_LARGEST_BATCH = 10_000
_CHECKING_SHARE = 0.05
"""Of its time, how much the run may spend on checking the bots' files."""
_LONGEST_WAIT = 0.5
"""For how many seconds finished games may wait for that check."""
_MOST_DOUBTS = 5
"""A file that is written so often, before any game can be stored, is written by its bot."""
_THINKING = 0.001
"""A bot whose answers take fewer seconds than this, on average, does not think by the clock."""


class _InDoubt(Exception):
    """A bot's file was written to, and is as it was. It may have been edited and changed back, so
    the games under way are played again."""


class Run:
    """Plays the games of a plan that its results file lacks, for its bots' current versions.

    Callers give it tables of names. In blocks and rows, the bots go by their labels."""

    def __init__(
        self,
        plan: Plan,
        store: Store,
        executor: Executor,
        watches: Mapping[str, Watch],
        home: Home,
    ) -> None:
        self.plan, self.store, self._executor = plan, store, executor
        self.schedule = Schedule(
            plan.schedule,
            [bot.name for bot in plan.bots],
            plan.players,
            plan.deals,
            store.header.seed,
            {name: entrant.away for name, entrant in store.entrants.current.items()},
            store,
        )
        self._labels = store.entrants.labels
        self._watches, self._home = watches, home
        self._doubts: Counter[Path] = Counter()
        """How often in a row each file has had the games under way played again."""
        self._seatings = store.header.seatings or range(len(seatings(plan.players)))
        self._in_order = False
        self._ahead: dict[Deal, list[Row]] = {}
        self._kept: list[Row] = []
        self._overload_told = False
        self._faults_told: set[tuple[str, str]] = set()
        self._counters = store.counters()
        self._stalls = {name: c.stalls for name, c in self._counters.items() if c.stalls}
        self._last_block: BlockStats | None = None
        self._unsaved_rows: list[Row] = []
        self._unsaved_counters: set[str] = set()
        self._next_save = 0.0
        self._saved = 0

    def play(self, growth: float) -> Iterator[int]:
        """Play the schedule, and yield a few times a second how many games this run has stored.

        A batch of deals is at most `growth` times all those before it."""
        return self._play(
            lambda: self._batches(self.schedule, self.schedule.size, _FIRST_BATCH, growth)
        )

    def play_tables(self, tables: Sequence[Table], deals: range) -> Iterator[int]:
        """Play as `play` does, but just these deals, of one table after another."""

        def batches() -> Iterator[list[Deal]]:
            listed = ((table, deal) for table in tables for deal in deals)
            return self._batches(listed, len(tables) * len(deals), _FIRST_BATCH, growth=4)

        return self._play(batches)

    def give_quiz(self, keys: Mapping[str, str]) -> None:
        """Have these bots take the quiz, and store each one's answers under its key."""
        tasks = (QuizBlock(self.store.header.seed, bot) for bot in keys)
        for report in self._executor.work(tasks, lambda lost: lost):
            for bot, answers in report.stats.answers.items() if report.stats else ():
                self.store.add_answers(keys[bot], answers)

    def play_in_order(self, tables: Sequence[Table]) -> Iterator[int]:
        """Play at these tables for a caller that may stop after any deal, and yield now and then.

        Deals complete from the start, and little is played ahead. How far is chance, so only the
        games that the caller has taken with `take_deal` are stored."""
        self._in_order = True

        def batches() -> Iterator[list[Deal]]:
            deals = ((table, deal) for deal in range(1, self.plan.deals + 1) for table in tables)
            return self._batches(deals, self.plan.deals * len(tables), 1, growth=0.5)

        return self._play(batches)

    def take_deal(self, tables: Sequence[Table], number: int) -> list[list[Row]] | None:
        """The games of a deal at each of these tables, if all have been played.

        Those that were not yet stored will be, by `store_taken` at the latest."""
        deals = [(self.labelled(table), number) for table in tables]
        games = [[*self.store.deal(*deal), *self._ahead.get(deal, ())] for deal in deals]
        if any(len(rows) < self.store.header.games_a_deal for rows in games):
            return None
        self._kept += [row for deal in deals for row in self._ahead.pop(deal, ())]
        self.tell_faults([row for rows in games for row in rows])
        return games

    def store_taken(self) -> None:
        rows, self._kept = self._kept, []
        if rows:
            self.store.add(rows, {})

    def labelled(self, table: Table) -> Table:
        return tuple(sorted(map(self._labels.__getitem__, table)))

    def _seated(self, deal: Deal) -> set[str]:
        """The seatings of a deal that have been played."""
        self.store_taken()
        return self.store.seated(*deal) | {row.bots for row in self._ahead.get(deal, ())}

    def _play(self, batches: Callable[[], Iterator[list[Deal]]]) -> Iterator[int]:
        while True:
            try:
                for report in self._executor.work(self._blocks(batches()), self._rest_of):
                    self._note_games(list(map(Row._make, report.rows)))
                    if report.stats:
                        self._note_block(report.stats)
                    if monotonic() >= self._next_save:
                        self._save()
                    yield self._saved
                self._save()
                yield self._saved
                return
            except _InDoubt:
                self._executor.abandon()
                self._counters = self.store.counters()
                self._stalls = {bot: c.stalls for bot, c in self._counters.items() if c.stalls}

    def _blocks(self, batches: Iterator[list[Deal]]) -> Iterator[Block]:
        self.store_taken()
        begun = max([self.store.last_deal(), *(number for _, number in self._ahead)])
        for batch in batches:
            if self.store.header.current:
                batch = [(self.labelled(table), number) for table, number in batch]
            stored = {deal: self._seated(deal) for deal in batch if deal[1] <= begun}
            for deals in self._without_shared_dice(batch):
                for seating in self._seatings:
                    if block := self._block(seating, deals, stored):
                        yield block

    def _without_shared_dice(self, batch: list[Deal]) -> Iterable[list[Deal]]:
        """Part the deals of bots that share their dice, or an opponent would see those twice."""
        sharing = self.store.header.dice_names
        if not sharing:
            return [batch]
        parts: dict[Table, list[Deal]] = {}
        for table, number in batch:
            key = tuple(bot for bot in table if name_of(bot) in sharing)
            parts.setdefault(key, []).append((table, number))
        return parts.values()

    def _batches(
        self, deals: Iterable[Deal], total: int, first: int, growth: float
    ) -> Iterator[list[Deal]]:
        """Cut the deals into batches large enough to make up for starting the bots, and small
        enough to complete steadily.

        A batch has `first` deals until the pace is known, then about a second's worth if that is
        more, and later at most `growth` times all those before it."""
        deals, handed_out = iter(deals), 0
        while True:
            size = float(first)
            if (last := self._last_block) and last.games:
                seconds = min(max(15 * last.starting, 0.5), 10)
                games_a_second = last.games / max(last.playing, 1e-6)
                early = max(first, min(games_a_second, _FIRST_BATCH))
                size = min(
                    seconds * games_a_second, max(growth * handed_out, early), _LARGEST_BATCH
                )
            blocks_left = (total - handed_out) * len(self._seatings)
            size = min(size, blocks_left // self._executor.size + 1)
            if not (batch := list(islice(deals, max(ceil(size), 1)))):
                return
            handed_out += len(batch)
            yield batch

    def _block(
        self, seating: int, deals: list[Deal], stored: Mapping[Deal, set[str]]
    ) -> Block | None:
        """A block of those deals that lack this seating, if any do."""
        lacking: dict[Table, list[int]] = {}
        for table, number in deals:
            played = stored.get((table, number))
            if not played or ",".join(seated(table, seating)) not in played:
                lacking.setdefault(table, []).append(number)
        if not lacking:
            return None
        tables = sorted(lacking.items())
        return Block(self.store.seeds, seating, tables, dict(self._stalls), self._has_thinkers())

    def _has_thinkers(self) -> bool:
        """Whether any bot has thinking to lose to another, or is not yet known to have none."""
        external = (self._labels[bot.name] for bot in self.plan.bots if bot.kind != "builtin")
        usages = (self._counters[label].usage for label in external)
        return any(usage.thinking >= _THINKING * usage.answers for usage in usages)

    def _rest_of(self, lost: Task) -> Block | None:
        """What is left to play of a block whose worker died."""
        assert isinstance(lost, Block)
        self._save()
        deals = [(table, number) for table, numbers in lost.deals for number in numbers]
        return self._block(lost.seating, deals, {deal: self._seated(deal) for deal in deals})

    def _note_games(self, rows: list[Row]) -> None:
        self._unsaved_rows += rows
        for row in rows:
            if row.faults or self._stalls:
                bots = row.labels
                kinds = {fault.seat: fault.kind for fault in read_faults(row.faults)}
                count_stalls(self._stalls, bots, kinds)
                self._unsaved_counters.update(bots)

    def _note_block(self, stats: BlockStats) -> None:
        self._last_block = stats
        if not self._overload_told and (warning := stats.overload_warning()):
            self._overload_told = True
            warn(warning)
        for bot in sorted(stats.paused):
            note(
                f"{self.plan.shown(name_of(bot))} uses more CPU time than its turns take, so it is "
                "paused between them.",
                once=True,
            )
        self._unsaved_counters.update(stats.usage)
        for name, usage in stats.usage.items():
            self._counters[name].usage.add(usage)

    def _save(self) -> None:
        """Store the games that have come back, once their bots are known to be unchanged."""
        rows, names = self._unsaved_rows, self._unsaved_counters
        if not rows and not names:
            return
        self._unsaved_rows, self._unsaved_counters = [], set()
        self._check_bots(rows)
        for name in names:
            self._counters[name].stalls = self._stalls.get(name, 0)
        self._saved += len(rows)
        if self._in_order:
            for row in rows:
                self._ahead.setdefault((tuple(row.names.split(",")), row.deal), []).append(row)
            rows, self._kept = self._kept, []
        self.store.add(rows, {name: self._counters[name] for name in names})
        self.tell_faults(rows)

    def _check_bots(self, rows: list[Row]) -> None:
        began = thread_time()
        bots = {name_of(bot) for names in {row.names for row in rows} for bot in names.split(",")}
        watches = [self._watches[bot] for bot in sorted(bots & self._watches.keys())]
        touched = {path for watch in watches for path in watch.touched()}
        if any(self._doubts[path] < _MOST_DOUBTS for path in touched):
            self._doubts.update(touched)
            raise _InDoubt
        if watches:
            self._doubts = Counter({p: n for p, n in self._doubts.items() if n >= _MOST_DOUBTS})
        wait = (thread_time() - began) / _CHECKING_SHARE
        self._next_save = monotonic() + min(wait, _LONGEST_WAIT)

    def reproductions(self, row: Row, fault: Fault) -> list[str]:
        return reproductions(self.store, row, [fault], self._home)

    def tell_faults(self, rows: list[Row]) -> None:
        """Tell each bot's first fault of each kind, among these games."""
        for row in (row for row in rows if row.faults):
            for fault in read_faults(row.faults):
                bot = name_of(row.labels[fault.seat])
                if (bot, fault.kind) in self._faults_told:
                    continue
                self._faults_told.add((bot, fault.kind))
                who = self.plan.shown(bot)
                lines = [f"First `{fault.kind}` fault of {who}, in game {row.id}: {fault.detail}"]
                if fault.timing:
                    lines.append(f"  Timing: {fault.timing}")
                if advice := advice_for(fault.stderr):
                    lines.append(f"  {advice}")
                for command in self.reproductions(row, fault):
                    lines.append(f"  To reproduce it: {command}")
                alert("\n".join(lines))
