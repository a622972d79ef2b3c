"""`raceway bot test`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.position_tests import PositionReport, read_tests, run_tests
from raceway_cli.bots.seating import seat_bot
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.players.player import Player
from raceway_cli.text import counted, printable

_BEST_SHOWN = 3


def test(
    bot: options.BotArgument,
    path: Annotated[Path, Argument(metavar="FILE", help="JSON lines with `turn` and `best`.")],
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    as_json: options.Json = False,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Put positions to a bot, and see whether it finds the best moves.

    Exits with 1 if it faults, or if a move is not among its line's `best`.

    \b
    Example:
      raceway games cup.db --decisions --values --save positions.jsonl
      raceway bot test ./mybot positions.jsonl
    """
    home = Home(home_dir)
    found = find_bot(bot, home)
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit)
    setups = [options.setup_from(rules, board, changes)]
    if not (rules or board or changes):
        setups += map(load_rules, builtin("rules"))

    def make_player(setup: Setup, players: int) -> Player:
        return seat_bot(found, setup, players, limits, home, sandbox)

    report = run_tests(read_tests(path, setups), found.name, make_player)
    if as_json:
        print_json(report)
    else:
        print("\n".join(map(printable, _report_lines(report, found.name, path))))
    raise Exit(1 if report.failures else 0)


def _report_lines(report: PositionReport, name: str, path: Path) -> list[str]:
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
    return lines
