from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.options import LIMITS
from raceway_cli.cli.output import print_result, suggest_next, unused_name
from raceway_cli.cli.parsing import option
from raceway_cli.config.convert import convert
from raceway_cli.config.parse import read_yaml
from raceway_cli.errors import BadInput
from raceway_cli.planning.course import CourseFile
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.planning.tournament_file import TournamentFile
from raceway_cli.reporter import Collector, alert, reporting, warn
from raceway_cli.results.reader import open_if_begun
from raceway_cli.results.targets import check_target
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.entries import EntryLine, list_entries
from raceway_cli.system.outputs import RESULTS, SEASON
from raceway_cli.text import abridged
from raceway_cli.views.tables import table_text

_IN_THE_TABLE = "Passing over ", "Leaving out "


def entries(
    *,
    file: Annotated[Path, Argument(metavar="FILE", help="A tournament file.")],
    out: Annotated[
        Path, option("--out RESULTS", "As for `tournament`. It is only read, and may be missing.")
    ],
    home: options.HomeOption,
    as_json: options.Json = False,
    sandbox: Annotated[
        bool | None, option("--sandbox/--no-sandbox", "As for `tournament`.", LIMITS)
    ] = None,
) -> None:
    """List which file plays for each entrant, and every file that is passed over.

    The entries are built and started, but no game is played. The list is private.

    \b
    Example:
      raceway entries season.yaml --out season
    """
    plan = read_plan(file, home, exclude_broken=True, out=out).overridden(sandbox=sandbox)
    if not plan.handins:
        raise BadInput(f"{file} has no entries; it needs a `roster`, or a glob under `bots`")
    if out.exists() and out.is_dir() != bool(plan.races):
        raise BadInput(f"{out}: the results of {file} are a {'folder' if plan.races else 'file'}")
    check_target(out, SEASON if plan.races else RESULTS)
    with reporting(told := Collector()):
        lines = list_entries(plan, RunOptions(home, out, workers=1), out)
    for text in told.alerts:
        if not text.startswith(_IN_THE_TABLE):
            alert(text)
    print_result(lines, as_json, _table)
    broken = [bot for bot, its in plan.handins.items() if its.first_failure or bot in plan.left_out]
    if broken and not convert(read_yaml(file), TournamentFile).excludes_broken:
        warn(
            f"`tournament` would stop at {abridged(list(map(plan.shown, broken)))}. To play as "
            "listed, write `broken_bots: exclude`."
        )
    elif not as_json and any(line.file for line in lines):
        flags = [] if sandbox is None else ["--sandbox" if sandbox else "--no-sandbox"]
        words: list[str | Path] = [file, "--out", out, *flags, *home.flags]
        if _is_for_marks(file, out):
            suggest_next("mark them", "grade", *words, "--save", unused_name("marks", ".csv"))
        elif (
            plan.schedule != "knockout"
            and len({bot.name for bot in plan.bots} - set(broken)) >= plan.players
        ):
            suggest_next("play the games", "tournament", *words)


def _is_for_marks(file: Path, out: Path) -> bool:
    """Whether these results are for `grade`. One file may describe a tournament too."""
    with open_if_begun(out) as results:
        return bool(results.header.marking if results else CourseFile(file).scheme)


def _table(lines: list[EntryLine]) -> str:
    rows = []
    for line in lines:
        who = " & ".join(member.name for member in line.members) or line.name
        name = who if who == line.name else f"{line.name}: {who}"
        if line.file:
            version = f"{line.version}{' (new)' * line.is_new}"
            verdict = "plays, though late" if line.is_late else "plays"
            rows.append([name, line.file, version, line.first_seen or "", verdict])
        else:
            rows.append([name, "", "", "", f"unranked: {line.unranked}"])
        for each in line.passed_over:
            rows.append(["", each.file, "", each.first_seen, f"passed over: {each.reason}"])
    return table_text(["Entrant", "File", "Version", "First seen", "Status"], rows)
