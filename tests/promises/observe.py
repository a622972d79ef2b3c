"""What a program can see of the installed raceway, through its commands and public API alone.

`record.py` runs these functions on a release, and the tests run them on today's code.
"""

import hashlib
import inspect
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import raceway_cli as raceway

HERE = Path(__file__).resolve().parent
RELEASES = sorted((HERE / "releases").glob("*"))
RACEWAY = str(Path(sys.executable).with_name("raceway"))
CHUTES = str(HERE / "chutes-and-ladders.yaml")  # as a user's copy from the first release has it

SETUPS = {
    "monza": ("monza", {}),
    "monza-bonus": ("monza", {"bonus_move": True}),
    "monza-longest": ("monza", {"path": "longest"}),
    "monza-pro": ("monza-pro", {}),
    "monza-pro-bonus-longest": ("monza-pro", {"bonus_move": True, "path": "longest"}),
    "rolling-raceway": ("rolling-raceway", {}),
    "chutes-and-ladders": (CHUTES, {}),
}
SEEDS = ("1", "2", "é")
TRAINED = "--rules rolling-raceway --set laps=1"

# These run among a release's stored files.
JSON_COMMANDS = [
    "play quitter greedy --seed 1 --json",
    "replay monza.json --json",
    "replay rolling-raceway.json --json",
    "games cup.db",
    "leaderboard cup.db --format json --times --head-to-head --adjust-luck",
    "tournament cup.yaml --out cup.db --format json --workers 1",
    "compare greedy random --seed 1 --json --raw --workers 1",
    "stats cup.db --json",
    "solve --json",
    "analyze monza.json --json",
    "analyze cup.db --json",
    "bot check ada --rules monza --json",
    "bot list --json",
    "leaderboard season --format json --reveal",
    "games cup.db --decisions --values",
    "sweep --deals 2 --bot greedy --seed 1 --format json --workers 1",
]


