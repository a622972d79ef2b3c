"""A bot that changes while it plays, or between two runs."""

import os

import pytest

from tests.user import bots, wait_until

BOT = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print(json.dumps({"id": message["id"], "move": 0, "info": "first"}), flush=True)
"""
FLAGS = ("--workers", 1, "--out", "r.db")
ENDLESS = ("--deals", 10**9, *FLAGS)


@pytest.fixture
def ada(user):
    user.write("ada/bot.py", BOT)
    user.write("ada/weights.npy", "1")
    user.write("ada/bot.yaml", "run: python3 -S bot.py")
    return user.folder / "ada"


def running(user, *words):
    run = user.start(*words)
    wait_until(lambda: user.stored() or run.poll() is not None)
    return run


@pytest.mark.parametrize(
    "command",
    [
        ("tournament", *bots("./ada", "greedy"), *ENDLESS),
        ("tournament", *bots("ada=python3 -S ada/bot.py", "greedy"), *ENDLESS),
        ("compare", "./ada", "./ada", "--elo0", 0, "--elo1", 0.01, "--max-deals", 10**9, *FLAGS),
    ],
    ids=["folder", "command line", "compare"],
)
def test_editing_a_source_stops_the_run_before_a_game_of_it_is_stored(user, ada, command):
    run = running(user, *command)
    (ada / "bot.py").write_text(BOT.replace("first", "later"))
    told = run.communicate(timeout=60)[1]
    assert run.returncode == 2
    assert "bot.py of the bot ada changed" in told
    assert "raceway submit" in told
    assert user.stored(figure="sum(instr(info, 'first'))")
    assert user.stored(figure="sum(instr(info, 'later'))") == 0


def test_saving_unchanged_and_changing_data_do_not_stop_a_run_but_a_new_source_does(user, ada):
    run = running(user, "tournament", *bots("./ada", "greedy"), *ENDLESS)
    os.utime(ada / "bot.py")
    (ada / "play.log").write_text("no part of the bot")
    (ada / "weights.npy").write_text("2")
    warning = next(line for line in run.stderr if "Warning" in line)
    assert "files of ada have changed during the run: weights.npy." in warning
    so_far = user.stored()
    wait_until(lambda: user.stored() > so_far)

    user.write("ada/helpers/search.py", "")
    assert "helpers/search.py of the bot ada changed" in run.stderr.read()
    assert run.wait() == 2


def test_an_edit_while_the_bots_are_built_stops_the_run(user, ada):
    user.write("slow/bot.py", BOT)
    user.write("slow/bot.yaml", "run: python3 -S bot.py\nbuild: sh -c 'echo >> ../ada/bot.py'")
    told = user.run("tournament", *bots("./ada", "./slow"), *FLAGS, status=2).stderr
    assert "bot.py of the bot ada changed" in told
    assert user.stored() == 0


def test_resuming_warns_of_new_files(user, ada):
    command = ("tournament", *bots("./ada", "greedy"), *FLAGS, "--deals")
    user.run(*command, 1)
    user.write("ada/ckpt2.npy", "better")
    assert "ada has new files since its stored games: ckpt2.npy" in user.run(*command, 2).stderr
    assert "new files" not in user.run(*command, 2, "--replay-bot", "ada").stderr
