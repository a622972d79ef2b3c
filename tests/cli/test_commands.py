import json
import os
import re
import subprocess

import pytest
import typer.main
import yaml

from raceway_cli.cli.main import make_app
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.version import __version__
from tests.user import ROOT, bots, unruly

CHUTES = ROOT / "tournaments/chutes-and-ladders.yaml"


def commands(group=None, path=()):
    group = group or typer.main.get_command(make_app())
    for name, command in getattr(group, "commands", {}).items():
        yield (*path, name), command
        yield from commands(command, (*path, name))


def test_every_command_has_an_example_of_itself():
    helps = {" ".join(path): f"{command.help} {command.epilog}" for path, command in commands()}
    assert len(helps) > 20
    assert [name for name, text in helps.items() if f"raceway {name}" not in text] == []


def test_help_has_headings_with_the_everyday_options_first_and_no_ranges(user):
    def headings(*command):
        return re.findall(r"^(\w.*):$", user.run(*command, "--help").stdout, re.M)

    assert len(headings()) >= 4
    assert (
        headings("tournament")[:2] == ["Arguments", "Options"] and len(headings("tournament")) > 4
    )
    assert [path for path, _ in commands() if "<=" in user.run(*path, "--help").stdout] == []


def test_the_help_of_play_names_every_built_in(user):
    assert "master" in BUILTINS
    assert set(BUILTINS) <= set(re.findall(r"\w+", user.run("play", "--help").stdout))


def test_version_and_completion(user):
    assert user.run("--version").stdout.startswith(f"raceway {__version__} (")
    for typed, completed in (("tourn", "tournament"), ("play --rules monza-", "monza-pro")):
        env = {"_RACEWAY_COMPLETE": "complete_bash", "COMP_WORDS": f"raceway {typed}"}
        assert user.run(env=env | {"COMP_CWORD": str(len(typed.split()))}).stdout.split() == [
            completed
        ]


def test_play_and_help_import_nothing_heavy(user):
    for command in ("play", "--help"):
        log = user.run(command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        imported = {line.split("|")[-1].strip() for line in log.splitlines()}
        assert "typer" in imported
        assert not imported & {
            "numpy",
            "rich",
            "tabulate",
            "multiprocess",
            "distributed",
            "sqlite3",
        }


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("paly", "play"),
        ("play --rules monsa", "did you mean 'monza'"),
        ("play --set dcie=3", "did you mean 'dice'"),
        ("play --set dice", "KEY=VALUE"),
        ("play greedy", "seat 2 to 4 players, not 1"),
        ("play --rules monza --board speedway", "board for rolling-raceway"),
        ("play --move-ms 0", "--move-ms"),
        ("play --seed=", "must not be empty"),
        ("play perfect greedy --rules monza-pro", "perfect"),
        ("play --replay .", "cannot write a file there"),
        ("tournament --bot greedy", "at least 2 bots"),
        ("tournament --bot greedy --bot human", "only in `raceway play`"),
        ("tournament --bot greedy --bot perfect --rules rolling-raceway", "perfect"),
        ("tournament absent.yaml", "absent.yaml: no such file"),
        ("compare greedy random --elo1 -5", "--elo1"),
        ("leaderboard absent.db", "no such file"),
        ("leaderboard .", "directory"),
        ("games .", "directory"),
        ("replay absent.json", "no such file"),
        ("submit absent", "no such file"),
        ("bot remove absent", "no submitted bot"),
        ("bot serve gready", "did you mean 'greedy'"),
        ("rules show monsa", "did you mean 'monza'"),
        ("board show ovl", "did you mean 'oval'"),
    ],
)
def test_bad_input_names_its_cause(user, command, message):
    assert message in user.run(*command.split(), status=2).stderr


@pytest.mark.parametrize("rules", ["monza-pro", "rolling-raceway", CHUTES])
def test_a_replay_tells_the_game_as_play_did(user, rules):
    players = (unruly("getenv", "HOME"), "random", unruly("raise", "--turn", 2, name="quitter"))
    told = user.run("play", *players, "--rules", rules, "--replay", "game.json").stdout
    assert "Round 2" in told
    assert user.run("replay", "game.json").stdout == told
    assert "Verified" in user.run("replay", "game.json", "--verify").stdout
    assert user.run("replay", "game.json", "--watch").stdout


def test_verify_fails_on_a_false_result(user):
    user.play("--replay", "game.json")
    replay = json.loads((user.folder / "game.json").read_text())
    user.write("game.json", json.dumps(replay | {"ranks": replay["ranks"][::-1]}))
    assert "does not hold" in user.run("replay", "game.json", "--verify", status=1).stderr


