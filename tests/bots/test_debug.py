import json
import re

import pytest

from raceway_cli.system.shell import join_command
from tests.user import bots, unruly


def printed_command(stderr):
    return re.search(r"(cd \S+ && )?raceway bot debug .*", stderr)[0]


def test_a_fault_in_play_prints_the_command_that_reproduces_it(user):
    done = user.run("play", unruly("raise", "--turn", 3), "greedy", "--seed", 1)
    assert "stderr | ValueError: no idea what to do" in done.stdout
    again = user.shell(printed_command(done.stderr))
    assert again.returncode == 1
    assert "ValueError: no idea what to do" in again.stderr
    assert "(id 4)" in again.stderr


def test_so_does_a_fault_in_a_tournament_with_args_and_env(user):
    user.unruly_folder("contest/my bot")
    entry = "{bot: my bot, name: ada, args: [only, move], env: {MODE: a b}}"
    user.write("contest/cup.yaml", f"bots: [{entry}, greedy]\ndeals: 2")
    command = printed_command(user.run("tournament", "contest/cup.yaml", "--out", "r.db").stderr)
    assert "MODE=a b" in command
    assert "`illegal` fault" in user.shell(command).stderr
    game = re.search(r"--game (\S+)", command)[1]  # either worker may report first
    assert printed_command(user.run("replay", "r.db", "--game", game).stderr) == command


@pytest.mark.parametrize("limits", [["--no-time-limit"], ["--move-ms=9000", "--memory-mb=900"]])
def test_the_input_is_exactly_what_the_bot_was_sent(user, limits):
    rules = ("--rules", "rolling-raceway", *limits)
    user.play("random", unruly("--log", "seen.log"), "greedy", "--replay", "game.json", *rules)
    user.run("bot", "debug", unruly(), "game.json", "--input", "in.jsonl", *limits)
    entries = map(json.loads, (user.folder / "seen.log").read_text().splitlines())
    assert (user.folder / "in.jsonl").read_text() == "".join(e.get("line", "") for e in entries)


def test_a_mended_bot_gets_past_the_fault(user):
    user.run("tournament", *bots(unruly("raise"), "greedy"), "--deals", 1, "--out", "r.db")
    done = user.run("bot", "debug", unruly(), "r.db", "--game", "1:greedy,unruly")
    assert "The game's `crash` fault did not happen this time." in done.stdout
    assert done.stderr == ""  # there are no earlier games to suggest


def test_play_shows_the_wire_and_stderr_on_request(user):
    command = ("play", unruly("log", 3), "greedy", "--seed", 1)
    assert user.run(*command).stderr == ""
    shown = user.run(*command, "--wire", "--stderr").stderr
    assert 'unruly > {"type":"hello"' in shown
    assert 'unruly < {"id": 2, "move": 0}' in shown
    assert "unruly ! xxx" in shown


def test_each_answers_time_is_shown_against_the_clock(user):
    user.play("greedy", "random", "--replay", "game.json")
    slow = unruly("think", 0.3, "--turn", 2)
    clock = ("--move-ms", 100, "--bank-ms", 100, "--wait", "--all")
    shown = user.run("bot", "debug", slow, "game.json", "--seat", 0, *clock).stdout
    assert re.search(r"\(id 3\): .* of 200 ms: too slow\]", shown)
    assert re.search(r"\(id 4\): .* of 100 ms", shown)  # the bank is spent


def test_a_fault_that_needs_the_earlier_games_of_its_process(user):
    tired = unruly("raise", "--turn", 15)
    flags = ("--deals", 30, "--seed", 1, "--workers", 1, "--out", "r.db")
    user.run("tournament", *bots(tired, "greedy"), *flags)
    debug = ("bot", "debug", tired, "r.db", "--game", user.games("r.db", "--faults")[0]["id"])
    alone = user.run(*debug)
    assert "answered every message" in alone.stdout
    assert "no idea what to do" in user.shell(printed_command(alone.stderr)).stderr
    done = user.run(*debug, "--earlier", 50, status=1)
    assert "(id 16)" in done.stderr
    assert "no idea what to do" in done.stderr


@pytest.mark.parametrize("command", ["play", "tournament", "compare"])
@pytest.mark.parametrize(
    ("conduct", "limits", "fault"),
    [
        (["think", 0.5], ["--move-ms", 100, "--bank-ms", 0], "`timeout` fault"),
        (["hold", 200], ["--memory-mb", 100], "over 100 MB"),
    ],
)
def test_a_printed_command_has_the_limits_of_the_game(user, command, conduct, limits, fault):
    words = {
        "play": [unruly(*conduct), "greedy"],
        "tournament": [*bots(unruly(*conduct), "greedy"), "--deals", 1, "--out", "r.db"],
        "compare": [unruly(*conduct), "greedy"],
    }
    told = user.shell(join_command(map(str, ["raceway", command, *words[command], *limits])))
    again = user.shell(printed_command(told.stderr))
    assert again.returncode == 1
    assert fault in again.stderr


def test_a_game_without_a_clock_is_repeated_without_one(user):
    done = user.run("play", unruly("raise"), "greedy", "--no-time-limit")
    assert '"time_ms":null' in user.shell(printed_command(done.stderr) + " --wire").stderr


def test_only_the_last_of_many_quick_answers_are_shown(user):
    user.play("greedy", "random", "--replay", "game.json", "--rules", "rolling-raceway")
    debug = ("bot", "debug", unruly(), "game.json", "--seat", 0, "--move-ms", 60_000)
    short, whole = user.run(*debug).stdout, user.run(*debug, "--all").stdout
    assert short.count("Round ") == 3
    assert f"({whole.count('Round ') - 3} quick answers; --all shows each)" in short


def test_a_replay_with_impossible_limits_is_refused(user):
    user.play("greedy", "random", "--replay", "game.json")
    game = json.loads((user.folder / "game.json").read_text())
    limits = {"start_ms": None, "move_ms": -5, "bank_ms": 0, "memory_mb": None}
    user.write("game.json", json.dumps(game | {"limits": {"0": limits}}))
    assert "not a replay file" in user.refused("bot", "debug", "greedy", "game.json")


def test_memory_is_measured_after_each_answer_however_short_the_input(user, monkeypatch):
    user.play("greedy", "random", "--replay", "game.json")
    monkeypatch.setattr("raceway_cli.system.family.limit_memory", lambda *_: None)  # too late
    limits = ("--memory-mb", 100, "--no-time-limit")
    hungry = unruly("hold", 200, "--turn", 1)
    done = user.run("bot", "debug", hungry, "game.json", "--seat", 0, *limits, status=1)
    assert "(id 2): it was stopped for using over 100 MB" in done.stderr


def test_the_time_that_was_left_is_sent_again(user):
    spender = unruly("think", 0.45, "--log", "seen.log")
    limits = ("--move-ms", 200, "--bank-ms", 400)
    user.play(spender, "greedy", "--replay", "game.json", *limits)
    entries = map(json.loads, (user.folder / "seen.log").read_text().splitlines())
    seen = "".join(entry.get("line", "") for entry in entries)
    assert len(set(re.findall(r'"time_ms":\d+', seen))) == 2
    debug = ("bot", "debug", unruly(), "game.json")
    user.run(*debug, *limits, "--input", "in.jsonl")
    assert (user.folder / "in.jsonl").read_text() == seen
    assert f"unruly > {seen.splitlines()[-1]}" in user.run(*debug, *limits, "--wire").stderr
    slower = user.run(*debug, "--move-ms", 7500, "--wire")  # with the file's bank, which is full
    assert '"time_ms":7900' in slower.stderr.splitlines()[-2]
