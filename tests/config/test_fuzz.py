"""Whatever is in a file, reading it gives a value or BadInput."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from raceway_cli.config.nodes import Node, Origin
from raceway_cli.engine import loading
from raceway_cli.errors import BadInput
from raceway_cli.results.replay_file import read_replay
from raceway_cli.system.files import read_lines
from tests.config.saved import load
from tests.games.scenes import first_moves

RUNS = 300
STORED = sorted((Path(__file__).parents[1] / "engine" / "stored").glob("*.json"))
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
    rng, digests = Random(rules), []
    for _ in range(RUNS):
        key, value = ".".join(rng.choices(KEYS * 6 + WORDS, k=rng.choice([1, 1, 2, 3]))), "3"
        if rng.random() < 0.3:
            key = rng.choice(["dice", "max_rounds", "players.max"])
        if rng.random() < 0.8:
            value = rng.choice(WORDS)
        try:
            override = loading.parse_override(f"{key}={value}")
            setup = loading.load(Node(rules, Origin("--rules")), None, [override])
        except BadInput as error:
            assert str(error).isprintable()
        else:
            digests.append(setup.digest)
            assert loading.restore(setup.as_files()).digest == setup.digest
    assert len(set(digests)) >= 3
    assert len(digests) < RUNS


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.stem)
def test_mangled_replays(tmp_path, stored):
    rng, path, data = Random(stored.name), tmp_path / "game.json", stored.read_bytes()
    original, accepted = read_replay(stored), 0
    for run in range(RUNS):
        if run % 3:
            path.write_text(json.dumps(altered(json.loads(data), rng)))
        else:
            path.write_bytes(damaged(data, rng))
        try:
            replay = read_replay(path)
            replay.verify()
        except BadInput:
            continue
        accepted += 1
        assert replay.outcome == original.outcome
    assert 0 < accepted < RUNS


def test_random_bytes_as_lines(tmp_path):
    rng, path, accepted = Random(0), tmp_path / "lines", 0
    marks = {"utf-8": b"\xef\xbb\xbf", "utf-16-le": b"\xff\xfe", "utf-16-be": b"\xfe\xff"}
    for _ in range(RUNS):
        encoding = rng.choice(list(marks))
        data = "a\nb".encode(encoding) + rng.randbytes(rng.randint(0, 4))
        path.write_bytes(marks[encoding] + data)
        if "\ufffd" in data.decode(encoding, errors="replace"):
            with pytest.raises(BadInput, match="save the file as UTF-8"):
                list(read_lines(path))
        else:
            accepted += 1
            first, second, *_ = read_lines(path)
            assert first == (1, "a")
            assert second[1].startswith("b")
    assert 0 < accepted < RUNS
