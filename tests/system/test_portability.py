"""What was written on one system works on the others. These tests run on Linux and on Windows."""

import json
import os
import shutil
import subprocess
import zipfile

import pytest

import raceway_cli
from raceway_cli.system.shell import split_command
from tests.user import RACEWAY, ROOT, UNRULY, bots, unruly

QUICK = ("--rules", "monza")


def says(user, bot):
    """What a bot gives as its `info`."""
    setup = raceway_cli.load_rules()
    record = raceway_cli.play(setup, [str(user.folder / bot), "greedy"], seed=1)
    assert not record.faults
    return next(iter(record.info.values()))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"python src\bot.py", ["python", r"src\bot.py"]),
        (r'"C:\My Bots\bot.exe" C:\x\1', [r"C:\My Bots\bot.exe", r"C:\x\1"]),
        (r"python3 my\ bot.py it\'s", ["python3", "my bot.py", "it's"]),
        (r"""x 'a\b' "say \"hi\"" a\\b""", ["x", r"a\b", 'say "hi"', r"a\b"]),
    ],
)
def test_a_command_is_split_alike_everywhere(text, words):
    assert split_command(text) == words


@pytest.mark.parametrize(
    "run", ["python3 src/bot.py", r"python src\bot.py", r"py .\src\bot.py", "./src/bot.py"]
)
def test_a_bot_yaml_from_either_system(user, run):
    user.write("ada/src/bot.py", f"#!/usr/bin/env python3\n{UNRULY.read_text()}", executable=True)
    user.write("ada/bot.yaml", f"\ufeffrun: {run} getenv NOTHING\r\n")
    assert says(user, "ada") == "unset"


def test_a_folder_that_was_built_on_another_system_is_built_again(user):
    user.unruly_folder("ada", "getenv", "A", more="build: [python3, -S, build.py]")
    user.write("ada/build.py", "open('../builds', 'a').write('x')")
    says(user, "ada")
    says(user, "ada")
    stamp = user.folder / "ada/.raceway-build"
    stamp.write_text(json.dumps(json.loads(stamp.read_text()) | {"system": "another"}))
    says(user, "ada")
    assert (user.folder / "builds").read_text() == "xx"


def test_names_that_differ_in_case_or_that_windows_reserves(user):
    names = ["Ada", "ada", "con", "ada."]
    for number, name in enumerate(names):
        folder = user.unruly_folder(str(number), "say", rf'{{"id":ID,"move":0,"info":"{name}"}}\n')
        assert f"Submitted {name}@1" in user.run("submit", folder, "--name", name, *QUICK).stdout
    story = user.run("play", *names, "--seed", 1).stdout
    assert all(f'{name} says: "{name}"' in story for name in names)
    folders = {name.lower() for name in os.listdir(user.folder / ".raceway/bots")}
    assert len(folders) == 4
    assert not folders & {"con", "ada."}

    user.run("bot", "remove", "Ada")
    listed = user.json("bot", "list", "--json")["submitted"]
    assert [row["name"] for row in listed] == ["ada", "ada.", "con"]
    assert 'ada says: "ada"' in user.run("play", "ada", "greedy").stdout


def test_an_archive_whose_name_windows_reserves(user):
    with zipfile.ZipFile(user.folder / ".aux.zip", "w") as archive:
        archive.write(UNRULY, "bot.py")
    assert user.play("./.aux.zip", "greedy")["faults"] == []


def test_the_released_home_opens(user):
    shutil.copytree(ROOT / "tests/promises/releases/67d5ade/files/home", user.folder / ".raceway")
    assert user.play("ada", "ada@1")["faults"] == []


def test_output_is_utf8_with_lf_and_a_dash_is_stdin(user):
    def output(*words, **options):
        env = user.env | {"PYTHONIOENCODING": "cp1252"}
        done = subprocess.run(
            [*RACEWAY, *words], cwd=user.folder, env=env, capture_output=True, **options
        )
        assert b"\r" not in done.stdout + done.stderr
        return done.stdout.decode(), done.stderr.decode()

    field = bots("車=greedy", "Zoë=random")
    assert "車.db" in output("tournament", *field, "--deals", "2", "--out", "車.db")[1]
    games = output("games", "車.db")[0]
    assert '"車"' in games
    as_saved = games.replace("\n", "\r\n").encode("utf-16")
    rated = json.loads(output("leaderboard", "-", "--format", "json", input=as_saved)[0])
    assert {row["bot"]: row["games"] for row in rated["standings"]} == {"車": 4, "Zoë": 4}


def test_the_printed_command_gives_a_bot_its_arguments_as_they_were(user):
    args = ["a b", "x&y", "%PATH%", "$HOME", 'say "hi"', "dir\\", "*"]
    entry = {"bot": unruly("raise", "--log", "seen.log"), "args": args}
    user.write("cup.yaml", json.dumps({"bots": [entry, "greedy"], "deals": 1}))
    told = user.run("tournament", "cup.yaml", "--workers", 1).stderr
    seen = user.write("seen.log", "")
    again = user.shell(told[told.index("raceway bot debug") :].splitlines()[0])
    assert "no idea what to do" in again.stderr
    assert json.loads(seen.read_text().splitlines()[0])["argv"][-len(args) :] == args


def test_wildcards_stand_for_files_and_for_nothing_else(user):
    user.write("a.yaml", "extends: monza")
    user.write("b.yaml", "extends: monza-pro")
    assert user.shell("raceway validate *.yaml").stdout.count(": ok") == 2
    assert user.play(seed="*.yaml")["seed"] == "*.yaml"
