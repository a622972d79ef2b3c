"""What a bot that burns CPU between its turns takes from one that thinks by the clock."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import fmean

from benchmarks.common import CLONE, ROOT, report

THINKER = """
import json, sys, time
for line in sys.stdin:
    if "id" in (message := json.loads(line)):
        wall, cpu = time.monotonic(), time.process_time()
        while message["type"] == "turn" and time.monotonic() < wall + 0.03:
            pass
        got = (time.process_time() - cpu) / 0.03
        print(json.dumps({"id": message["id"], "move": 0, "info": str(got)}), flush=True)
"""


def thinking(threads: int, *flags: str) -> float:
    """The part of its time for which the thinker has a core, in its games against that burner."""
    burner = f"burner=python3 {ROOT / 'tests/programs/unruly.py'} burn {threads}"
    field = "--bot", "thinker.py", "--bot", burner, "--bot", "greedy"
    CLONE.tournament("burning.db", 16, *field, *flags)
    with closing(sqlite3.connect("burning.db")) as db:
        rows = db.execute("SELECT info FROM games WHERE names = 'burner,thinker'")
        said = [json.loads(info) for (info,) in rows if info]
    return fmean(float(got) for game in said for got in game.values())


def burning() -> None:
    """On two workers, with and without the sandbox and --pin."""
    Path("thinker.py").write_text(THINKER)
    for flags in ((), ("--sandbox",), ("--pin",)):
        alone = thinking(0, *flags)
        for threads in (1, 8):
            lost = 1 - thinking(threads, *flags) / alone
            what = " ".join([f"Thinking lost to a burner on {threads} threads", *flags])
            report(what, f"{lost:.1%}", "under 10%", lost < 0.1)
