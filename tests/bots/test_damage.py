"""A damaged home is mended or named, and no bot is blamed for it or for a full disk."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.prepare import bundle, prepare
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.bots.version import version_of
from raceway_cli.errors import BrokenBot, DamagedFile
from tests.user import RACEWAY, need_sandbox

QUICK = ("--rules", "monza")
CUP = "bots: [{}, greedy, random]\nbroken_bots: exclude\ndeals: 1"
DAMAGE = {
    "deleted": Path.unlink,
    "cut": lambda path: path.write_bytes(path.read_bytes()[:100]),
}


def register(user):
    """Submit a bot without the time that checking it takes."""
    bot = find_bot(user.unruly_folder("ada"), Home(), user.folder)
    SubmissionStore(Home()).add(bot, version_of(bot).digest, bundle(bot).zipped)
    return Home().bots / "ada/versions.json"


def on_a_small_disk(user, kibibytes, script):
    """Run a shell script for which `disk` is a file system of this size."""
    need_sandbox()
    disk = user.folder / "disk"
    disk.mkdir()
    mount = ["--dev-bind", "/", "/", "--size", str(kibibytes << 10), "--tmpfs", str(disk)]
    script = script.replace("raceway ", shlex.join(RACEWAY) + " ")
    return user.shell(shlex.join(["bwrap", *mount, "sh", "-c", script]))


@pytest.mark.parametrize(
    "change",
    [
        {"current": 2},
        {"current": 0},
        {"current": -1},
        {"current": "1"},
        {"format": "1"},
        {"format": 0},
        {"versions": []},
        {"number": 7},
        {"number": None},
        {"content": "../.."},
        {"content": "0" * 16},
        {"run": []},
        {"run": ["python3", "other.py"]},
    ],
    ids=str,
)
def test_a_wrong_value_in_the_list_of_versions(user, change):
    path = register(user)
    listed = json.loads(path.read_text())
    (listed if change.keys() <= listed.keys() else listed["versions"][0]).update(change)
    path.write_text(json.dumps(listed))
    with pytest.raises(DamagedFile, match="damaged") as error:
        find_bot("ada", Home())
    assert str(path) in str(error.value)


def test_a_damaged_list_excludes_no_entrant_and_can_be_removed(user):
    path = register(user)
    path.write_text(path.read_text().replace('"current": 1', '"current": 5'))
    user.write("cup.yaml", CUP.format("ada"))
    for command in ("tournament", "cup.yaml"), ("bot", "list"):
        assert "versions.json: the list of versions is dam" in user.run(*command, status=2).stderr
    user.run("bot", "remove", "ada")
    assert not path.exists()


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_version_is_named_and_restored_by_submitting_it(user, damage):
    damage(next(register(user).parent.glob("*/bot.py")))
    assert "ada@1 is damaged" in user.run("play", "ada", "greedy", status=2).stderr
    assert "this is ada@1" in user.run("submit", "ada", *QUICK).stdout
    assert user.play("ada", "greedy")["faults"] == []


def test_a_good_source_is_accepted_after_its_built_copy_lost_a_file(user):
    user.run("submit", user.unruly_folder("ada"), *QUICK)
    next(Home().builds.glob("*/bot.py")).unlink()
    assert "this is ada@1" in user.run("submit", "ada", *QUICK).stdout


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("name", ["bot.py", "built", ".venv/library"])
def test_a_damaged_copy_is_built_again_and_a_sound_one_is_not(user, damage, name):
    log = user.folder / "builds.log"
    script = f"mkdir .venv; cp bot.py built; cp bot.py .venv/library; echo >>'{log}'"
    source = user.unruly_folder("ada", more="build: " + json.dumps(["sh", "-c", script]))
    bot = find_bot(source, Home(), user.folder)
    SubmissionStore(Home()).add(bot, version_of(bot).digest, bundle(bot).zipped)

    def copy():
        return Path(prepare(find_bot("ada", Home()), Home(), None, None).folder)

    (copy() / "notes.txt").touch()
    path = copy() / name
    assert log.read_text() == "\n"
    damage(path)
    assert (copy() / name).read_bytes() == (user.folder / "ada/bot.py").read_bytes()
    assert log.read_text() == "\n\n"


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_unpacked_archive_is_unpacked_again(user, damage):
    path = shutil.make_archive(user.folder / "e", "zip", user.folder / user.unruly_folder("ada"))
    damage(Path(find_bot(path, Home()).folder, "bot.py"))
    assert user.play("e.zip", "greedy")["faults"] == []


def test_a_build_may_replace_a_program_that_came_in_the_archive(user):
    user.write("work/ada/bot.yaml", "run: ./bot\nbuild: cp source bot")
    user.write("work/ada/source", "new")
    user.write("work/ada/bot", "from the author's machine")
    path = shutil.make_archive(user.folder / "e", "zip", user.folder / "work")
    for _ in range(2):
        built = prepare(find_bot(path, Home()), Home(), None, None)
        assert Path(built.folder, "bot").read_text() == "new"


@pytest.mark.parametrize(
    ("entry", "flags"),
    [("disk/ada", ""), ("./ada", "--sandbox"), ("big.zip", "")],
    ids=["in its folder", "in a copy", "unpacking"],
)
def test_a_full_disk_stops_the_run_and_excludes_no_one(user, entry, flags):
    # Like a compiler, it deletes what it could not finish.
    build = "sh -c 'head -c 8000000 /dev/zero >out || { rm out; exit 1; }'"
    user.unruly_folder("ada", more=f"build: {build}")
    user.write("big/weights", bytes(8_000_000))
    shutil.make_archive(user.folder / "big", "zip", user.folder / user.unruly_folder("big"))
    user.write("cup.yaml", CUP.format(entry))
    run = f"raceway tournament cup.yaml --home disk/home --out r.db --workers 1 {flags}"
    done = on_a_small_disk(user, 4096, f"cp -r ada disk; {run}")
    assert done.returncode == 1
    assert "No space left on device" in done.stderr
    assert "Leaving out" not in done.stderr


def test_a_build_that_only_says_that_the_disk_is_full_is_excluded(user):
    if shutil.disk_usage(user.folder).free < 1 << 30:
        pytest.skip("the disk is nearly full")
    user.unruly_folder("ada", more="build: sh -c 'echo No space left on device; exit 1'")
    user.write("cup.yaml", CUP.format("./ada"))
    assert "Leaving out ada" in user.run("tournament", "cup.yaml", "--workers", 1).stderr


def test_a_starter_on_a_full_disk_names_it_and_leaves_nothing(user):
    done = on_a_small_disk(user, 8, "raceway bot new c disk/new/mine; echo $?; ls -A disk")
    assert done.stdout == "1\n"
    assert "cannot write disk/new/mine: No space left on device" in done.stderr


def test_a_bot_that_cannot_be_copied_is_unreadable_and_not_a_failed_build(user):
    bot = find_bot(user.unruly_folder("ada"), Home(), user.folder)
    (user.folder / "ada/data").symlink_to(user.write("elsewhere", ""))
    with pytest.raises(BrokenBot, match="cannot be copied") as refusal:
        bundle(bot)
    assert refusal.value.stage == "unreadable"
