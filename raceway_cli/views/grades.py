"""The marks of a class as CSV, and in a few lines for the teacher."""

from collections import Counter
from statistics import median

from raceway_cli.experiments.grade import GradeLine, GradeSheet
from raceway_cli.reports.grades import FlagKind
from raceway_cli.text import counted
from raceway_cli.views.tables import csv_text

_FLAGS: dict[FlagKind, str] = {
    "late": "nothing that works came in time",
    "passed_over": "another hand-in was late or did not work",
    "close_call": "other dice could change the mark",
    "yardstick": "an opponent forfeited games",
    "alike": "plays like another entry",
    "plays_as": "plays like the starter or another known bot",
}


def grades_csv(sheet: GradeSheet) -> str:
    def cells(line: GradeLine) -> list[object]:
        points = [part.points for part in line.criteria] or ("",) * len(sheet.criteria)
        flags = "; ".join(f"{flag.kind}: {flag.detail}" for flag in line.flags)
        figures = line.mark, line.error, *points
        return [line.id, line.name, *figures, line.file, flags, line.reason, line.public_name]

    headings = ["id", "name", "mark", "error", *sheet.criteria, "file", "flags", "reason"]
    return csv_text([[*headings, "public_name"], *map(cells, sheet.people)])


def grades_summary(sheet: GradeSheet) -> str:
    marked = [line for line in sheet.people if line.mark is not None]
    text = f"Marked {len(marked):,} of {counted(len(sheet.people), 'person', 'people')}"
    if marked:
        mark, error = (
            median(each.mark or 0 for each in marked),
            median(each.error or 0 for each in marked),
        )
        text += (
            f". The median mark is {mark:.2f} of {sheet.points:g}, "
            f"and the median margin of error is ±{error:.2f}"
        )
    kinds = Counter(kind for line in marked for kind in {flag.kind for flag in line.flags})
    if kinds:
        flagged = (f"{n} as `{kind}` ({_FLAGS[kind]})" for kind, n in sorted(kinds.items()))
        text += f".\nFlagged for you to look at: {', '.join(flagged)}"
    if sheet.unmatched:
        strays = ", ".join(stray.file for stray in sheet.unmatched)
        text += f".\nFiles that match nobody in the class: {strays}"
    return text + "."
