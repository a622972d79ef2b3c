"""Training and judging, beside a release that is installed and run in turn.

In an agent's step, the rules and their dice take about two fifths of the time. To measure the luck
of a game of `monza-pro`, about 1,900 ends of turns are judged. Their estimates and the network take
a third of that time, and playing the game again takes a sixth.
"""

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import CLONE, ROOT, Raceway, install, report, run
from benchmarks.site import DEALS, FIELD

RELEASE = "047f335"
AGENT_STEPS = str(Path(__file__).with_name("agent_steps.py"))
STEPS = {"monza": 100_000, "rolling-raceway": 100_000, "monza-pro": 40_000}
PRO = ("--rules", "monza-pro")
LUCK = {"monza-pro": (700, 3), "rolling-raceway": (200, 0.9)}
"""The deals for each of three pairs of bots, and the floor."""
ADDED_GAMES = {"ur": "tests/programs/raceway-ur", "pig": "docs/examples/raceway-pig"}

Rate = Callable[[], float]


def compare(what: str, floor: float, ours: Rate, theirs: dict[str, Rate]) -> None:
    """Report our rate, and its ratio to each of theirs, as the medians of three runs in turn.

    The floor holds against the first of theirs."""
    rounds = [[rate() for rate in (ours, *theirs.values())] for _ in range(3)]
    report(what, f"{median(rates[0] for rates in rounds):,.1f}")
    for column, name in enumerate(theirs, 1):
        ratio = median(rates[0] / rates[column] for rates in rounds)
        value = f"{median(rates[column] for rates in rounds):,.1f} : {ratio:.2f} times"
        target = (f"at least {floor}", ratio >= floor) if column == 1 else ()
        report(f"  {name}", value, *target)


def learning() -> None:
    old = install(RELEASE)
    for rules in STEPS:
        baselines = {
            f"SyncVectorEnv over gym_env at {RELEASE}": partial(agent_steps, old, "sync", rules),
            f"one gym_env at {RELEASE}": partial(agent_steps, old, "single", rules),
        }
        ours = partial(agent_steps, CLONE, "vector", rules)
        compare(f"vector_env of {rules}, steps a CPU second", 5, ours, baselines)

    def beside(what: str, floor: float, rate: Callable[[Raceway], float]) -> None:
        compare(what, floor, partial(rate, CLONE), {f"at {RELEASE}": partial(rate, old)})

    for rules, (deals, floor) in LUCK.items():
        field = "--rules", rules, "--bot=expert", "--bot=greedy", "--bot=random"
        old.tournament("few.db", 1, *field)
        old.tournament("many.db", 1 + deals, *field)
        for raceway in CLONE, old:  # tables are worked out once, and kept
            rating_time(raceway, "few.db")
        beside(f"Luck of {rules}, games a CPU second", floor, partial(luck, 6 * deals))
        pairs = zip(stored_luck(CLONE), stored_luck(old), strict=True)
        gap = max(abs(ours - theirs) for ours, theirs in pairs)
        report("  the largest difference in a game's luck", f"{gap:.0e}", "1e-09", gap < 1.1e-9)

    old.tournament("field.db", DEALS, *PRO, "--schedule", "sample", *FIELD)
    beside("Site of 100 bots of monza-pro, in a minute", 2, sites_a_minute)

    folders = [str(ROOT / folder) for folder in ADDED_GAMES.values()]
    run(sys.executable, "-m", "pip", "install", "--target", "added-games", *folders)
    for game in ADDED_GAMES:
        beside(f"train on {game}, games a CPU second", 3, partial(games_learnt, game))
    for game in ADDED_GAMES:
        lead = train(CLONE, game, "--minutes", "2")[0]["strength"] or {"elo": 0, "error": 0}
        value = f"{lead['elo']:+.0f} ± {lead['error']:.0f} Elo"
        met = lead["elo"] > lead["error"]
        report(f"master against greedy at {game}, after two minutes", value, "ahead", met)


def agent_steps(raceway: Raceway, kind: str, rules: str) -> float:
    return float(raceway.python(AGENT_STEPS, kind, rules, str(STEPS[rules])).output)


def luck(games: int, raceway: Raceway) -> float:
    """The rate of `leaderboard --adjust-luck`, by the time that so many more games take."""
    start_up = rating_time(raceway, "few.db")
    return games / (rating_time(raceway, "many.db") - start_up)


def rating_time(raceway: Raceway, results: str) -> float:
    copy = shutil.copy(results, f"luck-{raceway.name}.db")
    return raceway.run("leaderboard", copy, "--adjust-luck", "--workers=1").cpu


def stored_luck(raceway: Raceway) -> list[float]:
    with closing(sqlite3.connect(f"luck-{raceway.name}.db")) as db:
        return [json.loads(luck)[0] for (luck,) in db.execute("SELECT luck FROM games")]


def sites_a_minute(raceway: Raceway) -> float:
    return 60 / raceway.run("site", "field.db", "--out", f"site-{raceway.name}").seconds


def games_learnt(game: str, raceway: Raceway) -> float:
    """The matches at the end count as well."""
    training, cpu = train(raceway, game, "--minutes", "0.5", "--workers", "1")
    return training["games"] / cpu


def train(raceway: Raceway, game: str, *flags: str) -> tuple[dict, float]:
    """What training from nothing comes to, and the CPU time that it takes."""
    shutil.rmtree("untrained", ignore_errors=True)
    with_games = raceway._replace(env=raceway.env | {"PYTHONPATH": os.path.abspath("added-games")})
    done = with_games.run("train", "--rules", game, "--home", "untrained", "--json", *flags)
    return json.loads(done.output), done.cpu
