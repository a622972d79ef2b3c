"""The shape of a bot's code: what is left of it without names, comments and spacing."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from raceway_cli.bots.files import is_source

_TEXT = r"""\"(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
_HASH_COMMENTS = r"""#[^\n]*|\"{3}.*?(?:"{3}|\Z)|'{3}.*?(?:'{3}|\Z)"""
_SLASH_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_WITH_HASHES = (".py", ".sh", ".bash", ".jq", ".rb", ".pl")
_MOST_READ = 200_000
_LONGEST_LINE = 2000


def shape_of(files: Mapping[str, Path]) -> str:
    """A hash of the shapes of the source files among these, or nothing if there is none."""
    shapes = []
    for name, path in files.items():
        if is_source(name) and path.is_file():
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                shapes.append(shape_of_text(file.read(_MOST_READ), Path(name).suffix.lower()))
    return hashlib.sha256(repr(sorted(shapes)).encode()).hexdigest() if shapes else ""


def shape_of_text(source: str, ending: str) -> str:
    """The code's tokens, with each name as the number of its first appearance."""
    comments = _HASH_COMMENTS if ending in _WITH_HASHES else _SLASH_COMMENTS
    tokens = re.compile(rf"(?:{comments})|([^\W\d]\w*)|({_TEXT}|\w+|\S)", re.DOTALL)
    # A line of quotes that are never closed would take time by the square of its length.
    source = "\n".join(line[:_LONGEST_LINE] for line in source.splitlines())
    numbers: dict[str, int] = {}
    shape = [
        f"${numbers.setdefault(name, len(numbers))}" if name else other.replace("'", '"')
        for name, other in tokens.findall(source)
        if name or other
    ]
    return " ".join(shape)
