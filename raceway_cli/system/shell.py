"""Command lines as people type them: splitting one, writing one to paste, and wildcards."""

import glob
import os
import re
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

# A backslash that stands between the parts of a Windows path, and so escapes nothing.
_SEPARATOR = r"\\(?![\\ \"'])" if sys.platform == "win32" else r"\\(?=\w)"
_SEPARATOR_OR_QUOTED = re.compile(rf"({_SEPARATOR})|\\.|'[^']*'|\"(?:\\.|[^\"\\])*\"", re.DOTALL)
_SERVER = re.compile(r'(?<!\S)("?)(\\\\)(?=\w)')
_PLAIN_ON_WINDOWS = re.compile(r"(?!-[^-])[\w:./\\-][\w:./\\=@-]*")


def split_command(text: str) -> list[str]:
    """Split as a POSIX shell would, but keep the backslashes of a path. Raises ValueError."""
    if sys.platform == "win32":
        text = _SERVER.sub(r"\1\2\2", text)
    text = _SEPARATOR_OR_QUOTED.sub(lambda found: found[0] * 2 if found[1] else found[0], text)
    return shlex.split(text)


def join_command(words: Iterable[str | Path], folder: str | None = None) -> str:
    """A command to paste into this system's shell, which first goes to `folder` if given."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    command = " ".join(quote(_spelt(word)) for word in words)
    if folder is None:
        return command
    return f"{'pushd' if sys.platform == 'win32' else 'cd'} {quote(folder)} && {command}"


def _spelt(word: str | Path) -> str:
    """A word as it is typed. A path that begins with a dash would pass for a flag."""
    if isinstance(word, Path) and str(word).startswith("-"):
        return os.path.join(os.curdir, word)
    return str(word)


def _quote_for_windows(word: str) -> str:
    """Quote for the Command Prompt. PowerShell reads the same, but for the rarest characters."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if flag := re.fullmatch(r"(--[\w-]+=)(.+)", word, re.DOTALL):
        return flag[1] + _quote_for_windows(flag[2])
    # Even between quotes, one shell expands `%` and the other `$`.
    parts = re.findall(r"[%$]|[^%$]+", word) or [""]
    return "".join(f"^{part}" if part in ("%", "$") else in_double_quotes(part) for part in parts)


def in_double_quotes(word: str) -> str:
    """Quote a word so that cmd.exe passes it on, and a Windows program reads it back."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def expand_wildcards(paths: list[Path]) -> list[Path]:
    """Replace each pattern by what it matches, as shells do everywhere but on Windows."""
    if sys.platform != "win32":
        return paths
    expanded: list[Path] = []
    for path in paths:
        matches = [] if os.path.exists(path) else sorted(glob.glob(str(path)))
        expanded += map(Path, matches) if matches else [path]
    return expanded
