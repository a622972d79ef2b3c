"""The command line and the environment with which a bot starts, in the sandbox or outside it.

In the sandbox a program sees the system's programs, its own folder at /bot, and a private /tmp
and /proc. It has no network, and nothing that it writes outlives it, unless it is a build.
Of raceway it sees the engine, but not what the strong built-in bots play by.
"""

import os
import shutil
import site
import subprocess
import sys
from functools import cache
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BrokenBot, MachineError
from raceway_cli.system.programs import first_line, native_command, not_installed, not_on_path
from raceway_cli.system.signals import keep_exit_statuses

EXTRA_PATHS = "RACEWAY_SANDBOX_PATHS"
GUESSABLE_SEED = "a bot can guess a typed seed from the dice. Leave it out of a contest."
SCRATCH = ("/tmp", "/dev/shm")
TMP_BYTES = 512 << 20
PACKAGES = "/raceway"
"""Where the sandbox shows raceway and its dependencies to a program with a Python environment."""

_ENVIRONMENT = "/env"
_OUR_PACKAGE = Path(__file__).parents[1]
_STRONG_BOTS = ("games/*/analysis", "_compiled/games/*/analysis", "analysis/learning/shipped")
_SITE_PACKAGES = [f"{lib}python*/*-packages" for lib in ("", "lib*/", "local/lib*/")]
_OTHER_WAY = "if you trust every bot with your files, use `sandbox: false` or --no-sandbox"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/go/bin")
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python3*")
_APPARMOR_ADVICE = """
The usual cause is that AppArmor forbids user namespaces, as it does from Ubuntu 24.04 on.
To allow them to bubblewrap alone, save this line as /etc/apparmor.d/bwrap:
    abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }
and run: sudo apparmor_parser --replace /etc/apparmor.d/bwrap"""


class Sandbox(Struct, frozen=True):
    hidden: tuple[str, ...] = ()
    """Files and folders to cover, should they lie among the system's programs."""


class PythonEnvironment(Struct, frozen=True):
    """A virtual environment, whose `scripts` come first on a program's PATH."""

    folder: str
    scripts: str
    packages: tuple[str, ...]
    """The files and folders outside it that it imports from."""


class Program(Struct, frozen=True):
    """A command, where it runs, and what it adds to the environment."""

    argv: tuple[str, ...]
    folder: str
    env: dict[str, str] = {}
    sandbox: Sandbox | None = None
    python: PythonEnvironment | None = None


def require_sandbox() -> None:
    """Raise unless a sandbox can be made here: there is no falling back to none."""
    if sys.platform != "linux":
        raise MachineError(
            "these bots play in the sandbox, which works only on Linux: run them there, as in a "
            f"virtual machine, or, {_OTHER_WAY}"
        )
    keep_exit_statuses()
    if shutil.which("bwrap") is None:
        raise MachineError(
            "these bots play in the sandbox, which needs bubblewrap: install it (on Debian or "
            f"Ubuntu, `apt install bubblewrap`), or, {_OTHER_WAY}"
        )
    argv = [*_bubblewrap(Sandbox()), "true"]
    trial = subprocess.run(argv, capture_output=True, text=True, env={"PATH": search_path(True)})
    if trial.returncode:
        complaint = trial.stderr.strip()
        forbidden = "RTM_NEWADDR" in complaint or "uid map: Permission denied" in complaint
        advice = _APPARMOR_ADVICE if forbidden else ""
        raise MachineError(
            f"these bots play in the sandbox, which bubblewrap cannot make here ({complaint}): "
            f"mend that, or, {_OTHER_WAY}{advice}"
        )


def search_path(sandboxed: bool) -> str:
    if not sandboxed:
        return os.environ.get("PATH", os.defpath)
    return os.pathsep.join([*(f"{prefix}/bin" for prefix in _toolchains()), *_SYSTEM_PATH])


def _path_of(program: Program, scripts: str | None = None) -> str:
    """The program's PATH. `scripts` is where it sees those of its environment, if elsewhere."""
    path = program.env.get("PATH", search_path(program.sandbox is not None))
    return os.pathsep.join([scripts or program.python.scripts, path]) if program.python else path


