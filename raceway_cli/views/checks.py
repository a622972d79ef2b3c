"""What `bot check` and `bot test` found, in words."""

from collections.abc import Iterator
from pathlib import Path

from raceway_cli.bots.check import CheckReport
from raceway_cli.bots.position_tests import PositionReport
from raceway_cli.text import counted, printable

_BEST_SHOWN = 3


def check_text(name: str, report: CheckReport) -> str:
    return "\n".join(map(printable, _lines(name, report)))


def _lines(name: str, report: CheckReport) -> Iterator[str]:
    for check in report.checks:
        yield f"{'ok  ' if check.passed else 'FAIL'}  {check.name}"
        if not check.passed:
            yield f"      {check.detail}"
            yield from (f"      stderr | {line}" for line in check.stderr.splitlines())
            yield f"      To mend it: {check.advice}"
    yield ""
    if report.answers:
        yield (
            f"Latency: median {report.median_ms:.2f} ms, slowest {report.slowest_ms:.2f} ms, "
            f"over {report.answers} answers."
        )
    if report.deterministic:
        yield "Deterministic: yes."
    elif report.deterministic is not None:
        yield "Deterministic: no. To make games repeatable, reseed from `seed` in each `start`."
    yield f"{name} {'passed' if report.passed else 'failed'} the check."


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
        lines.append(f"Any legal move passes in {report.without_best:,}, for lack of `best`.")
    return "\n".join(map(printable, lines))
