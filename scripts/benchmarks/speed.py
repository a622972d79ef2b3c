"""The table of speeds: compiled, interpreted, and against another commit run in turn."""

import multiprocessing
import os
import select
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks.common import (
    CLONE,
    INSTANT,
    INTERPRETED,
    ROOT,
    Raceway,
    install,
    new_environment,
    report,
    run,
)

RELEASE = "67d5ade"
"""The commit against which the floors hold."""
INTERPRETED_FLOOR = 0.9
ROUND_TRIPS = 200_000
GREEDY = ("--bot", "greedy", "--bot", "greedy")
EXPERTS = ("--bot", "expert", "--bot", "expert")
# No weights are shipped for these rules. The part `learning` times luck with weights.
NO_WEIGHTS = ("--set", "max_rounds=999")
ENGINE = str(Path(__file__).with_name("engine.py"))


class Case(NamedTuple):
    name: str
    floor: float
    size: int
    measure: Callable[[Raceway, int], float]
    """Returns a rate, given how many games or deals to measure it over."""


def cases() -> Iterator[Case]:
    sizes = {"monza": 10_000, "rolling-raceway": 8000, "monza-pro": 2000}
    for rules, size in sizes.items():
        floor = 4 if rules == "monza-pro" else 2
        yield Case(f"Stepping {rules}, decisions", floor, size, partial(engine, "stepping", rules))
    for rules, size in sizes.items():
        yield Case(f"Rollouts of {rules}, games", 4, size, partial(engine, "rollouts", rules))
    for rules, size in sizes.items():
        measure = partial(decisions_a_second, (*INSTANT, "--rules", rules))
        yield Case(
            f"C bots at {rules}, decisions", 2 if rules == "monza-pro" else 1.3, size, measure
        )
    measure = partial(decisions_a_second, GREEDY)
    yield Case("greedy at monza, decisions", 2, 20_000, measure)
    sizes = {"monza": 4000, "rolling-raceway": 1600, "monza-pro": 800}
    for rules, size in sizes.items():
        measure = partial(decisions_a_second, (*EXPERTS, "--rules", rules))
        yield Case(f"expert at {rules}, decisions", 2, size, measure)
    for rules, size in sizes.items():
        yield Case(f"--adjust-luck of {rules}, games", 2, 2 * size, partial(luck_a_second, rules))


def engine(measure: str, rules: str, raceway: Raceway, games: int) -> float:
    return float(raceway.python(ENGINE, measure, rules, str(games)).output)


def decisions_a_second(
    flags: tuple[str, ...], raceway: Raceway, deals: int, workers: int = 2
) -> float:
    """The rate of a whole tournament, from the command's start to its leaderboard."""
    seconds = raceway.tournament("speed.db", deals, *flags, workers=workers).seconds
    with closing(sqlite3.connect("speed.db")) as db:
        query = "SELECT sum(json_array_length(moves)), count(faults) FROM games"
        decisions, faults = db.execute(query).fetchone()
    if faults:
        sys.exit(f"{faults} games had a fault")
    return decisions / seconds


def luck_a_second(rules: str, raceway: Raceway, deals: int) -> float:
    """Games measured and rated by `leaderboard --adjust-luck`, without weights."""
    played = f"{raceway.programs.parent.name}-{rules}-{deals}.db"
    if not os.path.exists(played):
        raceway.tournament(played, deals, *GREEDY, "--rules", rules, *NO_WEIGHTS)
    shutil.copy(played, "luck.db")
    return 2 * deals / raceway.run("leaderboard", "luck.db", "--adjust-luck").seconds


