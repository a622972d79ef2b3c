from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.options import LIMITS
from raceway_cli.cli.output import print_result, suggest_next
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.saving import Target
from raceway_cli.errors import BadInput
from raceway_cli.experiments.grade import grade_class
from raceway_cli.planning.course import CourseFile
from raceway_cli.planning.deadline import in_words, read_time
from raceway_cli.planning.gradebook import Gradebook
from raceway_cli.planning.marking import read_marking_plan
from raceway_cli.planning.tournament_file import MAX_MARKING_DEALS
from raceway_cli.reporter import note
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.plan import Plan
from raceway_cli.system.outputs import GRADES
from raceway_cli.views.grades import grades_csv, grades_summary

_GRADEBOOK = "Gradebook"


def grade(
    *,
    file: Annotated[Path, Argument(metavar="FILE", help="A tournament file with `marking`.")],
    out: Annotated[
        Path,
        option("--out RESULTS", "The results file to begin or to resume. Keep it for appeals."),
    ],
    deals: Annotated[
        int | None, number("--deals N", "Against each yardstick.", 2, MAX_MARKING_DEALS)
    ] = None,
    seed: options.Seed = None,
    redo: options.ReplayBot = None,
    home: options.HomeOption,
    as_json: options.Json = False,
    save: options.Save = None,
    into: Annotated[
        Path | None,
        option("--into GRADEBOOK", "Have --save write this CSV with the marks in it.", _GRADEBOOK),
    ] = None,
    column: Annotated[
        str | None, option("--column NAME", "The one to fill. For Moodle: Grade.", _GRADEBOOK)
    ] = None,
    out_of: Annotated[
        float | None,
        number("--out-of POINTS", "Scale its marks to so many.", 0.01, 100_000, _GRADEBOOK, float),
    ] = None,
    sandbox: Annotated[
        bool | None, option("--sandbox/--no-sandbox", "As for `tournament`.", LIMITS)
    ] = None,
    where: options.WorkerOptions,
) -> None:
    """Mark every entrant against the file's yardsticks, and print a private CSV of the marks.

    All get the same dice, and luck is taken out. Run it again with the same --out to resume, or to
    mark what was handed in since.

    \b
    Examples:
      raceway grade course.yaml --out marks.db --save marks.csv
      raceway grade course.yaml --out marks.db --into grades.csv --column Bot --save filled.csv
    """
    if into and not save:
        raise BadInput("--into needs --save, the file for the gradebook that is filled in")
    if not into and (column is not None or out_of):
        raise BadInput("--column and --out-of go with --into")
    course = CourseFile(file)
    plan = read_marking_plan(course, home, out).overridden(deals=deals, seed=seed, sandbox=sandbox)
    assert plan.marking
    book = into and Gradebook(into, column, course.roster(), plan.marking.points, out_of)
    target = Target(save, book.kind if book else GRADES, file, out, into, *plan.inputs)
    if course.file.deadline:
        _tell_of_deadline(course.file.deadline, plan)
    if course.file.seed and not seed:
        note("The file's `seed` is for its tournament. The marking has dice of its own.")
    sheet = grade_class(plan, course, RunOptions(home, out, redo=redo or (), **asdict(where)))
    with (Target(None, GRADES) if book else target).printing():
        # Without a byte order mark, Excel takes UTF-8 for the system's code page.
        print_result(
            sheet, as_json, lambda sheet: "\ufeff" * bool(save and not book) + grades_csv(sheet)
        )
    note(grades_summary(sheet))
    if book:
        marks = {line.id: line.mark for line in sheet.people if line.id and line.mark is not None}
        target.write(book.filled(marks))
    if not as_json:
        suggest_next("write each student's page", "feedback", out, "--out", "feedback", *home.flags)


def _tell_of_deadline(deadline: str, plan: Plan) -> None:
    handins = (handin for its in plan.handins.values() for handin in its.listed)
    has_say = any(handin.said_late is not None for handin in handins)
    but = ", but the platform says what is late, by its own due date" * has_say
    note(f"The deadline is {in_words(read_time(deadline))}{but}.")
