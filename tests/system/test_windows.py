"""What only Windows has. Elsewhere, tests/conftest.py leaves this file out."""

import json
import shutil
import sys
import threading
import zipfile

import pytest

from raceway_cli.errors import MachineError
from raceway_cli.system import files
from raceway_cli.system.shell import split_command
from raceway_cli.system.workers import WorkerProcess
from tests.user import UNRULY, bots, wait_until


def first_arguments(user):
    return json.loads((user.folder / "seen.log").read_text().splitlines()[0])["argv"][1:]


def test_paths_with_backslashes_and_spaces(user):
    script = user.write("my bots/first.py", UNRULY.read_text())
    game = user.play(f'"{sys.executable}" "{script}"', r".\my bots\first.py")
    assert (game["bots"], game["faults"]) == (["first", "first-2"], [])
    paths = [r"\\server\share\(1).exe", r"\\server\my share\x", r"..\..\$x"]
    assert split_command(f'{paths[0]} "{paths[1]}" {paths[2]}') == paths


def test_a_batch_files_arguments_stay_text(user):
    user.write("my bot/run.bat", f'@"{sys.executable}" "{UNRULY}" %*\r\n')
    args = ["--log", "../seen.log", "a b", "x&echo>ran", "(^|", "!PATH!", "", "dir \\"]
    user.write("my bot/bot.yaml", json.dumps({"run": ["./run", *args]}))
    assert user.play("my bot", "greedy")["faults"] == []
    assert first_arguments(user) == args

    user.write("my bot/bot.yaml", json.dumps({"run": ["./run.bat", '"&echo>ran&"']}))
    assert "batch file" in user.run("play", "my bot", "greedy", status=1).stderr
    assert not (user.folder / "my bot/ran").exists()


@pytest.mark.parametrize("built", ["bot.exe", "bot"])
def test_a_program_is_found_with_or_without_its_ending(user, built):
    user.write("ada/bot.yaml", "run: ./bot /c exit 7")
    shutil.copy(shutil.which("cmd"), user.folder / "ada" / built)
    assert "status 7" in user.run("play", "ada", "greedy", status=1).stderr


def test_a_program_from_linux_is_refused(user):
    user.write("bot", b"\x7fELF")
    assert "neither a program for Windows" in user.run("play", "./bot", "greedy", status=1).stderr


@pytest.mark.parametrize("name", ["C:outside.py", "src/aux.py"])
def test_an_entry_that_windows_cannot_hold(user, name):
    with zipfile.ZipFile(user.folder / "entry.zip", "w") as archive:
        archive.writestr(name, "")
    assert "Windows does not allow" in user.run("submit", "entry.zip", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [("play", UNRULY, "greedy"), ("tournament", *bots(UNRULY, "greedy")), ("submit", UNRULY)],
    ids=lambda command: command[0],
)
def test_the_sandbox_is_refused(user, command):
    assert "works only on Linux" in user.run(*command, "--sandbox", status=1).stderr


def test_a_file_that_is_open_is_replaced_once_it_is_closed_or_else_kept(user, monkeypatch):
    path = user.write("page.html", "old")
    threading.Timer(0.2, path.open().close).start()
    files.write_whole(path, b"new")
    monkeypatch.setattr(files, "_PATIENCE", 0.1)
    with path.open(), pytest.raises(MachineError, match="another program has it open"):
        files.write_whole(path, b"newer")
    assert [file.read_text() for file in user.folder.iterdir()] == ["new"]


def test_a_reader_that_leaves_is_no_error(user):
    user.run("tournament", *bots("greedy", "random"), "--deals", 1000, "--out", "r.db")
    games = user.start("games", "r.db")
    games.stdout.readline()
    games.stdout.close()
    assert games.stderr.read() == ""


def test_more_workers_than_one_wait_can_watch():
    workers = [WorkerProcess("no_such_module") for _ in range(33)]
    heard = set()
    wait_until(lambda: heard.update(WorkerProcess.with_news(workers, 1)) or len(heard) == 33, 200)
    for worker in workers:
        worker.reap(patience=1)
