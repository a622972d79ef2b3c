"""Whatever is in a file, reading it gives a value or BadInput."""

import json
import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.files.nodes import Node, Origin
from raceway_cli.files.text import read_lines
from raceway_cli.games import loading
from raceway_cli.games.replay_file import read_replay
from tests.files.saved import load
from tests.games.scenes import first_moves

RUNS = 300
STORED = sorted((Path(__file__).parents[1] / "games" / "stored").glob("*.json"))
KEYS = ["extends", "game", "board", "squares", "cards", "players", "max", "attack", "move", "0"]
WORDS = [
    *("", " ", "\n", "\t", "\0", "\x1b", "\x85", "\u2028", "\ufeff", "é", "²", "\u0663", "x" * 300),
    *("-1", "1", "3", "12", "1e99", "1_", ".5", "null", "~x/y", "..", "[]", "{}", "[[]]", "{a:b}"),
    *("&a ", "*a", "<<: ", "!!set ", "! ", "\n---\n", '"\\ud800"', '"\\0"', "{move: 0}", "[{}]"),
    *"~/.?-:,'\"\\#|>%@",
    *("lanes", "name", "tire", "finish", "red", *KEYS),
]
VALUES = [None, True, -1, 0, 2, 10**30, 1.5, "", " ", "x", "\0", [], [None], [[]], {}, {"0": {}}]


def mangled(text, rng):
    tokens = re.findall(r"\w+|\W", re.sub("#.*", "", text))
    for _ in range(rng.randint(1, 2)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.choice([0, 1, 1, 5])] = [rng.choice(WORDS)]
    return "".join(tokens)


def damaged(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + rng.randbytes(rng.randint(0, 3)) + data[at + rng.choice([0, 1, 9999]) :]


def altered(value, rng):
    """JSON with one value, at any depth, replaced."""
    if not (value and isinstance(value, list | dict)) or rng.random() < 0.15:
        return rng.choice(VALUES)
    copy = value.copy()
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy[key] = altered(value[key], rng)
    return copy


@pytest.mark.parametrize(("rules", "board"), [("monza", "oval"), ("rolling-raceway", "speedway")])
def test_mangled_rules_and_boards(tmp_path, rules, board):
    rng, accepted = Random(rules), 0
    clean = [loading.builtin("rules")[rules], loading.builtin("boards")[board]]
    for _ in range(RUNS):
        texts, which = [path.read_text() for path in clean], rng.randrange(2)
        texts[which] = mangled(texts[which], rng)
        if rng.random() < 0.2:
            texts[which] = damaged(texts[which].encode(rng.choice(["utf-8", "utf-16"])), rng)
        try:
            setup = load(tmp_path, *texts)
        except BadInput as error:
            assert str(error).isprintable() and re.match(
                r".*\.yaml:\d+: |board: b\.yaml ", str(error)
            )
        else:
            accepted += 1
            assert loading.restore(setup.as_files()).digest == setup.digest
            first_moves(setup, setup.rules.players.min)
    assert 0 < accepted < RUNS


@pytest.mark.parametrize("rules", ["monza", "rolling-raceway"])
def test_random_overrides(rules):
    rng = Random(rules)
    for _ in range(RUNS):
        key = ".".join(rng.choices(KEYS * 6 + WORDS, k=rng.choice([1, 1, 2, 3])))
        with suppress(BadInput):
            override = loading.parse_override(f"{key}={rng.choice(WORDS)}")
            loading.load(Node(rules, Origin("--rules")), None, [override])


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_mangled_replays(tmp_path, stored):
    rng, path, data = Random(stored.name), tmp_path / "game.json", stored.read_bytes()
    for run in range(RUNS):
        if run % 3:
            path.write_text(json.dumps(altered(json.loads(data), rng)))
        else:
            path.write_bytes(damaged(data, rng))
        with suppress(BadInput):
            read_replay(path).verify()


def test_random_bytes_as_lines(tmp_path):
    rng, path = Random(0), tmp_path / "lines"
    for _ in range(RUNS):
        start = rng.choice([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"\xef\xbb", b"a\0"])
        path.write_bytes(start + rng.randbytes(rng.randint(0, 9)))
        with suppress(BadInput):
            assert all(line and "\n" not in line for _, line in read_lines(path))
