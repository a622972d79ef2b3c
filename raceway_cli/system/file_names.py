"""Which names a file can have on every system."""

import re
import sys
import unicodedata
from hashlib import sha256

_REFUSED_BY_WINDOWS = re.compile(
    r'(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?|.*[<>:"|?*\\\x00-\x1f].*|.*[. ]',
    re.IGNORECASE | re.DOTALL,
)
_ESCAPED = re.compile(r"~(.+)~[0-9a-f]{8}")


def is_portable(name: str) -> bool:
    """Whether Windows too allows the name, which `aux.c`, `why?` and `ada.` are not."""
    return not _REFUSED_BY_WINDOWS.fullmatch(name)


def is_allowed_here(name: str) -> bool:
    return sys.platform != "win32" or is_portable(name)


def folded(name: str) -> str:
    """What is the same in all the names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFD", name).upper().casefold()


def escaped(name: str) -> str:
    """For a bot's name, a file's name that is portable and that no other bot's can clash with."""
    return f"~{name}~{sha256(name.encode()).hexdigest()[:8]}"


def unescaped(file_name: str) -> str:
    return found[1] if (found := _ESCAPED.fullmatch(file_name)) else file_name
