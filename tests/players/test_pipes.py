"""Whatever a bot does at the end of its pipes, it harms only its own game."""

import json
import shlex
import sys

import pytest

from raceway_cli.players.clock import MAX_SLOWDOWN
from raceway_cli.system.shell import join_command
from tests.user import UNRULY, WINDOWS, bots, need, starts_in, unruly, wait_until

BIG_MESSAGES = ("--rules", "monza-pro", "--set", "dice=12", "--set", "rerolls=0")
# On a busy machine Windows cannot tell a bot that sleeps from one that waits for a core.
SLEEP_FACTOR = MAX_SLOWDOWN if WINDOWS else 1


def fault(user, *flags, options=()):
    game = user.play(unruly(*flags), "greedy", *options)
    assert (game["ending"], game["ranks"]) == ("forfeit", [2, 1])
    (only,) = game["faults"]
    assert only["seat"] == 0
    return only["kind"], only["detail"]


def plays_as_greedy(user, *flags, options=()):
    game = user.play(unruly(*flags), "random", *options)
    return game == user.play("unruly=greedy", "random")


def test_a_bot_that_never_flushes_is_told_to(user):
    kind, detail = fault(user, "no-flush", options=("--start-ms", 500))
    assert kind == "start"
    assert "flush" in detail


def test_a_debug_line_is_quoted_and_sent_to_stderr(user):
    kind, detail = fault(user, "say", r"thinking hard\n")
    assert kind == "malformed"
    assert "thinking hard" in detail
    assert "stderr" in detail


@pytest.mark.parametrize(
    "flags",
    [
        ("log", 0),
        ("log", 1 << 20),
        ("trickle",),
        ("say", r'\xef\xbb\xbf\r\n\n{"move":0,"more":[1],"id":ID}\r\n\n'),
    ],
    ids=["a move on stderr", "1 MiB on stderr", "a byte at a time", "BOM, blank lines, CRLF"],
)
def test_harmless_habits_change_nothing(user, flags):
    assert plays_as_greedy(user, *flags)


def test_200_mb_of_stderr_fit_in_capped_memory(user):
    capped = ("sh", "-c", 'ulimit -d 150000; exec "$@"', "sh")
    bot = unruly("log", 200 << 20, "--turn", 1)
    assert user.play(bot, "greedy", "--no-time-limit", before=capped)["faults"] == []


def test_only_the_end_of_stderr_is_kept(user):
    greet = """input(); print('{"id":1}', flush=True)"""
    user.write(
        "noisy.py", f"import sys; {greet}; sys.stderr.buffer.write(bytes(9000000) + b'end\\n')"
    )
    user.run("play", "noisy.py", "greedy", "--no-time-limit", "--replay", "game.json")
    (kept,) = json.loads((user.folder / "game.json").read_text())["faults"]
    assert len(kept["stderr"]) == 2000
    assert kept["stderr"].endswith("end\n")


def test_exiting_after_an_answer_is_one_crash_and_the_run_goes_on(user):
    bot = unruly("exit-after", "--turn", 30)
    user.run(
        "tournament",
        *bots(bot, "greedy"),
        "--deals",
        6,
        "--seed",
        1,
        "--out",
        "r.db",
        "--workers",
        1,
    )
    games = user.games()
    faults = [fault for game in games for fault in game["faults"]]
    assert len(games) == 12
    assert [fault["kind"] for fault in faults] == ["crash", "crash"]  # a process for each seating
    assert "status 3" in faults[0]["detail"]
    assert "last words" in faults[0]["detail"]


def test_a_signal_is_named(user):
    assert fault(user, "signal") == ("crash", "it was killed by signal 9 (SIGKILL)")


def test_closed_pipes_are_faults_even_with_no_clock(user):
    assert fault(user, "close", 1, options=["--no-time-limit"]) == ("crash", "it closed its output")
    assert fault(user, "close", 0, options=["--no-time-limit"]) == (
        "timeout",
        "it closed its input",
    )


def test_a_200_kib_message_is_played(user):
    game = user.play(unruly("--log", "seen.log"), "greedy", *BIG_MESSAGES, "--no-time-limit")
    assert game["faults"] == []
    assert max(map(len, (user.folder / "seen.log").read_text().splitlines())) > 200 << 10


