"""Starting, stopping, memory and large jobs."""

import json
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter, sleep

from benchmarks.common import CLONE, INSTANT, report, run


def startup() -> None:
    """How long a command takes to start."""
    commands = [(sys.executable, "-c", "pass"), (CLONE.command, "play"), (CLONE.command, "--help")]
    rounds = [[run(*command).seconds for command in commands] for _ in range(21)]
    python, *others = map(median, zip(*rounds, strict=True))
    for (_, argument), seconds in zip(commands[1:], others, strict=True):
        value = f"{seconds * 1000:.0f} ms = {seconds / python:.1f} times"
        what = f"raceway {argument}, against python -c pass"
        report(what, value, "under 20", seconds < 20 * python)


def stop() -> None:
    """How long Ctrl-C takes to end a run."""
    Path("stuck.sh").write_text("""read _; echo '{"id":1}'; read _ && sleep 60""")
    command = [
        CLONE.command,
        "tournament",
        "--bot",
        "stuck.sh",
        "--bot",
        "greedy",
        "--no-time-limit",
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        sleep(2)
        began = perf_counter()
        process.send_signal(signal.SIGINT)
    seconds = perf_counter() - began
    met = seconds < 2 and process.returncode == 130
    report("Ctrl-C while a bot thinks", f"{seconds:.2f} s", "under 2 s", met)


def scale() -> None:
    """Time and memory for a million games, and for a thousand bots."""
    small, large = (CLONE.tournament(f"{n}.db", n, *INSTANT) for n in (50_000, 500_000))
    growth = large.peak_mb / small.peak_mb
    value = f"{large.peak_mb:.0f} MB = {growth:.2f} times"
    met = growth <= 1.2 and large.peak_mb < 150
    report("Peak memory: a million games, against 100,000", value, "1.2 times, 150 MB", met)

    small, large = (CLONE.run("leaderboard", f"{n}.db") for n in (50_000, 500_000))
    value, met = f"{large.seconds:.1f} s, {large.peak_mb:.0f} MB", large.seconds < 10
    report("Leaderboard of a million games", value, "10 s, 300 MB", met and large.peak_mb < 300)
    growth = large.seconds / small.seconds
    report("  its time against 100,000 games", f"{growth:.1f} times", "at most 10", growth <= 10)

    with open("million.jsonl", "w") as lines:
        subprocess.run([CLONE.command, "games", "500000.db"], stdout=lines, check=True)
    read = CLONE.run("leaderboard", "million.jsonl")
    value, met = f"{read.seconds:.1f} s, {read.peak_mb:.0f} MB", read.seconds < 10
    report("  from JSON lines", value, "10 s, 300 MB", met and read.peak_mb < 300)

    write_field("field.jsonl", bots=1000, games=50_000)
    seconds = CLONE.run("leaderboard", "field.jsonl").seconds
    report("Leaderboard of 1,000 bots in 50,000 games", f"{seconds:.1f} s", "10 s", seconds < 10)


def write_field(path: str, bots: int, games: int) -> None:
    """Write made-up games between random pairs of bots, whose ratings spread by 200 Elo."""
    random = Random(1)
    ratings = [random.gauss(0, 200) for _ in range(bots)]
    with open(path, "w") as lines:
        for _ in range(games):
            a, b = random.sample(range(bots), 2)
            won = random.random() < 1 / (1 + 10 ** ((ratings[b] - ratings[a]) / 400))
            game = {"bots": [f"bot-{a}", f"bot-{b}"], "ranks": [1, 2] if won else [2, 1]}
            print(json.dumps(game), file=lines)


def cluster() -> None:
    """The caller's own CPU time for a game bounds how many workers it can feed."""
    if not find_spec("distributed"):
        report("Cluster", "not measured", "needs the cluster extra: RACEWAY_EXTRA=cluster")
        return
    dask, known = [sys.executable, "-m", "dask"], ["--scheduler-file", "scheduler.json"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", *known]
    worker = [*dask, "worker", *local, "--nthreads", "1", "--no-nanny", "--local-directory", "dask"]
    commands = [[*dask, "scheduler", *local, "--port", "0"], worker, worker]
    processes = [subprocess.Popen(command, **quiet) for command in commands]
    try:
        sleep(5)
        address = json.loads(Path("scheduler.json").read_text())["address"]
        # The difference of two runs leaves out what it costs to start.
        small, large = (
            CLONE.tournament("cluster.db", n, *INSTANT, "--cluster", address)
            for n in (5000, 55_000)
        )
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait()
    played, stored = 100_000 / (large.seconds - small.seconds), 100_000 / (large.cpu - small.cpu)
    report("Cluster: games a second, two workers on this machine", f"{played:,.0f}")
    report("  games stored for each CPU second of the caller", f"{stored:,.0f}")
    report("  so the workers like these that it can feed", f"{stored / (played / 2):.0f}")