def is_shown(path: Path) -> bool:
    """Whether the sandbox shows this file where it is."""
    shown = [*_SYSTEM, *_toolchains()]
    interpreters, _ = _interpreters_of_venvs(_toolchains(), shown)
    return any(map(path.resolve().is_relative_to, shown + interpreters))


def command(program: Program, writable: bool = False) -> tuple[list[str], dict[str, str]]:
    """The arguments and the environment with which to start `program`."""
    argv = native_command(program.argv, program.folder, _path_of(program))
    if sys.platform != "win32":
        _check_runnable(argv[0], program)
    if program.sandbox is None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RACEWAY_")}
        inherited.pop("PYTHONSAFEPATH", None)  # a Python bot imports from its own folder
        if sys.platform == "win32":
            inherited.setdefault("PYTHONUTF8", "1")  # or it reads its input in the code page
        env = inherited | {"PWD": program.folder} | program.env
        if program.python:
            env["PATH"] = _path_of(program)
    else:
        env = {"PATH": search_path(True), "HOME": "/tmp", "LANG": "C.UTF-8"}
        env |= {"USER": "bot", "LOGNAME": "bot"}  # there is no /etc/passwd to ask
        own = ["--bind" if writable else "--ro-bind", program.folder, "/bot", "--chdir", "/bot"]
        own += [word for item in program.env.items() for word in ("--setenv", *item)]
        if program.python:
            own += ["--ro-bind", program.python.folder, _ENVIRONMENT]
            own += ["--setenv", "PATH", _path_of(program, f"{_ENVIRONMENT}/bin")]
            for path in program.python.packages:
                own += ["--ro-bind", path, f"{PACKAGES}/{os.path.basename(path)}"]
            for part in _strong_bots(_OUR_PACKAGE):
                own += _covering(PACKAGES / part.relative_to(_OUR_PACKAGE.parent))
        argv = [
            *_bubblewrap(program.sandbox, program.python),
            *own,
            "--remount-ro",
            "/",
            "--",
            *argv,
        ]
    return argv, env


def _check_runnable(name: str, program: Program) -> None:
    sandboxed = program.sandbox is not None
    if "/" in name:
        path = Path(program.folder, name)
        if not os.path.isfile(path):
            raise BrokenBot(f"there is no file {name!r}")
        if not os.access(path, os.X_OK):
            raise BrokenBot(f"{name!r} is not executable; if it is a program, `chmod +x` it")
        if sandboxed and os.path.isabs(name) and not is_shown(path):
            raise _not_shown(path.name, name)
        _check_interpreter(name, path, sandboxed)
    elif not shutil.which(name, path=_path_of(program)):
        if os.path.isfile(Path(program.folder, name)):
            raise not_on_path(name)
        if sandboxed and (outside := shutil.which(name)):
            raise _not_shown(name, outside)
        raise not_installed(name)


def _check_interpreter(name: str, script: Path, sandboxed: bool) -> None:
    """Explain a bad #! line, for which the system would say that the script does not exist."""
    line = first_line(script)
    if not line.startswith(b"#!"):
        return
    if line.endswith(b"\r\n"):
        raise BrokenBot(f"cannot run {name!r}: its #! line ends in CRLF; save it with LF endings")
    for interpreter in map(os.fsdecode, line[2:].split()[:1]):
        if not os.path.isabs(interpreter) or (sandboxed and interpreter.startswith("/bot/")):
            continue
        if not os.path.exists(interpreter):
            raise BrokenBot(
                f"cannot run {name!r}: its #! line names {interpreter!r}, which is missing"
            )
        if sandboxed and not is_shown(Path(interpreter)):
            raise _not_shown(os.path.basename(interpreter), interpreter)


def _not_shown(name: str, path: str) -> BrokenBot:
    return BrokenBot(
        f"it needs {name!r}, but the sandbox does not show {path}; install it for "
        f"the whole system, or name the folder that holds its bin/ in {EXTRA_PATHS}"
    )


