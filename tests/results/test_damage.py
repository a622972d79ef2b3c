"""A results file that is not whole is named as damaged, and never rated in part."""

import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

import raceway_cli as raceway
from raceway_cli.reports.stats import board_stats
from raceway_cli.results.reader import open_results
from raceway_cli.results.replay_file import read_replay
from tests.user import bots

SOUND = Path(__file__).parent / "stored/format-1.db"
REPLAY = Path(__file__).parents[1] / "engine/stored/monza-format-1.json"
COMMANDS = [
    ["leaderboard"],
    ["games"],
    ["stats"],
    ["analyze"],
    ["replay", "--verify"],
    ["replay", "--game", "1:greedy,random"],
    ["tournament", *bots("greedy", "random"), "--rules", "rolling-raceway", "--out"],
    ["compare", "greedy", "random", "--rules", "rolling-raceway", "--out"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda words: words[0])
def test_every_command_refuses_a_file_that_was_cut_short(user, command):
    cut = SOUND.read_bytes()[:-100]
    file = user.write("r.db", cut)
    assert "r.db: the results file is damaged" in user.run(*command, "r.db", status=2).stderr
    assert file.read_bytes() == cut


def test_a_file_is_damaged_wherever_it_was_cut(user):
    whole = SOUND.read_bytes()
    for cut in [1, *range(100, len(whole) - 16, 250), 4096, 8192]:
        with pytest.raises(raceway.BadInput, match="damaged"):
            raceway.rate(user.write("r.db", whole[:-cut]))


@pytest.mark.parametrize(
    "edit",
    [
        "games SET deal = 'one' WHERE deal = 1",
        "games SET deal = 65 WHERE deal = 1 AND bots = 'greedy,random'",
        "games SET names = CAST(names AS BLOB)",
        "games SET bots = bots || CAST(x'ff' AS TEXT)",
        "games SET bots = replace(bots, 'greedy', 'greedx')",
        "games SET bots = replace(bots, 'dy', 'dx'), names = replace(names, 'dy', 'dx')",
        "games SET ranks = '[0,2]'",
        "games SET luck = '[0.5]'",
        "bots SET name = 'greedx' WHERE name = 'greedy'",
        "bots SET conduct = x'00'",
        """tournament SET header = replace(header, '"players":2', '"players":3')""",
    ],
)
def test_a_value_that_cannot_have_been_written_is_damage(user, edit):
    file = shutil.copy(SOUND, user.folder / "r.db")
    with closing(sqlite3.connect(file)) as db, db:
        db.execute(f"UPDATE {edit}")
    with pytest.raises(raceway.BadInput, match=r"r\.db: the results file is damaged"):
        raceway.rate(file)


@pytest.mark.parametrize("moves", ["[99]", "[1,"])
def test_moves_that_cannot_be_replayed_name_the_file(user, moves):
    file = shutil.copy(SOUND, user.folder / "r.db")
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE games SET moves = ?", (moves,))
    for command in ["stats"], ["leaderboard", "--adjust-luck", "--workers", 1]:
        assert "raceway: r.db: " in user.run(*command, "r.db", status=2).stderr


def flipped(data, random):
    # Most of a small database is empty space.
    at = random.choice([at for at in random.sample(range(len(data)), 200) if data[at]])
    return data[:at] + bytes([data[at] ^ 1 << random.randrange(8)]) + data[at + 1 :]


def test_a_flipped_bit_is_refused_or_leaves_every_game_readable(user):
    random, whole, seen = Random(1), SOUND.read_bytes(), Counter()
    for _ in range(250):
        file = user.write("r.db", flipped(whole, random))
        try:
            raceway.rate(file)
            with open_results(file) as results:
                board_stats(results)
            seen["read"] += 1
        except raceway.BadInput as error:
            assert "r.db" in str(error)
            seen["refused"] += 1
    assert seen["refused"] > seen["read"] > 0


def test_a_flipped_bit_never_changes_a_replays_result(user):
    random, whole, refused = Random(1), REPLAY.read_bytes(), 0
    outcome = read_replay(REPLAY).outcome
    for _ in range(150):
        try:
            assert read_replay(user.write("game.json", flipped(whole, random))).outcome == outcome
        except raceway.BadInput as error:
            assert "game.json" in str(error)
            refused += 1
    assert 100 < refused < 150