def run(command, folder="."):
    """Run raceway in a folder that has its own home, and return what it printed."""
    words = [RACEWAY, "--home", "home", *shlex.split(command)]
    done = subprocess.run(words, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, f"raceway {command}\n{done.stdout}{done.stderr}"
    return done.stdout


def digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def season(folder):
    """A hash of each race's games, and the season's ratings with and without its secret race."""
    found = {
        race: digest(run(f"games season/race-{race}.db", folder)) for race in ("oval", "speedway")
    }
    for flags in ("--format json", "--format json --reveal"):
        board = json.loads(run(f"leaderboard season {flags}", folder))
        found[flags] = [[row["bot"], row["elo"]] for row in board["standings"]]
        found[flags] += [[entry["bot"], None] for entry in board["unranked"]]
    return found


def trained_game(folder):
    """A game that `master` can play only by the weights in the home."""
    return json.loads(run(f"play master greedy {TRAINED} --seed 1 --json", folder))


def flags(command):
    """The flags in a command's help, with the choices of those that list them."""
    options = run(f"{command} --help").partition("\nOptions:")[2]
    found = []
    for names, choices in re.findall(r"^  (-[-\w]+(?:, -[-\w]+)*)(?: <(\S+)>)?", options, re.M):
        found += names.split(", ")
        found += [f"{names}={choice}" for choice in choices.split("|") if "|" in choices]
    return sorted(found)


def commands(parent=""):
    """Every command and subcommand that the help lists."""
    yield parent
    listed = run(f"{parent} --help").partition("\nCommands:")[2]
    for name in re.findall(r"^  ([a-z][-a-z]*)  ", listed, re.M):
        yield from commands(f"{parent} {name}".strip())


def key_paths(value, path=""):
    """The path of every key in a JSON value, such as `.faults.seat`. Lists add nothing to it."""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    paths = set()
    if isinstance(value, dict):
        for key, item in value.items():
            paths |= {f"{path}.{key}", *key_paths(item, f"{path}.{key}")}
    return paths


def printed_keys(command, folder):
    text = run(command, folder)
    documents = text.splitlines() if command.startswith("games") else [text]
    return sorted(key_paths([json.loads(document) for document in documents]))


def schema_keys(file):
    """The path of every key that a JSON Schema describes."""
    schema = json.loads(file.read_text())

    def walk(node, path, references):
        if not isinstance(node, dict):
            return
        if (name := node.get("$ref", "").rpartition("/")[2]) and name not in references:
            yield from walk(schema["$defs"][name], path, {*references, name})
        for key, child in node.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from walk(child, f"{path}.{key}", references)
        for child in [*node.get("anyOf", ()), *node.get("prefixItems", ()), node.get("items")]:
            yield from walk(child, path, references)
        yield from walk(node.get("additionalProperties"), f"{path}.*", references)

    return sorted(set(walk(schema, "", set())))


def parameters():
    """For each public function, its parameters in order, spelt as in `seed=None`.

    Those that can only be given by name begin with `*`.
    """
    setup = raceway.load_rules()
    game = setup.new_game(2, "1")
    functions = {name: getattr(raceway, name) for name in raceway.__all__ if name.islower()}
    functions |= {"Limits": raceway.Limits, "Game.play": game.play, "Game.forfeit": game.forfeit}
    functions["Setup.new_game"] = setup.new_game

    def spell(parameter):
        star = "*" if parameter.kind is parameter.KEYWORD_ONLY else ""
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        return star + parameter.name + default

    spelt = {
        name: [spell(parameter) for parameter in inspect.signature(function).parameters.values()]
        for name, function in functions.items()
    }
    spelt["Setup.new_game"] = spelt["Setup.new_game"][:2]  # the manual gives no others
    return spelt


def load(name):
    rules, overrides = SETUPS[name]
    return raceway.load_rules(rules, overrides=overrides)


def messages(name, folder):
    """For each of a few games, all the lines sent to the bot in one seat."""
    log = folder / "messages.jsonl"
    bot = [sys.executable, "-S", str(HERE / "bot.py")]
    logging = "ada=" + shlex.join([*bot, f"log:{log}"])
    quitter = "quitter=" + shlex.join([*bot, "forfeit:2"])
    tables = {
        "2 seats": [logging, "greedy"],
        "4 seats": ["random", "greedy", logging, "random"],
        "a forfeit ends it": [quitter, logging],
        "a forfeit among 4": ["greedy", quitter, "random", logging],
    }
    sent = {}
    for table, bots in tables.items():
        for seed in SEEDS[:1] if quitter in bots else SEEDS:
            limits = raceway.Limits(move_ms=60_000, bank_ms=0)  # so that `time_ms` never varies
            raceway.play(load(name), bots, seed=seed, limits=limits)
            sent[f"{table}, seed {seed}"] = log.read_text("utf-8").splitlines()
            log.unlink()
    return sent


def message_digest(lines, known_keys):
    """A hash of messages, less any keys and types that were added since `known_keys`."""

    def known(value, path):
        if isinstance(value, list):
            return [known(item, path) for item in value]
        if isinstance(value, dict):
            keys = sorted(key for key in value if f"{path}.{key}" in known_keys)
            return {key: known(value[key], f"{path}.{key}") for key in keys}
        return value

    sent = [known(json.loads(line), "") for line in lines]
    return digest([m for m in sent if m["type"] in ("hello", "start", "turn", "end")])


def moves(name, bot, seats):
    """A hash of the moves and outcomes of a few games between copies of a built-in bot."""
    setup = load(name)
    records = [raceway.play(setup, [bot] * seats, seed=seed) for seed in SEEDS]
    return digest([(r.moves, r.outcome.ranks, r.outcome.rounds, r.outcome.ending) for r in records])


def stories(name, folder):
    """The lines that `play` tells of a game for two, and of one for four with a forfeit."""
    rules, overrides = SETUPS[name]
    changes = [f"--set={key}={json.dumps(value)}" for key, value in overrides.items()]
    quitter = "quitter=" + shlex.join([sys.executable, "-S", str(HERE / "bot.py"), "forfeit:3"])
    tables = {"2 seats": ["greedy", "random"], "4 seats": ["random", quitter, "greedy", "random"]}
    options = ["--rules", rules, *changes, "--seed=7", "--no-time-limit"]
    return {
        table: run(shlex.join(["play", *bots, *options]), folder).splitlines()
        for table, bots in tables.items()
    }


def line_digests(lines):
    """A short hash of each line of a story, which is what a release's record keeps of it."""
    return " ".join(digest(line)[:6] for line in lines)
