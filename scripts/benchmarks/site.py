"""The time and the size of a large field's site."""

from pathlib import Path

from benchmarks.common import CLONE, report

BOTS, DEALS = 100, 20
FIELD = [f"--bot=bot-{n}={'greedy' if n % 2 else 'random'}" for n in range(BOTS)]


def site() -> None:
    """Write the site of a hundred bots, for each built-in set of rules."""
    for rules, players in ("monza", 2), ("monza-pro", 2), ("monza-pro", 4), ("rolling-raceway", 4):
        setup = ("--rules", rules, "--players", str(players), "--schedule", "sample")
        CLONE.tournament("field.db", DEALS, *setup, *FIELD)
        written = CLONE.run("site", "field.db", "--out", "site")
        size = sum(file.stat().st_size for file in Path("site").rglob("*") if file.is_file()) / 1e6
        value = f"{written.seconds:.0f} s ({written.cpu:.0f} CPU), {size:.0f} MB"
        met = written.seconds < 60 and size < 50
        report(f"Site of {BOTS} bots: {rules}, {players} seats", value, "60 s, 50 MB", met)