def test_a_bots_words_stay_text_in_the_terminal(user):
    bot = unruly("say", r'{"id":ID,"move":0,"info":"\\u001b[2J"}\n')
    done = user.run("play", bot, "greedy", "--wire", "--seed", "\x1b[31m")
    assert r'says: "\x1b[2J"' in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


def test_a_human_plays_to_the_end_or_leaves(user):
    command = ("play", "human", "greedy", "--seed", 1)
    assert "win" in user.run(*command, input="nonsense\nhint\n" + "1\n" * 50).stdout
    user.run(*command, input="", status=130)


def test_what_rules_show_prints_can_be_played(user):
    for name in ("monza-pro", "grand-prix"):
        user.write(f"{name}.yaml", user.run("rules", "show", name).stdout)
    assert user.play("--rules", "monza-pro.yaml", "--board", "grand-prix.yaml") == user.play(
        "--rules", "monza-pro"
    )
    assert yaml.safe_load(user.run("rules", "show", CHUTES).stdout)["max_rounds"] == 1000
    assert "rolling-raceway" in user.run("rules", "list").stdout


def test_validate_knows_each_kind_of_file_and_reports_them_all(user):
    examples = [*ROOT.glob("tournaments/*.yaml"), *ROOT.glob("bots/*/bot.yaml")]
    assert user.run("validate", *examples).stdout.count(": ok, ") == len(examples)
    user.write(
        "rules.yaml", "extends: monza\nboard: own.yaml\ncolors: [on, off]\nplayers: {max: 2}"
    )
    user.write("own.yaml", "lanes: [[on 2, off]]")
    user.write("bad.yaml", "game: monza\nlanes:\n - [red 2]\n - [red 3]")
    user.write("worse.yaml", "bots: [greedy]")
    done = user.run("validate", "bad.yaml", "own.yaml", "worse.yaml", status=2)
    assert "own.yaml: ok, a board for monza" in done.stdout
    assert "bad.yaml:4: " in done.stderr
    assert "worse.yaml" in done.stderr
    assert "add --rules rules.yaml" in user.run("solve", "--board", "own.yaml", status=2).stderr
    assert (
        user.run("board", "show", "rules.yaml").stdout
        == user.run("board", "show", "own.yaml").stdout
    )


def test_solve(user):
    solution = user.json("solve", "--rules", CHUTES, "--json")
    assert solution["expected_turns"] == pytest.approx(39.225122308, abs=1e-6)
    assert user.json("solve", "--rules", "rolling-raceway", "--json")["win_chance"] is None
    assert "raceway stats" in user.run("solve", "--rules", "rolling-raceway").stdout


def test_analyze_gives_a_command_that_shows_each_worst_decision(user):
    user.run("tournament", *bots("perfect", "random"), "--deals", 3, "--seed", 1, "--out", "r.db")
    perfect, random = user.json("analyze", "r.db", "--json")
    assert (perfect["exact"], perfect["worst"]) == (True, [])
    assert random == user.json("analyze", "r.db", "--bot", "random", "--json")
    worst = random["worst"][0]
    assert (
        worst["mistake"] in json.loads(user.shell(worst["command"] + " --json").stdout)["mistakes"]
    )
    user.run(
        "replay", "r.db", "--game", worst["game"], "--html", "game.html", "--save", "game.json"
    )
    assert "chances are exact" in user.run("analyze", "game.json").stdout
    assert "</html>" in (user.folder / "game.html").read_text()


def test_a_closed_pipe_and_a_full_disk_give_no_traceback(user):
    user.run("tournament", *bots("greedy", "random"), "--deals", 1000, "--out", "r.db")
    done = user.shell("raceway games r.db | head -n 1")
    assert (done.stdout.count("\n"), done.stderr) == (1, "")
    assert user.shell("raceway play >&- <&-").returncode == 0
    if os.path.exists("/dev/full"):
        done = user.shell("raceway leaderboard r.db >/dev/full")
        assert (done.returncode, done.stderr) == (1, "raceway: No space left on device\n")


def test_a_terminal_gets_a_bar_with_the_time_left(user):
    screen, terminal = os.openpty()
    command = ("tournament", *bots("greedy", "random"), "--deals", 10**7)
    user.start(
        *command, stderr=terminal, stdout=subprocess.DEVNULL, env=user.env | {"TERM": "xterm"}
    )
    os.close(terminal)
    seen = b""
    while b" left" not in seen:
        seen += os.read(screen, 4096)
    os.close(screen)
    assert b"/20,000,000 games" in seen
    assert b"\x1b[" in seen
    assert "\x1b" not in user.run(*command[:-1], 2000).stderr