def table(against: str | None, quick: bool) -> None:
    """Each rate, a second. Runs take turns, since a machine's pace drifts."""
    other = install(against) if against else None
    ours = [CLONE] if quick else [CLONE, INTERPRETED]
    everyone = [*ours, other] if other else ours
    commit = run("git", "-C", str(ROOT), "rev-parse", f"{against or 'HEAD'}^{{commit}}").output
    has_floors = other is not None and commit.startswith(RELEASE) and not quick
    for raceway in everyone:  # solutions are worked out once, and kept
        for rules in "monza", "monza-pro", "rolling-raceway":
            flags = *EXPERTS, "--rules", rules
            raceway.tournament("warm.db", 1, *flags)
            raceway.tournament("warm.db", 1, *flags, *NO_WEIGHTS, "--adjust-luck")

    for case in cases():
        size = case.size // 4 if quick else case.size
        rounds = [[case.measure(each, size) for each in everyone] for _ in range(1 if quick else 3)]
        for column, raceway in enumerate(ours):
            name = case.name if raceway is CLONE else "  interpreted"
            value, floor = f"{median(rates[column] for rates in rounds):,.0f}", 0.0
            ratio = median(rates[column] / rates[-1] for rates in rounds)
            if other:
                value += f" = {ratio:.2f} times"
            if has_floors:
                floor = case.floor if raceway is CLONE else INTERPRETED_FLOOR
            report(name, value, f"at least {floor}" if floor else "", ratio >= floor)
    for rules in "monza", "rolling-raceway":
        microseconds = 1e6 / engine("copying", rules, CLONE, 2000)
        report(
            f"Copying a position of {rules}", f"{microseconds:.2f} µs", "under 1", microseconds < 1
        )


def bare_loop() -> None:
    """The most that a referee in Python could do: write a fixed line, poll, read."""
    bot = subprocess.Popen("instant/bot", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert bot.stdin and bot.stdout
    to_bot, from_bot = bot.stdin.fileno(), bot.stdout.fileno()
    line = b'{"type":"turn","id":2,"pad":"'.ljust(1097, b"x") + b'"}\n'
    poll = select.poll()
    poll.register(from_bot, select.POLLIN)
    for _ in range(ROUND_TRIPS):
        os.write(to_bot, line)
        poll.poll(1000)
        os.read(from_bot, 4096)
    bot.communicate()


def bare_round_trips() -> float:
    """Round trips a second of two bare loops side by side."""
    loops = [multiprocessing.get_context("fork").Process(target=bare_loop) for _ in range(2)]
    began = perf_counter()
    for loop in loops:
        loop.start()
    for loop in loops:
        loop.join()
    return 2 * ROUND_TRIPS / (perf_counter() - began)


def pipes() -> None:
    """A tournament of instant bots beside the bare loop, on one worker, and pinned.

    The kernel and the bots take about half of the CPU time. The rest is spread over the rules,
    JSON, the clock, the checks and storing. In `monza-pro` a roll can have hundreds of moves, and
    encoding them takes about a fifth."""
    play = partial(decisions_a_second, raceway=CLONE, deals=10_000)
    rounds = [
        (bare_round_trips(), play(INSTANT), play(INSTANT, workers=1), play((*INSTANT, "--pin")))
        for _ in range(3)
    ]
    bare, two, one, pinned = map(median, zip(*rounds, strict=True))
    report("The bare loop, round trips a second", f"{bare:,.0f}")
    report("C bots at monza, decisions a second", f"{two:,.0f} = {two / bare:.0%}")
    report("  with --pin", f"{pinned:,.0f} = {pinned / bare:.0%}")
    report("Two workers against one", f"{two / one:.2f} times", "at least 1.7", two / one >= 1.7)


def openspiel() -> None:
    """OpenSpiel's dice games, stepped from Python as ours are."""
    theirs = Raceway("OpenSpiel", new_environment("openspiel", "open-spiel"), {})
    games = [
        (CLONE, "stepping", "monza", 10_000),
        (theirs, "openspiel", "pig", 2000),
        (theirs, "openspiel", "backgammon", 400),
    ]
    for who, measure, game, size in games:
        rate = median(engine(measure, game, who, size) for _ in range(3))
        report(f"Stepping {game} ({who.name}), decisions a second", f"{rate:,.0f}")
