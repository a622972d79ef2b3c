"""Marking a class: every entrant plays the same deals against the same yardsticks."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from raceway_cli.engine.overrides import rules_in_words
from raceway_cli.experiments.alike import AlikePair, Likeness, find_alike
from raceway_cli.experiments.match import can_measure_luck, each_seat_once
from raceway_cli.planning.course import CourseFile
from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.reports.grades import Flag, Grade, Grader, Points
from raceway_cli.results.deals import Table
from raceway_cli.results.entrants import PUBLIC_REASONS, Member, Stray, playing
from raceway_cli.running.dispatch import Run
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.measuring import with_luck
from raceway_cli.running.plan import Plan
from raceway_cli.running.runner import open_run
from raceway_cli.text import counted


class GradeLine(Struct, frozen=True):
    """One person. Every member of a team has the same figures.

    - `id`, `name`: as in the roster. Without one, `id` is null.
    - `public_name`, `bot`: their name in public, and the one in the games.
    - `mark`: the sum of the `criteria`. If nothing plays it is null, and `reason` says why.
    - `error`: how far from it the mark may lie that endless deals would give, at 95%. It adds
      up the criteria's: the jackknife's for `between`, and for `beats` all its points in a close
      call.
    - `file`, `content`: the hand-in that played, and the fingerprint of that version.
    """

    id: str | None
    name: str
    public_name: str
    bot: str
    mark: float | None = None
    error: float | None = None
    criteria: list[Points] = []
    file: str | None = None
    content: str | None = None
    flags: list[Flag] = []
    reason: str | None = None


class GradeSheet(Struct, frozen=True):
    """The marks of a class, out of so many `points`. `unmatched` is what belongs to nobody."""

    rules: str
    deals: int
    points: float
    criteria: list[str]
    commitment: str
    people: list[GradeLine]
    alike: list[AlikePair]
    unmatched: list[Stray]


def grade_class(plan: Plan, course: CourseFile, run_options: RunOptions) -> GradeSheet:
    """Play what the results lack of a marking's plan, and mark everyone."""
    adjust_luck = can_measure_luck(run_options.evaluators(plan))
    plan = structs.replace(plan, seatings=each_seat_once(plan.players))
    with open_run(plan, structs.replace(run_options, redo_changed=True), adjust_luck) as run:
        plan, marking, grader = run.plan, run.plan.marking, Grader(run.store)
        assert marking
        if adjust_luck:  # for games that were stored under other weights
            with_luck(run.store, run_options.home, None, run_options.workers)
        entrants = [bot for bot in marking.entrants if bot not in plan.left_out]
        tables = [table for bot in entrants for table in marking.tables_of(bot)]
        progress = _Progress(run, [*marking.yardsticks_tables, *tables], len(entrants))
        progress.play(marking.yardsticks_tables)
        grader.check_yardsticks()
        progress.play(tables)
        end_progress()
        likeness = find_alike(run, course, run_options)
        lines = _lines(run, grader.grades(), likeness)
        return GradeSheet(
            rules_in_words(plan.setup),
            plan.deals,
            marking.points,
            [criterion.name for criterion in marking.criteria],
            run.store.header.commitment,
            sorted(lines, key=lambda line: (line.name.casefold(), line.id or "")),
            likeness.pairs,
            plan.strays,
        )


class _Progress:
    """Plays tables in several parts, and counts their games as one."""

    def __init__(self, run: Run, tables: Sequence[Table], entries: int) -> None:
        deals, stored = run.plan.deals, run.store.games_by_table(1, run.plan.deals)
        self._run, self._total = run, len(tables) * deals * run.store.header.games_a_deal
        self._stored = sum(stored.get(table, 0) for table in tables)
        note(
            f"Playing {counted(self._total, 'game')} of {rules_in_words(run.plan.setup)}, "
            f"to mark {counted(entries, 'entry', 'entries')}"
            + (f"; {self._stored:,} are already stored." if self._stored else ".")
        )

    def play(self, tables: Sequence[Table]) -> None:
        for played in self._run.play_tables(tables, range(1, self._run.plan.deals + 1)):
            show_progress(self._stored + played, self._total)


def _lines(run: Run, grades: dict[str, Grade], likeness: Likeness) -> Iterator[GradeLine]:
    plan, entrants, handins = run.plan, run.store.entrants, run.store.handins()
    assert plan.marking
    for bot in plan.marking.entrants:
        line = GradeLine(None, bot, entrants.person_called(bot), bot)
        if grade := grades.get(bot):
            entrant, handin = entrants.current[bot], playing(handins.get(bot, []))
            line = structs.replace(
                line,
                mark=grade.mark,
                error=grade.error,
                criteria=grade.parts,
                file=handin.in_full if handin else entrant.bot.source,
                content=entrant.version.digest,
                flags=[*grade.flags, *likeness.flags.get(bot, ())],
            )
        else:
            why = plan.left_out[bot]
            detail = (
                why.detail.partition("\n")[0]
                if why.failure != "missing" or handins.get(bot)
                else ""
            )
            line = structs.replace(
                line, reason=": ".join(filter(None, [PUBLIC_REASONS[why.failure], detail]))
            )
        members: Sequence[Member] = plan.people[bot].everyone if bot in plan.people else ()
        yield from [structs.replace(line, id=each.id, name=each.name) for each in members] or [line]
