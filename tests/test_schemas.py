import json
import subprocess
import sys

import pytest
import yaml
from jsonschema import Draft202012Validator

from tests.user import ROOT, bots, unruly


def validator(name):
    schema = json.loads((ROOT / f"schemas/{name}.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_the_schemas_are_current():
    done = subprocess.run(
        [sys.executable, ROOT / "scripts/regenerate", "--check"], capture_output=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "path",
    sorted([*ROOT.glob("tournaments/*.yaml"), *ROOT.glob("bots/*/bot.yaml")]),
    ids=lambda path: str(path.relative_to(ROOT)),
)
def test_an_example_points_to_a_schema_and_satisfies_it(path):
    text = path.read_text()
    schema = path.parent / text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert schema.is_file()
    validator(schema.stem).validate(yaml.safe_load(text))


@pytest.mark.parametrize(("folder", "name"), [("rules", "rules"), ("boards", "board")])
def test_the_builtins(folder, name):
    paths = list(ROOT.glob(f"raceway_cli/games/*/builtin/{folder}/*.yaml"))
    assert len(paths) == 3
    for path in paths:
        validator(name).validate(yaml.safe_load(path.read_text()))


def test_a_schema_catches_mistakes():
    rules = validator("rules")
    assert rules.is_valid({"extends": "rolling-raceway", "squares": {"miss": None}})
    assert not rules.is_valid({"extends": "monza", "bonus_mvoe": True})
    assert not rules.is_valid({"dice": 3})
    assert not validator("message").is_valid({"type": "start", "seat": 0})
    assert not validator("reply").is_valid({"id": 2, "move": -1})


@pytest.mark.parametrize("rules", [("monza-pro", "--set", "bonus_move=true"), ("rolling-raceway",)])
def test_real_messages_and_replies(user, rules):
    wire = user.run(
        "play", unruly(), "random", "random", "--rules", *rules, "--wire", "--seed", 3
    ).stderr
    kinds = {">": validator("message"), "<": validator("reply")}
    lines = [line.split(" ", 2) for line in wire.splitlines()]
    assert len(lines) > 20
    for _, direction, text in lines:
        message = json.loads(text)
        kinds[direction].validate(
            message | {"legal": message["legal"][:5]} if "legal" in message else message
        )


@pytest.mark.slow
def test_real_output(user):
    field = bots(unruly("raise", "--turn", 9), "random")
    user.run("tournament", *field, "--deals", 3, "--out", "r.db")
    outputs = {
        "play": user.play(*field[1::2], "--replay", "game.json"),
        "replay": json.loads((user.folder / "game.json").read_text()),
        "games": user.games("r.db", "--faults")[0],
        "rated-game": user.games()[0],
        "leaderboard": user.json(
            "leaderboard", "r.db", "--format=json", "--times", "--head-to-head"
        ),
        "compare": user.json("compare", "greedy", "random", "--json", "--raw"),
        "tune": user.json("tune", unruly(), "--param", "a=1:2", "--deals", 1, "--raw", "--json"),
        "stats": user.json("stats", "r.db", "--json"),
        "sweep": user.json("sweep", "--vary=dice=5,6", "--deals=3", "--format=json"),
        "solve": user.json("solve", "--json"),
        "analyze": user.json("analyze", "game.json", "--json"),
        "check": user.json("bot", "check", unruly(), "--json"),
    }
    for name, output in outputs.items():
        validator(name).validate(output)
