"""The marks of a class as CSV, and in a few lines for the teacher."""

from collections import Counter
from statistics import median

from raceway_cli.experiments.grade import GradeLine, GradeSheet
from raceway_cli.text import counted
from raceway_cli.views.tables import csv_text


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
            f". The median mark is {mark:.2f} of {sheet.points:g}, and the median error {error:.2f}"
        )
    kinds = Counter(kind for line in marked for kind in {flag.kind for flag in line.flags})
    if kinds:
        text += ".\nFlagged: " + ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items()))
    if sheet.unmatched:
        text += f".\nMatching nobody: {', '.join(stray.file for stray in sheet.unmatched)}"
    return text + "."
