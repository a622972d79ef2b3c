"""Whatever happens to the entries, between runs and during killed ones, versions stay apart."""

import json
import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from random import Random

import pytest

from tests.planning.course import zipped
from tests.user import kill_with_workers, wait_until

# It says which code and which weights it plays by, as it found them when it started.
BOT = """import json, sys
import brain
said = f"{brain.CODE} {open('weights').read()}"
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": 0, "info": said}), flush=True)
"""
CUP = "roster: roster.csv\nbots: [own/bot.py, greedy]\nsandbox: false\nlimits: {move_ms: 60000}"
RUN = "tournament", "cup.yaml", "--out", "r.db", "--workers", 2, "--format", "json", "--deals"
ENTRANTS = {"entrant-1": "ann", "entrant-2": "bob"}


def files_of(content):
    code, weights = content.split()
    return {"bot.py": BOT, "brain.py": f"CODE = {code!r}", "weights": weights}


class Course:
    """Two entrants and the organiser's own script, with what each should be playing by."""

    def __init__(self, user, random):
        self.user, self.random, self.uploads = user, random, 0
        self.history = {name: [] for name in ("ann", "bob", "bot")}
        self.expected, self.latest_file, self.stored = {}, {}, {}
        user.write("cup.yaml", CUP)
        user.write("roster.csv", "id,name,files\n1,ann,entries/ann*\n2,bob,entries/bob*\n")
        for name in self.history:
            self.edit(name)

    def put(self, name, content, new_file=False):
        self.history[name].append(content)
        self.expected[name] = content
        if name == "bot":
            for file, text in files_of(content).items():
                self.user.write("draft", text).replace(
                    self.user.write(f"own/.{file}", "").with_name(file)
                )
        else:
            self.upload(
                name, zipped(files_of(content) | {"bot.yaml": "run: python3 -S bot.py"}), new_file
            )

    def upload(self, name, content, new_file):
        if new_file or name not in self.latest_file:
            self.uploads += 1
            self.latest_file[name] = f"entries/{name}-{self.uploads}.zip"
        (self.user.folder / "entries").mkdir(exist_ok=True)
        self.user.write("draft", content).replace(self.user.folder / self.latest_file[name])

    def new_content(self, name):
        code, weights = self.expected.get(name, "0 0").split()
        other = self.random.randrange(10**9)
        return self.random.choice([f"{other} {weights}", f"{code} {other}"])

    def edit(self, name):
        self.put(name, self.new_content(name))

    def resubmit(self, name):
        self.put(name, self.new_content(name), new_file=True)

    def revert(self, name):
        self.put(name, self.random.choice(self.history[name]), new_file=True)

    def break_(self, name):
        if name != "bot":
            broken = self.random.choice([b"PK cut short", zipped({"bot.py": "def (:"})])
            self.upload(name, broken, new_file=True)

    def report(self, name):
        if name != "bot":
            self.uploads += 1
            self.user.write(f"entries/{name}-{self.uploads}.png", b"\x89PNG")

    def copy(self, _):
        """As `cp -r` does, but so that the oldest file gets the latest time."""
        entries = self.user.folder / "entries"
        for path in sorted(entries.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            shutil.copyfile(path, self.user.folder / "draft").replace(path)

    def change(self):
        changes = self.edit, self.resubmit, self.revert, self.break_, self.report, self.copy
        self.random.choice(changes)(self.random.choice(list(self.history)))

    def killed_run(self, name):
        """Change things while games are stored. The last change is to the bot of this name."""
        run = self.user.start(*RUN, 10**6)

        def play_on(games):
            goal = self.user.stored() + games
            wait_until(lambda: self.user.stored() >= goal or run.poll() is not None)

        for _ in range(2):
            play_on(self.random.randrange(1, 60))
            self.change()
        self.edit(name)
        play_on(self.random.randrange(1500, 2000))  # enough for every bot to be started again
        if run.poll() is None:
            kill_with_workers(run.pid)
        told = run.communicate()[1]
        assert run.returncode < 0 or "of the bot bot changed during the run" in told, told

    def check(self):
        """No game is gone or changed, and each version has played by one content."""
        with closing(sqlite3.connect(self.user.folder / "r.db")) as db:
            rows = db.execute("SELECT deal, bots, moves, info, faults FROM games").fetchall()
        now = {row[:2]: row for row in rows}
        assert now.items() >= self.stored.items()
        self.stored, said = now, defaultdict(set)
        for _, bots, _, info, faults in rows:
            assert faults is None
            if "greedy" in bots:
                said[bots.replace("greedy", "").strip(",")].update(json.loads(info).values())
        assert all(len(contents) == 1 for contents in said.values()), said
        versions = Counter((label.partition("@")[0], *each) for label, each in said.items())
        assert set(versions.values()) <= {1}, "content that came back became a new version"
        return said

    def whole_run(self):
        board = self.user.json(*RUN, 2)
        said, games = self.check(), self.user.games()
        labels = {label for game in games for label in game["id"].partition(":")[2].split(",")}
        playing = {label.partition("@")[0]: said[label] for label in labels - {"greedy"}}
        assert len(playing) == len(labels) - 1
        assert {ENTRANTS.get(bot, bot): each for bot, each in playing.items()} == {
            name: {content} for name, content in self.expected.items()
        }
        assert board["games"] == len(games)


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_no_rating_has_two_versions_and_no_game_is_lost(user, seed):
    course = Course(user, Random(seed))
    course.whole_run()
    for name in course.history:
        course.resubmit(name)
        for _ in range(3):
            course.change()
        course.killed_run(name)
        course.check()
        course.whole_run()
    assert len(course.check()) > 5
    assert f"{len(course.stored):,} games" in user.run("replay", "r.db", "--verify").stdout
