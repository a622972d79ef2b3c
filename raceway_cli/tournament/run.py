"""A run under way: cutting the schedule into blocks for a crew, and storing what comes back."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

from raceway_cli.league.home import Home
from raceway_cli.tournament.blocks import Block, Receipt, Task, count_stalls
from raceway_cli.tournament.crew import Crew, Report
from raceway_cli.tournament.fault_report import reproductions
from raceway_cli.tournament.plan import Plan
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.rows import Row, read_faults
from raceway_cli.tournament.schedule import Deal, Schedule, Table, seated, seatings
from raceway_cli.tournament.store import Store

_FIRST_BATCH = 32
_LARGEST_BATCH = 10_000


class Run:
    def __init__(
        self, plan: Plan, store: Store, crew: Crew, home: Home, progress: Progress
    ) -> None:
        self.plan, self.store, self._crew = plan, store, crew
        self.schedule = Schedule(
            plan.schedule,
            [bot.name for bot in plan.bots],
            plan.players,
            plan.deals,
            store.header.seed,
            {name: entrant.away for name, entrant in store.entrants().items()},
        )
        self._home, self._progress = home, progress
        self._faults_told: set[tuple[str, str]] = set()
        self._conduct = store.conduct()
        self._stalls = {name: c.stalls for name, c in self._conduct.items() if c.stalls}
        self._last_receipt: Receipt | None = None

    def play(self, growth: float) -> Iterator[int]:
        """Yields how many games were just stored, often. A batch of deals is at most `growth`
        times all those before it."""
        for report in self._crew.work(self._blocks(growth), self._rest_of):
            if report.rows or report.receipt:
                self._keep(report)
                self._tell_faults(report)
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

    def _tell_faults(self, report: Report) -> None:
        """Each bot's first fault of each kind, as soon as it is stored."""
        for row in (Row._make(row) for row in report.rows if row[4]):
            for fault in read_faults(row.faults or "[]"):
                bot = row.bots.split(",")[fault.seat]
                if (bot, fault.kind) in self._faults_told:
                    continue
                self._faults_told.add((bot, fault.kind))
                say = self._progress.say
                say(f"First `{fault.kind}` fault of {bot}, in game {row.id}: {fault.detail}")
                for command in reproductions(self.store, row.id, [fault], self._home):
                    say(f"  To reproduce it: {command}")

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
