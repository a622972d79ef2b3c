"""Using raceway as its users do: by whole command lines, with real files and real bots.

A command runs in this process, which spares the start of Python. It gets a process of its own if
it is given another environment or any option of `subprocess`, or if the test is marked `processes`.
"""

import ctypes
import io
import json
import os
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import psutil
import pytest

from raceway_cli.cli.main import run
from raceway_cli.errors import MachineError
from raceway_cli.system.sandbox import require_sandbox

ROOT = Path(__file__).resolve().parents[1]
UNRULY = ROOT / "tests/programs/unruly.py"
PYTHON_STARTER = str(ROOT / "bots/python")
WINDOWS = sys.platform == "win32"
UNDER_WINE = WINDOWS and hasattr(ctypes.cdll.ntdll, "wine_get_version")
RACEWAY = [str(Path(sys.executable).with_name("raceway"))]
if WINDOWS:
    RACEWAY = [sys.executable, "-P", "-m", "raceway_cli"]  # scripts/wine installs no launcher
KILLED = 9 if WINDOWS else -9
"""The status of a process that `kill` has ended."""

# Windows sends Ctrl-C to a whole console, and only from a process that is attached to it.
PRESS_CTRL_C = """
import ctypes, sys

kernel32 = ctypes.windll.kernel32
kernel32.FreeConsole()
assert kernel32.AttachConsole(int(sys.argv[1]))
kernel32.SetConsoleCtrlHandler(None, True)
assert kernel32.GenerateConsoleCtrlEvent(0, 0)
"""


def unruly(*flags, name="unruly"):
    """The misbehaving bot, as a command line."""
    return f"{name}=" + shlex.join([sys.executable, "-S", str(UNRULY), *map(str, flags)])


def starts_in(log):
    """The games in an unruly bot's log, each as its process and the seed that it was given."""
    entries = map(json.loads, log.read_text().splitlines())
    starts = (entry for entry in entries if '"type":"start"' in entry.get("line", ""))
    return [(entry["process"], json.loads(entry["line"])["seed"]) for entry in starts]


def bots(*names):
    return [word for name in names for word in ("--bot", name)]


def need(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def need_sandbox():
    try:
        require_sandbox()
    except MachineError as error:
        pytest.skip(str(error))


def wait_until(condition, patience=60):
    """The patience is only there so that a failure does not hang the suite."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def press_ctrl_c(pid):
    """Press it at the terminal of a command from `User.start`."""
    if WINDOWS:
        subprocess.run([sys.executable, "-S", "-c", PRESS_CTRL_C, str(pid)], check=True)
    else:
        os.killpg(pid, signal.SIGINT)


def kill(pid):
    """End a process and give it no chance to tidy up."""
    os.kill(pid, abs(KILLED))


def kill_with_workers(pid):
    """Kill a command from `User.start` together with its workers."""
    if not WINDOWS:
        os.killpg(pid, signal.SIGKILL)
        return
    workers = psutil.Process(pid).children()
    kill(pid)
    for worker in workers:
        with suppress(psutil.Error):
            worker.kill()


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def run_in_process(words, folder, env):
    """What `subprocess.run` would return. The output of the command's workers is caught too."""
    with ExitStack() as stack:
        stack.enter_context(chdir(folder))
        stack.enter_context(patch.dict(os.environ, env, clear=True))
        stack.enter_context(patch.object(sys, "stdin", io.StringIO()))
        files = [stack.enter_context(TemporaryFile()) for _ in range(2)]
        with (
            _redirected("stdout", 1, files[0]),
            _redirected("stderr", 2, files[1]),
            pytest.raises(SystemExit) as exit,
        ):
            run(words)
        for file in files:
            file.seek(0)
        printed = [io.TextIOWrapper(io.BytesIO(file.read()), "utf-8").read() for file in files]
    return subprocess.CompletedProcess(words, exit.value.code or 0, *printed)


@contextmanager
def _redirected(name, descriptor, file):
    saved = os.dup(descriptor)
    os.dup2(file.fileno(), descriptor)
    settings = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}
    try:
        with (
            open(descriptor, "w", 1, closefd=False, **settings) as stream,
            patch.object(sys, name, stream),
        ):
            yield
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


