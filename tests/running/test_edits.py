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


@pytest.mark.parametrize("name", ["weights.npy", "more.npy", "helpers/search.py"])
def test_saving_unchanged_and_logs_do_not_stop_a_run_but_any_other_file_does(user, ada, name):
    run = running(user, "tournament", *bots("./ada", "greedy"), *ENDLESS)
    os.utime(ada / "bot.py")
    (ada / "play.log").write_text("no part of the bot")
    (ada / "debug_log.txt").write_text("no part of the bot")
    user.run("play", "--replay", "ada/game.json")
    so_far = user.stored()
    wait_until(lambda: user.stored() > so_far + 500 or run.poll() is not None)
    assert run.poll() is None

    user.write(f"ada/{name}", "2")
    assert f"{name} of the bot ada changed" in run.stderr.read()
    assert run.wait() == 2


def test_no_game_is_stored_of_an_edit_that_was_undone_before_it_was_seen(user, ada):
    """The bot's second start edits it, runs the edited code, and at once restores the file."""
    swap = f"""
import os
with open("starts.log", "a") as starts:
    if starts.write("x") and starts.tell() == 2:
        own = open("bot.py").read()
        open("bot.py", "w").write({BOT.replace("first", "later")!r})
        edited = open("bot.py").read()
        open("bot.py", "w").write(own)
        starts.close()
        exec(edited)
"""
    user.write("ada/bot.py", swap + BOT)
    user.run("tournament", *bots("./ada", "greedy"), "--deals", 20, *FLAGS)
    assert user.stored() == user.stored(figure="sum(instr(info, 'first') > 0)") == 40


def test_a_bot_that_writes_the_same_table_at_every_start_plays(user, ada):
    user.write(
        "ada/bot.py", "open('table.txt', 'a').close(); __import__('os').utime('table.txt')" + BOT
    )
    for deals in 2, 4:
        user.run("tournament", *bots("./ada", "greedy"), "--deals", deals, *FLAGS)
    assert user.stored() == 8


def test_an_edit_while_the_bots_are_built_stops_the_run(user, ada):
    user.write("slow/bot.py", BOT)
    user.write("slow/bot.yaml", "run: python3 -S bot.py\nbuild: sh -c 'echo >> ../ada/bot.py'")
    told = user.run("tournament", *bots("./ada", "./slow"), *FLAGS, status=2).stderr
    assert "bot.py of the bot ada changed" in told
    assert user.stored() == 0


def test_new_weights_in_a_folder_make_a_new_version(user, ada):
    command = ("tournament", *bots("./ada", "greedy"), *FLAGS, "--deals")
    user.run(*command, 1)
    user.write("ada/ckpt2.npy", "better")
    assert "ada (ckpt2.npy)" in user.refused(*command, 2)
    assert "as version 2" in user.run(*command, 2, "--replay-changed").stderr
    assert user.stored() == 6


def test_what_raceway_writes_into_a_bots_folder_is_no_part_of_it(user, ada):
    command = ("tournament", *bots("./ada", "greedy"), "--deals", 1, "--out", "ada/r.db")
    user.run(*command, "--save", "ada/table.txt")
    user.run(*command[:-1], "ada/other.db", "--format", "html", "--save", "ada/page.html")
    user.run("site", "ada/r.db", "--out", "ada/site", "--games", 1)
    assert "2 are already stored" in user.run(*command).stderr
