"""What `bot check` found, in words."""

from collections.abc import Iterator

from raceway_cli.bots.check import CheckReport
from raceway_cli.text import printable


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