def test_a_bot_that_stops_reading_times_out_and_does_not_block_us(user):
    options = (*BIG_MESSAGES, "--move-ms", 200, "--bank-ms", 0)
    assert fault(user, "deaf", options=options) == ("timeout", "it stopped reading its input")


@pytest.mark.parametrize("endless", ["x", r"x\n", r"\n", r'{"id":1}\n'])
def test_endless_output_is_malformed(user, endless):
    assert fault(user, "flood", endless, options=["--no-time-limit"])[0] == "malformed"


def test_a_late_answer_is_never_used(user):
    bot = unruly("think", 2 * SLEEP_FACTOR, "--turn", 1)
    clock = ("--move-ms", 100, "--bank-ms", 0)
    user.run("tournament", *bots(bot, "greedy"), "--deals", 2, "--out", "r.db", *clock)
    assert [[fault["kind"] for fault in game["faults"]] for game in user.games()] == [
        ["timeout"]
    ] * 4


def test_slow_answers_drain_the_bank_and_a_new_game_refills_it(user):
    bot = unruly("think", 0.4 * SLEEP_FACTOR, "--turn", 1, "--log", "seen.log")
    clock = ("--move-ms", 100, "--bank-ms", 60_000, "--workers", 1)
    user.run("tournament", *bots(bot, "greedy"), "--deals", 2, "--out", "r.db", *clock)
    seen = map(json.loads, (user.folder / "seen.log").read_text().splitlines())
    messages = [json.loads(entry["line"]) for entry in seen if "line" in entry]
    del messages[0]  # the process that was only tried out
    second_game = [i for i, message in enumerate(messages) if message["type"] == "start"][1]
    assert messages[2]["time_ms"] == messages[second_game + 1]["time_ms"] == 60_100
    assert 50_000 < messages[3]["time_ms"] < 60_000


def test_dying_while_a_child_holds_the_pipe_is_a_crash(user):
    kind, detail = fault(user, "orphan", options=["--no-time-limit"])
    assert (kind, detail) == ("crash", "it exited with status 4")
    wait_until(lambda: not user.processes())


@pytest.mark.parametrize("launcher", ["", "setsid"])
def test_a_wrappers_child_that_ignores_the_end_of_input_is_killed(user, launcher):
    need(*launcher.split())
    child = join_command([*launcher.split(), sys.executable, str(UNRULY), "linger"])
    assert user.play(user.script("wrapper", child, "echo done >&2"), "greedy")["faults"] == []
    wait_until(lambda: not user.processes())


@pytest.mark.parametrize("path", ["my bot/run", "größe 車/run"])
def test_the_right_program_runs_from_an_awkward_path(user, path):
    user.write("my", "#!/bin/sh\nexit 9\n", executable=True)
    user.write(path, f"#!{sys.executable}\n{UNRULY.read_text()}", executable=True)
    game = user.play(path, "greedy")
    assert (game["bots"][0], game["faults"]) == ("run", [])


@pytest.mark.parametrize("command", ["play", "tournament"])
@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("./absent", "no such file"),
        ("./plain", "chmod +x"),
        ("./quitter", "status 7"),
        ("./headless", "#!/bin/sh"),
        ("no-such-interpreter bot.x", "not installed"),
    ],
)
def test_a_bot_that_cannot_start_stops_everything_before_any_game(user, command, bot, cause):
    user.write("plain", "#!/bin/sh\n")
    user.write("quitter", "#!/usr/bin/env python3\nraise SystemExit(7)\n", executable=True)
    user.write("headless", "echo hello\n", executable=True)
    named = [bot, "greedy"] if command == "play" else [*bots(bot, "greedy"), "--out", "r.db"]
    done = user.run(command, *named, status=1)
    assert cause in done.stderr
    assert bot.split()[0].removeprefix("./") in done.stderr
    assert done.stdout == ""
    assert not (user.folder / "r.db").exists()


def test_a_slow_start_is_not_charged_to_the_first_move(user):
    assert plays_as_greedy(user, "slow-start", 3, options=("--move-ms", 100, "--bank-ms", 1500))


def test_a_bot_has_time_to_save_a_file_and_one_that_lingers_is_killed(user):
    user.play(unruly("save", "notes"), unruly("linger"))
    assert (user.folder / "notes").exists()
    wait_until(lambda: not user.processes())


