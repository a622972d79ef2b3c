import shutil
import zipfile

import pytest

from tests.user import UNRULY

QUICK = ("--rules", "monza")


def zipped(user, entries, name="entry.zip"):
    with zipfile.ZipFile(user.folder / name, "w", zipfile.ZIP_DEFLATED) as file:
        for entry, content in entries.items():
            file.writestr(entry, content)
    return user.folder / name


def versions(user):
    listed = user.json("bot", "list", "--json")["submitted"]
    return [(row["name"], row["version"], row["current"]) for row in listed]


def test_versions_go_by_content_and_outlive_their_source(user):
    user.unruly_folder("ada", "getenv", "A")
    assert "Submitted ada@1" in user.run("submit", "ada").stdout
    assert "Unchanged" in user.run("submit", "ada", *QUICK).stdout
    user.unruly_folder("ada", "say", r'{"id":ID,"move":1,"info":"second"}\n')
    assert "Submitted ada@2" in user.run("submit", "ada", *QUICK).stdout
    shutil.rmtree(user.folder / "ada")

    story = user.run("play", "ada", "ada@1", "--seed", 1).stdout
    assert 'ada says: "second"' in story
    assert 'ada-v1 says: "unset"' in story
    assert versions(user) == [("ada", 1, False), ("ada", 2, True)]
    assert "1 to 2" in user.run("play", "ada@3", "greedy", status=2).stderr
    user.run("bot", "remove", "ada")
    assert versions(user) == []


@pytest.mark.parametrize(
    ("flags", "more"), [(["raise"], ""), ([], "build: [sh, -c, 'echo no such type >&2; exit 1']")]
)
def test_a_failed_submission_leaves_the_last_good_one(user, flags, more):
    user.run("submit", user.unruly_folder("ada"), *QUICK)
    done = user.run("submit", user.unruly_folder("ada", *flags, more=more), *QUICK, status=1)
    assert ("no such type" if more else "no idea") in done.stdout + done.stderr
    assert versions(user) == [("ada", 1, True)]
    assert user.play("ada", "greedy")["faults"] == []


def test_submissions_at_once_all_arrive(user):
    folders = [user.unruly_folder(f"v{n}", "getenv", n) for n in range(3)]
    running = [user.start("submit", folder, "--name", "ada", *QUICK) for folder in folders]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert [number for _, number, _ in versions(user)] == [1, 2, 3]


@pytest.mark.parametrize(
    "layout",
    [
        {"bot.yaml": "run: python3 bot.py", "bot.py": None},
        {"entry/bot.yaml": "run: python3 bot.py", "entry/bot.py": None, "__MACOSX/._bot.py": "x"},
        {"entry\\bot.yaml": "run: python3 bot.py\r\n", "entry\\bot.py": None},
        {"bot.py": None},
    ],
    ids=["flat", "a folder, from a Mac", "from Windows", "one script"],
)
def test_a_zip_as_people_make_them(user, layout):
    path = zipped(user, {name: text or UNRULY.read_text() for name, text in layout.items()})
    user.run("submit", path, *QUICK)
    path.unlink()
    assert user.play("entry", "greedy")["faults"] == []


def test_a_single_file(user):
    user.run("submit", user.write("my bot.py", UNRULY.read_text()), *QUICK)
    assert user.play("my_bot", "greedy")["faults"] == []


@pytest.mark.parametrize("name", ["greedy", "human", "..", "a/b", "a b", "x" * 65, ""])
def test_names_that_cannot_be_taken(user, name):
    user.run("submit", user.unruly_folder("ada"), "--name", name, status=2)
    assert versions(user) == []


def test_a_copy_keeps_empty_folders_and_follows_a_mended_run_bit(user):
    user.write("ada/bot.yaml", "build: cp start.sh out/bot\nrun: out/bot")
    (user.folder / "ada/out").mkdir()
    script = user.write("ada/start.sh", f"#!/bin/sh\nexec python3 '{UNRULY}'")
    assert "chmod +x" in user.run("submit", "ada", *QUICK, status=1).stdout
    script.chmod(0o755)
    user.run("submit", "ada", *QUICK)
    assert user.play("ada", "greedy")["faults"] == []


def test_several_bots_are_submitted_though_one_of_them_fails(user):
    for name in ("ann", "cy"):
        user.unruly_folder(name)
    user.write("bo/bot.yaml", "rnu: x")
    done = user.run("submit", "ann", "bo", "cy", "--rules", "monza", status=1)
    assert "Submitted ann@1" in done.stdout
    assert "Submitted cy@1" in done.stdout
    assert "1 of 3 were not submitted: bo" in done.stderr
    user.write("bo/bot.yaml", "run: x\nname: Ann")
    assert "both called" in user.run("submit", "ann", "bo", status=2).stderr
