"""Finding the program that a command names, on whichever system the command was written."""

import os
import shutil
import sys
from pathlib import Path

from raceway_cli.errors import BrokenBot

SYSTEM = sys.platform
"""What was built on another system has to be built again."""

_PYTHONS = ("python3", "python", "py")
_WINDOWS_ENDINGS = (".exe", ".com", ".bat", ".cmd")
_ON_WINDOWS = {"python3": ("python",), "cc": ("gcc", "clang"), "c++": ("g++", "clang++")}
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


def native_command(argv: tuple[str, ...], folder: str, search_path: str) -> list[str]:
    """The command as this system needs it. On Windows, raises BrokenBot if there is no program."""
    if sys.platform == "win32":
        return [*_find_on_windows(argv[0], folder, search_path), *argv[1:]]
    words = [_with_slashes(word, folder) for word in argv]
    if words[0] in _PYTHONS and not shutil.which(words[0], path=search_path):
        words[0] = "python3"
    return words


def _with_slashes(word: str, folder: str) -> str:
    """A word that is the Windows path of a file in the folder, with `/` for `\\`."""
    if "\\" not in word or word.startswith("\\") or os.path.exists(os.path.join(folder, word)):
        return word
    path = word.replace("\\", "/")
    return path if os.path.isfile(os.path.join(folder, path)) else word


def _find_on_windows(name: str, folder: str, search_path: str) -> list[str]:
    """The words that start a program. Windows would look in our folder, and not in the bot's."""
    if os.path.dirname(name):
        return _file_on_windows(name, folder, search_path)
    names = name, *_ON_WINDOWS.get(name, ())
    for place in filter(os.path.isabs, search_path.split(os.pathsep)):
        if name in _PYTHONS and "WindowsApps" in place:
            continue  # the python that Windows brings only opens its Store
        for each in names:
            if found := _with_ending(os.path.join(place, each)):
                return [found]
    if name in _PYTHONS:
        return [sys.executable]
    if _with_ending(os.path.join(folder, name)) or os.path.isfile(os.path.join(folder, name)):
        raise not_on_path(name)
    raise not_installed(name)


def _file_on_windows(name: str, folder: str, search_path: str) -> list[str]:
    path = os.path.normpath(os.path.join(folder, name))
    if found := _with_ending(path):
        return [found]
    if not os.path.isfile(path):
        raise BrokenBot(f"there is no file {name!r}")
    line = first_line(Path(path))
    if line.startswith(b"MZ"):  # `go build -o bot` adds no .exe
        return [path]
    words = line[2:].decode(errors="replace").split() if line.startswith(b"#!") else []
    while words and os.path.basename(words[0]) in ("env", "-S"):
        del words[0]
    if not words:
        raise BrokenBot(f"{name!r} is neither a program for Windows nor a script with a #! line")
    return [*_find_on_windows(os.path.basename(words[0]), folder, search_path), *words[1:], path]


def _with_ending(path: str) -> str | None:
    has_one = path.lower().endswith(_WINDOWS_ENDINGS)
    files = [path] if has_one else [path + ending for ending in _WINDOWS_ENDINGS]
    return next(filter(os.path.isfile, files), None)


def first_line(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.readline(256)
    except OSError:
        return b""  # a program may be executable and not readable


def has_run_bit(path: Path) -> bool:
    return sys.platform != "win32" and os.access(path, os.X_OK)


def is_program(path: Path) -> bool:
    """Whether the file can be started. Windows has no run bit, so there its content tells."""
    if sys.platform == "win32":
        return path.suffix.lower() in _WINDOWS_ENDINGS or first_line(path)[:2] in (b"MZ", b"#!")
    return has_run_bit(path)


def is_installed_on_windows(path: Path) -> bool:
    """Whether a file is part of Python, of Windows or of an application, as those in /usr are."""
    if sys.platform != "win32":
        return False
    homes = [os.environ.get(name) for name in ("SystemRoot", "ProgramFiles", "ProgramFiles(x86)")]
    is_python = path.name.lower() == "python.exe"
    return is_python or any(path.resolve().is_relative_to(home) for home in homes if home)


def usual_python() -> str:
    """The command for a `.py` file. Fingerprints include it, so it is `python3` if it can be."""
    return "python3" if sys.platform == "win32" or shutil.which("python3") else sys.executable


def not_on_path(name: str) -> BrokenBot:
    return BrokenBot(f"{name!r} is not on PATH; write ./{name} for the file in its folder")


def not_installed(name: str) -> BrokenBot:
    toolchain = _TOOLCHAINS.get(name)
    needed = f"{toolchain} ({name!r})" if toolchain else f"the program {name!r}"
    return BrokenBot(f"it needs {needed}, which is not installed or not on PATH")
