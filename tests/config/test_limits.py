"""A file past a limit is refused by that limit, in little memory; one at the limit is played."""

import json
import subprocess
import sys

import pytest

from raceway_cli.engine.loading import load_rules
from tests.config.saved import MONZA, RACEWAY, load
from tests.games.scenes import first_moves

CAPPED_READER = """
import json, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from raceway_cli.errors import BadInput
from raceway_cli.engine.loading import load_rules
from raceway_cli.results.replay_file import read_replay
for path in map(Path, sys.argv[1:]):
    try:
        read_replay(path) if path.suffix == ".json" else load_rules(path)
        print(json.dumps("accepted"))
    except BadInput as error:
        print(json.dumps(str(error)))
"""


def flow(items):
    return "[" + ", ".join(items) + "]"


def entries(count, value, prefix="k"):
    return "{" + ", ".join(f"{prefix}{number}: {value}" for number in range(count)) + "}"


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
WIDE = flow(flow([f"red {length}"] * (60 // length)) for length in (1, 2, 3, 4, 5, 1, 6, 10))
ON_BOARD = "board: board.yaml\n"

# The rules, the board, and what the refusal says.
TOO_MUCH = {
    "size": (MONZA + "#" * (2 << 20), "", "limit of 1,024 KiB"),
    "endless": (MONZA + "board: /dev/zero", "", "limit of 1,024 KiB"),
    "nesting": (MONZA + "dice: " + "[" * 30 + "]" * 30, "", "limit of 20 levels"),
    "endless nesting": (MONZA + "dice: " + "[" * 500_000, "", "limit of 20 levels"),
    "aliases": (MONZA + LAUGHS, "", "limit of 50,000 values"),
    "aliased text": (f"game: [&a {'x' * 9000}{', *a' * 45_000}]", "", "game: expected monza"),
    "values": (MONZA + "colors: " + flow(["a"] * 200_000), "", "limit of 50,000 values"),
    "one value": (MONZA + "dice: " + "9" * 20_000, "", "limit of 10,000 characters"),
    "keys": (entries(20_000, 1), "", "limit of 500"),
    "dice": (MONZA + "dice: 1e9", "", "limit of 24"),
    "ways to pay": ("extends: monza-pro\ndice: 18", "", "limit of 10,000"),
    "ways to pay a turbo": (MONZA + "turbo_dice: 24", "", "limit of 10,000"),
    "moves": (f"extends: monza-pro\n{ON_BOARD}dice: 12", f"lanes: {WIDE}", "limit of 30,000"),
    "colors": (MONZA + "colors: " + flow(f"c{n}" for n in range(17)), "", "limit of 16"),
    "a color": (MONZA + f"colors: [red, {'x' * 33}]", "", "limit of 32 characters"),
    "seats": (MONZA + "players: {max: 7}", "", "limit of 6"),
    "rounds": (MONZA + "max_rounds: 100001", "", "limit of 100,000"),
    "spaces": (MONZA + ON_BOARD, "lanes: " + flow([flow(["red"] * 1001)] * 2), "limit of 2,000"),
    "lanes": (MONZA + ON_BOARD, "lanes: " + flow(["[red]"] * 9), "limit of 8"),
    "length": (MONZA + ON_BOARD, "lanes: [[red 999999999]]", "limit of 1,000"),
    "squares": (RACEWAY + ON_BOARD, "squares: " + flow(["blank"] * 2001), "limit of 2,000"),
    "long turns": (
        f"{RACEWAY}{ON_BOARD}max_rounds: 100000",
        "squares: " + flow(["back", "miss"] * 26),
        "limit of 5,000,000",
    ),
    "names of squares": (RACEWAY + "squares: " + entries(200, "{}"), "", "limit of 200"),
    "kinds": (RACEWAY + "cards: " + entries(10, "[{}]"), "", "limit of 12"),
    "a kind": (RACEWAY + "cards: " + entries(1, "[{}]", "k" * 32), "", "limit of 32 characters"),
    "sets": (RACEWAY + "cards: {attack: [{}, {}, {}, {}]}", "", "limit of 3"),
    "cars": (RACEWAY + "players: {max: 9}", "", "limit of 8"),
    "laps": (RACEWAY + "laps: 1001", "", "limit of 1,000"),
    "rolls": (RACEWAY + "dice: 50", "", "limit of 2**128"),
    "rolls of a card": (RACEWAY + "cards: {attack: [{dice: 50}]}", "", "limit of 2**128"),
}


def read_under_a_memory_cap(*paths):
    command = [sys.executable, "-c", CAPPED_READER, *paths]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    paths = []
    for rules, board, _ in TOO_MUCH.values():
        folder = tmp_path_factory.mktemp("limit")
        (folder / "board.yaml").write_text(board)
        (folder / "rules.yaml").write_text(rules)
        paths.append(folder / "rules.yaml")
    return dict(zip(TOO_MUCH, read_under_a_memory_cap(*paths), strict=True))


@pytest.mark.parametrize("what", TOO_MUCH)
def test_a_refusal_names_the_limit(refusals, what):
    assert TOO_MUCH[what][2] in refusals[what]
    assert len(refusals[what]) < 400


@pytest.mark.parametrize(("keys", "limit"), [(0, "limit of 20 files"), (300, "limit of 500")])
def test_a_chain_of_extends_has_limits_as_a_whole(tmp_path, keys, limit):
    files = 20 if keys else 30
    for number in range(files):
        own = "".join(f"k{number}x{key}: 1\n" for key in range(keys))
        parent = f"{number - 1}.yaml" if number else "monza"
        (tmp_path / f"{number}.yaml").write_text(f"extends: {parent}\n{own}")
    assert limit in read_under_a_memory_cap(tmp_path / f"{files - 1}.yaml")[0]


def test_a_replay_with_a_huge_board(tmp_path):
    path = tmp_path / "game.json"
    path.write_text('{"format":1,"rules":{},"board":{"lanes":[' + "[]," * 5_000_000 + "[]]}}")
    assert "limit of 1 MiB" in read_under_a_memory_cap(path)[0]


def test_professional_monza_may_have_12_dice():
    assert first_moves(load_rules("monza-pro", overrides={"dice": 12})).outcome.ending == "finish"


def test_the_most_dice_are_played(tmp_path):
    setup = load(tmp_path, RACEWAY + "dice: 128\nsides: 2")
    assert first_moves(setup).outcome.rounds == 1


def test_a_chain_over_the_largest_board_ends(tmp_path):
    board = "squares: " + flow(["{move: 1}"] * 2000)
    setup = load(tmp_path, RACEWAY + "laps: 3", board)
    assert first_moves(setup).outcome.rounds == 3
