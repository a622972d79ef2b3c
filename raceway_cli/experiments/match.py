"""A match: one or two bots each play among copies of some opponents, and are scored deal by deal.

`compare` and `tune` are built on it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct, structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import with_distinct_names
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.ratings.lead import Score
from raceway_cli.reporter import alert, end_progress, show_progress
from raceway_cli.reports.scores import score_of
from raceway_cli.results.deals import Table, name_of, seatings
from raceway_cli.results.luck_column import drop_outdated_luck
from raceway_cli.results.rows import Row, read_faults, write_luck
from raceway_cli.running.dispatch import Run
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.measuring import luck_method
from raceway_cli.running.plan import Plan
from raceway_cli.running.runner import open_run


class Lineup(Struct, frozen=True):
    """Who meets whom. Each contender has a table with each opponent, among copies of it."""

    contenders: list[Bot]
    opponents: list[list[Bot]]
    """The copies of each opponent."""
    dice_name: str | None
    """What stands for every contender in the deals' seeds, so that they all get the same dice."""

    @classmethod
    def of(
        cls,
        contenders: Sequence[Bot],
        opponents: Sequence[Bot],
        players: int,
        dice_name: str | None = None,
    ) -> "Lineup":
        """The lineup of these bots, under names that differ."""
        copies = players - 1
        everyone = [*contenders, *(bot for bot in opponents for _ in range(copies))]
        named = iter(with_distinct_names(everyone))
        return cls(
            [next(named) for _ in contenders],
            [[next(named) for _ in range(copies)] for _ in opponents],
            dice_name,
        )

    def original_of(self, name: str) -> str:
        """The name that a bot goes by, which for an opponent's copy is that of the first."""
        for copies in self.opponents:
            if any(bot.name == name for bot in copies):
                return copies[0].name
        return name

    def tables_of(self, contender: Bot) -> list[Table]:
        return [tuple(sorted(b.name for b in (contender, *copies))) for copies in self.opponents]

    @property
    def tables(self) -> list[Table]:
        return [table for bot in self.contenders for table in self.tables_of(bot)]


class Match:
    """A match under way. Its counts are of the deals that `deals` has yielded."""

    def __init__(self, lineup: Lineup, run: Run, judge: Evaluator | None) -> None:
        self.store = run.store
        self.deals_scored = self.games = 0
        self.faults: Counter[str] = Counter()
        """An opponent's copies count as one bot."""
        self.reproductions: dict[str, list[str]] = {}
        """For each of those bots, the command that reproduces its first fault, if one can."""
        self.status = ""
        """What to show beside the count of games."""
        self._lineup, self._run, self._judge = lineup, run, judge

    def deals(self) -> Iterator[list[list[Score]]]:
        """Yield each deal's scores, by contender and opponent, playing what is not yet stored.

        They come in the schedule's order, so that the number of workers cannot sway a result."""
        yield from self._complete_deals()
        games_before = self.games
        for played in self._run.play_in_order(self._lineup.tables):
            yield from self._complete_deals()
            show_progress(max(games_before + played, self.games), None, self.status)

    def _complete_deals(self) -> Iterator[list[list[Score]]]:
        lineup, tables = self._lineup, self._lineup.tables
        while self.deals_scored < self._run.plan.deals:
            if (games := self._run.take_deal(tables, self.deals_scored + 1)) is None:
                break
            rows = dict(zip(tables, games, strict=True))
            scores = [
                [
                    score_of(self._with_luck(rows[table]), bot.name)
                    for table in lineup.tables_of(bot)
                ]
                for bot in lineup.contenders
            ]
            self.deals_scored += 1
            for each in games:
                self._count(each)
            yield scores
        self._run.store_taken()

    def _count(self, rows: list[Row]) -> None:
        self.games += len(rows)
        for row in rows:
            for fault in read_faults(row.faults):
                bot = self._lineup.original_of(name_of(row.labels[fault.seat]))
                self.faults[bot] += 1
                if not self.reproductions.get(bot):
                    self.reproductions[bot] = self._run.reproductions(row, fault)

    def _with_luck(self, rows: list[Row]) -> Iterator[Row]:
        for row in rows:
            if self._judge and not row.luck:  # an earlier run stored it without
                row = row._replace(luck=write_luck(luck_of(self.store.record(row), self._judge)))
            yield row


@contextmanager
def open_match(
    plan: Plan, lineup: Lineup, run_options: RunOptions, adjust_luck: bool
) -> Iterator[Match]:
    """Begin or resume a match of at most the plan's deals. The lineup replaces the plan's bots.

    A bot that has changed since the stored games plays as a new version."""
    dice_name = lineup.dice_name
    plan = structs.replace(
        plan,
        bots=[*lineup.contenders, *(bot for copies in lineup.opponents for bot in copies)],
        seatings=each_seat_once(plan.players),
        dice_names={bot.name: dice_name for bot in lineup.contenders} if dice_name else {},
    )
    run_options = structs.replace(run_options, redo_changed=True)
    with open_run(plan, run_options, luck=adjust_luck) as run:
        judge = None
        if adjust_luck:
            evaluators = run_options.evaluators(plan)
            drop_outdated_luck(run.store, luck_method(evaluators))
            judge = evaluators.best()
        try:
            yield Match(lineup, run, judge)
        finally:
            run.store_taken()
        end_progress()


def each_seat_once(players: int) -> tuple[int, ...] | None:
    """The indexes of seatings that give each bot each seat once, or None if all are needed.

    Among copies of one bot, the other seatings would only repeat these: a bot is told its seat
    and a seed that goes with the seat, and never a name."""
    every = seatings(players)
    chosen: list[int] = []
    for index, seating in enumerate(every):
        if not any(a == b for other in chosen for a, b in zip(seating, every[other], strict=True)):
            chosen.append(index)
    return None if len(chosen) == len(every) else tuple(chosen)


def can_measure_luck(evaluators: Evaluators) -> bool:
    """Whether the game has an evaluator. If not, the user is told."""
    if evaluators.any_best():
        return True
    alert(f"{evaluators.setup.game} has no evaluator, so the luck of the dice stays in.")
    return False