class User:
    def __init__(self, folder, processes=False):
        self.folder = folder
        self.started = []
        # Every process that a command starts inherits this, so it can be found afterwards.
        self.env = os.environ | {
            "TEST_FAMILY": str(folder),
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }
        self.env.pop("RACEWAY_HOME", None)
        self._env_in_process = None if processes else dict(self.env)

    def write(self, name, content, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if executable:
            path.chmod(0o755)
        return path

    def script(self, name, *lines):
        """A script for this system's shell. Returns the name of its file."""
        if WINDOWS:
            return self.write(f"{name}.bat", "".join(f"@{line}\r\n" for line in lines)).name
        return self.write(f"{name}.sh", "".join(f"{line}\n" for line in lines)).name

    def unruly_folder(self, name, *flags, more=""):
        """The misbehaving bot in a folder of its own, which can be copied."""
        self.write(f"{name}/bot.py", UNRULY.read_text())
        run = json.dumps(["python3", "-S", "bot.py", *map(str, flags)])
        self.write(f"{name}/bot.yaml", f"run: {run}\n{more}")
        return f"./{name}"

    def run(self, *words, status=0, env=None, before=(), **options):
        words, env = list(map(str, words)), self.env | (env or {})
        if env == self._env_in_process and not before and not options:
            done = run_in_process(words, self.folder, env)
        else:
            options |= {"cwd": self.folder, "env": env, "capture_output": True, "encoding": "utf-8"}
            done = subprocess.run([*before, *RACEWAY, *words], timeout=240, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert f"raceway_cli{os.sep}" not in done.stderr, done.stderr  # a traceback of ours
        return done

    def shell(self, command, patience=240):
        options = {"cwd": self.folder, "env": self.env, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(command, shell=True, timeout=patience, **options)

    def json(self, *words, **options):
        return strict_json(self.run(*words, **options).stdout)

    def play(self, *words, seed=1, **options):
        return self.json("play", *words, "--seed", seed, "--json", **options)

    def games(self, results="r.db", *flags):
        return [
            strict_json(line) for line in self.run("games", results, *flags).stdout.splitlines()
        ]

    def start(self, *words, program=RACEWAY, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": self.env} | options
        process = subprocess.Popen(
            [*program, *map(str, words)],
            cwd=self.folder,
            encoding="utf-8",
            # A terminal of its own, so that Ctrl-C reaches nothing else.
            start_new_session=True,
            creationflags=subprocess.CREATE_NO_WINDOW if WINDOWS else 0,
            **pipes,
        )
        self.started.append(process)
        return process

    def stored(self, results="r.db", figure="count(*)"):
        """How many games are on disk, in complete deals or not."""
        uri = f"{(self.folder / results).as_uri()}?mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
            return db.execute(f"SELECT {figure} FROM games").fetchone()[0]
        return 0

    def files(self):
        """The content of every file, and None for each folder, but for the home."""
        paths = [path for path in self.folder.rglob("*") if ".raceway" not in path.parts]
        return {path: path.read_bytes() if path.is_file() else None for path in paths}

    def refused(self, *words, status=2, **options):
        """Run a command that must fail and change nothing, and return its complaint."""
        before = self.files()
        complaint = self.run(*words, status=status, **options).stderr
        assert self.files() == before
        return complaint

    def processes(self, containing=""):
        """The ids of the live processes that this user's commands started."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                ours = process.environ().get("TEST_FAMILY") == str(self.folder)
                if ours and containing in " ".join(process.cmdline()):
                    found.append(process.pid)
        return found

    def end_processes(self):
        for process in self.started:
            with process:  # or its open pipes would be warned of in some later test
                process.kill()
