"""How a bot's command is wrapped: the memory limit, and the sandbox.

In the sandbox a program sees the system's programs, its own folder at /bot, and a private /tmp
and /proc. It has no network, and nothing that it writes outlives it, unless it is a build.
"""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BrokenBot, MachineError

EXTRA_PATHS = "RACEWAY_SANDBOX_PATHS"
GUESSABLE_SEED = "Warning: a bot can guess a typed seed from the dice. Leave it out of a contest."
TMP_BYTES = 512 << 20

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/local/go/bin")
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "java*", "python3*")


class Sandbox(Struct, frozen=True):
    hidden: tuple[str, ...] = ()
    """Files and folders to cover, should they lie among the system's programs."""


class Program(Struct, frozen=True):
    """A command, where it runs, and what it adds to the environment."""

    argv: tuple[str, ...]
    folder: str
    env: dict[str, str] = {}
    sandbox: Sandbox | None = None


def require_sandbox() -> None:
    """Raise unless a sandbox can be made here: there is no falling back to none."""
    if shutil.which("bwrap") is None:
        raise MachineError(
            "the sandbox needs bubblewrap (Linux only), and `bwrap` is not installed; "
            "on Debian or Ubuntu: apt install bubblewrap"
        )
    argv = [*_bubblewrap(Sandbox()), "true"]
    trial = subprocess.run(argv, capture_output=True, text=True, env={"PATH": search_path(True)})
    if trial.returncode:
        raise MachineError(f"bubblewrap cannot make a sandbox here: {trial.stderr.strip()}")


def search_path(sandboxed: bool) -> str:
    if not sandboxed:
        return os.environ.get("PATH", os.defpath)
    return os.pathsep.join([*(f"{prefix}/bin" for prefix in _toolchains()), *_SYSTEM_PATH])


def is_shown(path: Path) -> bool:
    """Whether the sandbox shows this file where it is."""
    return any(path.resolve().is_relative_to(folder) for folder in (*_SYSTEM, *_toolchains()))


def command(
    program: Program, memory_mb: int | None, writable: bool = False
) -> tuple[list[str], dict[str, str]]:
    """The arguments and the environment with which to start `program`."""
    _check_runnable(program)
    argv = list(program.argv)
    if program.sandbox is None:
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("RACEWAY_")}
        env = inherited | {"PWD": program.folder} | program.env
    else:
        env = {"PATH": search_path(True), "HOME": "/tmp", "LANG": "C.UTF-8"}
        own = ["--bind" if writable else "--ro-bind", program.folder, "/bot", "--chdir", "/bot"]
        own += [word for item in program.env.items() for word in ("--setenv", *item)]
        argv = [*_bubblewrap(program.sandbox), *own, "--remount-ro", "/", "--", *argv]
    if memory_mb is not None:
        # The data limit, since Node and Java reserve far more address space than they use.
        argv = ["/bin/sh", "-c", f'ulimit -d {memory_mb * 1024} && exec "$@"', "sh", *argv]
    return argv, env


def _check_runnable(program: Program) -> None:
    name, sandboxed = program.argv[0], program.sandbox is not None
    if "/" in name:
        path = Path(program.folder, name)
        if not os.path.isfile(path):
            raise BrokenBot(f"there is no file {name!r}")
        if not os.access(path, os.X_OK):
            raise BrokenBot(f"{name!r} is not executable; if it is a program, `chmod +x` it")
    elif not shutil.which(name, path=program.env.get("PATH", search_path(sandboxed))):
        if os.path.isfile(Path(program.folder, name)):
            raise BrokenBot(f"{name!r} is not on PATH; write ./{name} for the file in its folder")
        if sandboxed and (outside := shutil.which(name)):
            raise BrokenBot(
                f"it needs {name!r}, but the sandbox does not show {outside}; install it for "
                f"the whole system, or name the folder that holds its bin/ in {EXTRA_PATHS}"
            )
        toolchain = _TOOLCHAINS.get(name)
        needed = f"{toolchain} ({name!r})" if toolchain else f"the program {name!r}"
        raise BrokenBot(f"it needs {needed}, which is not installed or not on PATH")


_TOOLCHAINS = {
    "python3": "Python 3",
    "node": "Node.js",
    "cc": "a C compiler",
    "c++": "a C++ compiler",
    "javac": "a Java development kit",
    "java": "Java",
    "rustc": "the Rust compiler",
    "go": "the Go toolchain",
    "jq": "the JSON processor jq",
}


def _bubblewrap(sandbox: Sandbox) -> list[str]:
    argv = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--hostname", "raceway"]
    argv += ["--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    argv += ["--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        argv += ["--size", str(TMP_BYTES), "--tmpfs", scratch]
    argv += ["--remount-ro", "/dev"]
    settings = (str(path) for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    shown = [*_SYSTEM, *settings, *_toolchains()]
    for path in shown:
        if path in _SYSTEM and os.path.islink(path):
            argv += ["--symlink", os.readlink(path), path]
        else:
            argv += ["--ro-bind-try", path, path]
    covered: list[Path] = []
    for secret in sorted(Path(path).resolve() for path in sandbox.hidden):
        in_view = any(Path(path) in secret.parents for path in shown)
        if not in_view or any(map(secret.is_relative_to, covered)):
            continue
        if secret.is_dir():
            argv += ["--tmpfs", str(secret), "--remount-ro", str(secret)]
        elif secret.exists():
            argv += ["--ro-bind", "/dev/null", str(secret)]
        covered.append(secret)
    return argv


def _toolchains() -> list[str]:
    """Folders outside the system's that the sandbox shows, read-only."""
    named = os.environ.get(EXTRA_PATHS, "").split(os.pathsep)
    return [os.path.realpath(path) for path in (*named, _rustup_toolchain()) if path]


@cache
def _rustup_toolchain() -> str:
    """Rust is mostly installed in the home, behind a proxy that cannot work in the sandbox."""
    if shutil.which("rustc", path=os.pathsep.join(_SYSTEM_PATH)) or not shutil.which("rustc"):
        return ""
    asked = subprocess.run(["rustc", "--print", "sysroot"], capture_output=True, text=True, cwd="/")
    return asked.stdout.strip() if "/toolchains/" in asked.stdout else ""