def _bubblewrap(sandbox: Sandbox, python: PythonEnvironment | None = None) -> list[str]:
    bwrap = shutil.which("bwrap") or "bwrap"
    argv = [bwrap, "--unshare-all", "--hostname", "raceway"]
    argv += ["--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    argv += ["--proc", "/proc", "--dev", "/dev"]
    size = ["--size", str(TMP_BYTES)] if _can_limit_size(bwrap) else []
    for scratch in SCRATCH:
        argv += [*size, "--tmpfs", scratch]
    argv += ["--remount-ro", "/dev"]
    settings = (str(path) for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    shown = [*_SYSTEM, *settings, *_toolchains()]
    venvs, hidden = _toolchains(), list(sandbox.hidden)
    if python:
        venvs.append(python.folder)
        # What is installed in the Python under the environment is no part of it.
        hidden += site.getsitepackages([sys.base_prefix])
    interpreters, links = _interpreters_of_venvs(venvs, shown)
    shown += interpreters
    hidden += map(str, _installed_strong_bots(tuple(shown)))
    for path in shown:
        if path in _SYSTEM and os.path.islink(path):
            argv += ["--symlink", os.readlink(path), path]
        else:
            argv += ["--ro-bind-try", path, path]
    for link, target in links.items():
        argv += ["--symlink", target, link]
    covered: list[Path] = []
    for secret in sorted(Path(path).resolve() for path in hidden):
        in_view = any(Path(path) in secret.parents for path in shown)
        if not in_view or any(map(secret.is_relative_to, covered)):
            continue
        if secret.is_dir():
            argv += _covering(secret)
        elif secret.exists():
            argv += ["--ro-bind", "/dev/null", str(secret)]
        covered.append(secret)
    return argv


def _covering(folder: Path) -> list[str]:
    return ["--tmpfs", str(folder), "--remount-ro", str(folder)]


@cache
def _strong_bots(package: Path) -> list[Path]:
    """The folders of a copy of raceway without which `expert`, `perfect` and `master` are lost."""
    return [folder for pattern in _STRONG_BOTS for folder in package.glob(pattern)]


@cache
def _installed_strong_bots(shown: tuple[str, ...]) -> list[Path]:
    """Those of this raceway, and of any other that is installed among the `shown` folders."""
    patterns = [f"{packages}/{_OUR_PACKAGE.name}" for packages in _SITE_PACKAGES]
    others = [copy for root in shown for pattern in patterns for copy in Path(root).glob(pattern)]
    return [folder for package in (_OUR_PACKAGE, *others) for folder in _strong_bots(package)]


@cache
def _can_limit_size(bwrap: str) -> bool:
    """Whether bubblewrap takes --size. It does not before version 0.7, nor if it is setuid."""
    trial = [bwrap, "--unshare-all", "--ro-bind", "/", "/", "--size", "4096", "--tmpfs", "/tmp"]
    return not subprocess.run([*trial, "/bin/sh", "-c", ":"], capture_output=True).returncode


def _interpreters_of_venvs(venvs: list[str], shown: list[str]) -> tuple[list[str], dict[str, str]]:
    """What virtual environments need besides what is `shown`: files and folders, and links."""

    def is_hidden(path: Path) -> bool:
        return not any(map(path.is_relative_to, shown))

    needed: list[Path] = []
    links: dict[str, str] = {}
    for venv in map(Path, venvs):
        step = venv / "bin/python"
        if not (venv / "pyvenv.cfg").is_file() or not step.exists():
            continue
        python = step.resolve()
        needed += [python, python.parents[1] / "lib", python.parents[1] / "lib64"]
        while step.is_symlink():
            step = Path(os.path.normpath(step.parent.resolve() / step.readlink()))
            if step != python and is_hidden(step):
                links[str(step)] = str(python)
    return [str(path) for path in needed if is_hidden(path)], links


def _toolchains() -> list[str]:
    """Folders outside the system's that the sandbox shows, read-only."""
    named = os.environ.get(EXTRA_PATHS, "").split(os.pathsep)
    return [os.path.realpath(path) for path in (*named, _rustup_toolchain()) if path]


@cache
def _rustup_toolchain() -> str:
    """Rust is mostly installed in the home, behind a proxy that cannot work in the sandbox."""
    if not shutil.which("rustc"):
        return ""
    asked = subprocess.run(["rustc", "--print", "sysroot"], capture_output=True, text=True, cwd="/")
    return asked.stdout.strip() if "/toolchains/" in asked.stdout else ""
