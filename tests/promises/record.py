"""Record what a release promises, so that the tests beside this file hold later code to it.

    CHECKOUT/.venv/bin/python tests/promises/record.py NAME CHECKOUT

CHECKOUT is a checkout of the release, installed in the Python that runs this. The record goes to
releases/NAME, and is never written again.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import observe
from observe import run

import raceway_cli as raceway

# Results files hold the paths of their bots, so they are written in a folder that tells nothing.
FOLDER = Path("/tmp/example")

TOURNAMENTS = {
    "cup": "name: Cup\nbots: [./bot, quitter, ada@1, greedy]\ndeals: 2\nseed: cup\n",
    "sample": (
        "rules: rolling-raceway\nschedule: sample\nplayers: 3\ndeals: 2\nseed: sample\n"
        "bots: [a=greedy, b=greedy, c=random, d=random, e=random]\n"
    ),
    "killed": "bots: [./bot, greedy]\ndeals: 8\nseed: killed\nlimits: {move_ms: 600000}\n",
}
SEASON = """\
name: Season
roster: roster.csv
bots: [greedy]
deals: 2
seed: season
races:
  - {name: Oval, rules: monza}
  - {name: Speedway, rules: rolling-raceway, weight: 2, secret: true}
"""


def write_bot(name, *arguments):
    Path(name).mkdir(exist_ok=True)
    shutil.copy(observe.HERE / "bot.py", name)
    Path(name, "bot.yaml").write_text(f"run: {json.dumps(['python3', 'bot.py', *arguments])}\n")


def stored_games(path):
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        return db.execute("SELECT count(*) FROM games").fetchone()[0]
    return 0


def kill_a_run():
    Path("pause").touch()
    words = ["tournament", "killed.yaml", "--out", "killed.db", "--workers", "1", "--home", "home"]
    with subprocess.Popen([observe.RACEWAY, *words]) as process:
        while stored_games("killed.db") < 2:
            assert process.poll() is None, "the run ended before it could be killed"
            time.sleep(0.1)
        process.kill()
    Path("pause").unlink()


def write_season():
    """A roster with a resubmission and a missing entry, and the site of its races."""
    Path("season.yaml").write_text(SEASON)
    rows = (f"{number},{name},entries/{name}*\n" for number, name in enumerate(["A", "B", "C"], 7))
    Path("roster.csv").write_text("id,name,files\n" + "".join(rows))
    Path("entries").mkdir()
    shutil.copy(observe.HERE / "bot.py", "entries/A.py")
    for arguments in ([], ["forfeit:4"]):
        write_bot("entries/B", *arguments)
        run("tournament season.yaml --out season --replay-changed")
    run("site season --out site --games 1")


def write_files():
    for name, text in TOURNAMENTS.items():
        Path(f"{name}.yaml").write_text(text)
    for arguments in ([], ["version:2"]):
        write_bot("entry", *arguments)
        run("submit entry --name ada --rules monza")
    shutil.rmtree("entry")
    write_bot("bot")
    write_bot("quitter", "forfeit:4")
    run("tournament cup.yaml --out cup.db --adjust-luck")
    run("tournament sample.yaml --out sample.db")
    run("play ada greedy --seed 1 --replay monza.json")
    run("play ada quitter random --rules rolling-raceway --seed 1 --replay rolling-raceway.json")
    write_season()
    run(f"train {observe.TRAINED} --minutes 0.1 --seed 1")
    kill_a_run()


def read_files():
    """What the release itself makes of its files. This changes them."""
    found = {
        "bots": json.loads(run("bot list --json")),
        "replays": {
            name: json.loads(run(f"replay {name}.json --json"))
            for name in ("monza", "rolling-raceway")
        },
        "results": {},
    }
    for name in TOURNAMENTS:
        games = observe.digest(run(f"games {name}.db"))
        run(f"tournament {name}.yaml --out {name}.db --deals 9")
        found["results"][name] = {
            "games": games,
            "9 deals": observe.digest(run(f"games {name}.db")),
        }
    found["season"] = {"stored": observe.season(".")}
    run("tournament season.yaml --out season --deals 3")
    found["season"]["3 deals"] = observe.season(".")
    found["master"] = observe.trained_game(".")
    return found


def interface(checkout):
    return {
        "flags": {command: observe.flags(command) for command in observe.commands()},
        "printed": {
            command: observe.printed_keys(command, ".") for command in observe.JSON_COMMANDS
        },
        "schemas": {
            file.name: observe.schema_keys(file) for file in sorted(checkout.glob("schemas/*.json"))
        },
        "names": raceway.__all__,
        "parameters": observe.parameters(),
    }


def games(name):
    sent = observe.messages(name, FOLDER)
    keys = observe.key_paths([json.loads(line) for lines in sent.values() for line in lines])
    moves = {}
    for bot in ("random", "greedy", "expert", "perfect"):
        for seats in (2, 4):
            with suppress(raceway.BadInput):  # `perfect` plays only what can be solved
                moves[f"{bot} {seats}"] = observe.moves(name, bot, seats)
    return {
        "setup": observe.load(name).digest,
        "keys": sorted(keys),
        "messages": {game: observe.message_digest(lines, keys) for game, lines in sent.items()},
        "moves": moves,
        "stories": {
            table: observe.line_digests(lines)
            for table, lines in observe.stories(name, FOLDER).items()
        },
    }


def save(path, sections):
    """Write JSON with a line for each entry of each section."""
    blocks = []
    for name, section in sections.items():
        text = json.dumps(section)
        if isinstance(section, dict):
            lines = [f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in section.items()]
            text = "{\n" + ",\n".join(lines) + "\n}"
        blocks.append(f"{json.dumps(name)}: {text}")
    path.write_text("{" + ",\n".join(blocks) + "}\n")


def main(name, checkout):
    checkout = Path(checkout).resolve()
    assert Path(raceway.__file__).is_relative_to(checkout), "run this with the release's Python"
    target = observe.HERE / "releases" / name
    FOLDER.mkdir()
    os.chdir(FOLDER)
    os.environ["RACEWAY_HOME"] = "home"
    try:
        write_files()
        rebuilt = shutil.ignore_patterns("cache", "builds", "*-shm", ".*lock*", "__pycache__")
        shutil.copytree(FOLDER, target / "files", ignore=rebuilt)
        save(target / "files.json", read_files())
        save(target / "interface.json", interface(checkout))
        save(target / "games.json", {name: games(name) for name in observe.SETUPS})
    finally:
        shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main(*sys.argv[1:])
