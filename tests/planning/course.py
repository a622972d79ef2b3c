"""What students hand in, and running their contest without the cost of a command."""

import io
import os
import zipfile

from raceway_cli.bots.home import Home
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.reporter import Reporter, reporting
from raceway_cli.results.reader import open_results
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.runner import run_tournament

_SCRIPT = """import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        legal = message.get("legal")
        move = {{"move": ({move}) % len(legal)}} if legal else {{}}
        print(json.dumps({{"id": message["id"]}} | move), flush=True)
"""


def script(move=0):
    """A bot that plays the move at this index, which may be an expression."""
    return _SCRIPT.format(move=move)


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def hand_in(user, name, content, day=0):
    """Write an entry: a script's text, or a zip's files by name."""
    path = user.write(f"entries/{name}", zipped(content) if isinstance(content, dict) else content)
    os.utime(path, (1_700_000_000 + 86_400 * day,) * 2)
    return path


class Told(Reporter):
    text = ""

    def alert(self, text):
        self.text += text + "\n"

    note = alert


def run(user, out="r.db", file="cup.yaml", **options):
    """Run the tournament file, and return what it told the user."""
    told, out = Told(), user.folder / out
    with reporting(told):
        plan = read_plan(user.folder / file, Home(), out=out)
        run_tournament(plan, RunOptions(Home(), out, workers=1, **options))
    return told.text


def seeds(path):
    """Each game's seed, by its id."""
    with open_results(path) as results:
        return {row.id: row.record(results.setup, results.seeds).seed for row in results.rows()}