def test_a_stalled_referee_does_not_blame_the_bot(user):
    clock = ("--move-ms", 500, "--bank-ms", 0)
    assert plays_as_greedy(user, "stall-referee", 1.5, "--turn", 2, options=clock)


@pytest.mark.parametrize("wrapped", [False, True])
def test_cpu_time_between_turns_is_reported(user, wrapped):
    bot = unruly("spin", 0.3, "--turn", 1)
    if wrapped:
        bot = str(user.write("unruly.sh", bot.removeprefix("unruly=") + "\nsleep 600\n"))
    flags = ("--deals", 1, "--times", "--format", "json", "--no-time-limit")
    (times,) = user.json("tournament", *bots(bot, "greedy"), *flags)["times"]
    assert times["bot"] == "unruly"
    assert times["cpu_seconds"] > 0.55


def test_a_bot_that_always_times_out_is_retired_for_good(user):
    command = ("tournament", *bots(unruly("think", 600), "greedy"), "--out", "r.db", "--workers", 1)
    clock = ("--move-ms", 30, "--bank-ms", 0)
    user.run(*command, *clock, "--deals", 100)
    user.run(*command, *clock, "--deals", 120)
    kinds = [game["faults"][0]["kind"] for game in user.games()]
    assert (kinds.count("timeout"), kinds.count("retired")) == (10, 230)


def test_two_bots_that_hang_are_both_retired(user):
    hanging = bots(unruly("think", 600, name="a"), unruly("think", 600, name="b"))
    user.run(
        "tournament", *hanging, "--move-ms", 30, "--bank-ms", 0, "--out", "r.db", "--deals", 200
    )
    kinds = [fault["kind"] for game in user.games() for fault in game["faults"]]
    assert kinds.count("timeout") <= 40


def test_bots_inherit_no_descriptors_and_ours_stay_flat(user):
    few = ("sh", "-c", 'ulimit -n 64; exec "$@"', "sh")
    user.write("once.sh", "read _; echo '{\"id\":1}'; read _; read _")
    user.run("tournament", *bots("once.sh", "greedy"), "--deals", 250, "--out", "r.db", before=few)
    assert [game["faults"][0]["kind"] for game in user.games()] == ["crash"] * 500
    user.run("tournament", *bots(unruly("descriptors"), "greedy"), "--deals", 1, "--out", "d.db")
    assert '"[0, 1, 2]"' in user.run("replay", "d.db", "--game", "1:unruly,greedy").stdout


def test_the_seed_reaches_no_bot_and_no_process_sees_a_deal_twice(user):
    field = bots(*(unruly("--log", f"{name}.seen.log", name=name) for name in "abcd"))
    flags = ("--players", 3, "--deals", 2, "--seed", "hunter2", "--out", "r.db")
    user.run("tournament", *field, *flags)
    seen = "".join(path.read_text() for path in user.folder.glob("*.seen.log"))
    games = user.games()
    assert "hunter2" not in seen
    assert not any(game["seed"] in seen for game in games)

    from raceway_cli.engine.dice import bot_seed

    deal_of = {bot_seed(game["seed"], seat): game["seed"] for game in games for seat in range(3)}
    starts = [start for log in user.folder.glob("*.seen.log") for start in starts_in(log)]
    sightings = [(process, deal_of[seed]) for process, seed in starts]
    assert len(sightings) == len(set(sightings)) == 3 * len(games)


def test_the_one_line_jq_bot_plays(user):
    need("jq")
    game = user.play("greedy=jq -c --unbuffered 'select(.id) | {id, move: 0}'", "random")
    assert game == user.play("greedy", "random")


def test_a_helper_that_left_the_group_dies_with_the_bot_or_the_referee(user):
    need("timeout")
    bot = shlex.join([sys.executable, str(UNRULY)])
    user.write("leaky.sh", f"timeout 600 sleep 600 & exec {bot}")
    assert user.play("leaky.sh", "greedy")["faults"] == []
    wait_until(lambda: not user.processes())

    user.write("timed.sh", f"timeout 600 {bot} think 600 --log seen.log; true")
    seen = user.write("seen.log", "")
    referee = user.start("play", "timed.sh", "greedy", "--no-time-limit")
    wait_until(lambda: '"thinking"' in seen.read_text())
    referee.kill()
    wait_until(lambda: not user.processes())
