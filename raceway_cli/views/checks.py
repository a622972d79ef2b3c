"""What `bot check`, `submit` and `bot test` found, in words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from raceway_cli.bots.check import CheckReport
from raceway_cli.bots.position_tests import PositionReport
from raceway_cli.text import counted, listed, printable

_BEST_SHOWN = 3


def check_text(name: str, report: CheckReport, tried: Sequence[str] = ()) -> str:
    """A pass in a few lines, which name the rules that were `tried`. A failure lists each check."""
    lines = [] if report.passed else [*_each_check(report), ""]
    where = f", in {listed(tried)}" if tried and report.passed else ""
    verdict = f"{name} {'passed' if report.passed else 'failed'} the check{where}."
    remarks = []
    if report.answers:
        remarks.append(
            f"It gave {counted(report.answers, 'answer')}, typically in {report.median_ms:.2f} ms "
            f"and at worst in {report.slowest_ms:.2f} ms."
        )
    if report.deterministic is False:
        remarks.append(_unrepeatable(name))
    lines += [verdict, *remarks] if report.passed else [*remarks, verdict]
    return "\n".join(map(printable, lines))


def submission_text(name: str, number: int, is_new: bool, report: CheckReport) -> str:
    """What to say of a version that has passed the check, and is kept."""
    news = "Submitted" if is_new else "Unchanged: this is"
    lines = [f"{news} {name}@{number} (version {number}). It passed the check."]
    if report.deterministic is False:
        lines.append(_unrepeatable(name))
    return "\n".join(map(printable, lines))


def _unrepeatable(name: str) -> str:
    return (
        f"{name} played the same games differently the second time. To make them repeatable, "
        "seed its random numbers from the `seed` in each `start` message."
    )


def _each_check(report: CheckReport) -> Iterator[str]:
    for check in report.checks:
        yield f"{'ok  ' if check.passed else 'FAIL'}  {check.name}"
        if not check.passed:
            yield f"      {check.detail}"
            yield from (f"      stderr | {line}" for line in check.stderr.splitlines())
            yield f"      To mend it: {check.advice}"


def positions_text(name: str, path: Path, report: PositionReport) -> str:
    lines = []
    for failure in report.failures:
        lines.append(f"{path}:{failure.line}: {failure.note}".rstrip())
        lines += f"  played: {failure.played}".split("\n")
        lines += [f"  best:   {move}" for move in failure.better[:_BEST_SHOWN]]
        if len(failure.better) > _BEST_SHOWN:
            lines.append(f"          and {len(failure.better) - _BEST_SHOWN} more")
    passed = report.positions - len(report.failures)
    lines.append(f"{name} passed {passed:,} of {counted(report.positions, 'position')}.")
    if report.without_best:
        lines.append(f"Any legal move passes in the {report.without_best:,} with no `best`.")
    return "\n".join(map(printable, lines))
