"""Bots' names: 1 to 64 letters of any script, digits, `_`, `-` or `.`."""

import unicodedata
from collections.abc import Iterable

from raceway_cli.text import quoted

MAX_NAME = 64


def _allowed(character: str) -> bool:
    # Many scripts write their vowels as combining marks.
    return character.isalnum() or character in "_-." or unicodedata.category(character)[0] == "M"


def name_problem(name: str) -> str | None:
    """Why a bot cannot have this name, or None if it can."""
    if 1 <= len(name) <= MAX_NAME and all(map(_allowed, name)) and name.strip("."):
        return None
    return (
        f"{quoted(name)} is no name for a bot: use 1 to {MAX_NAME} letters, digits, "
        f"`_`, `-` or `.`, such as {name_from(name)!r}"
    )


def name_from(text: str) -> str:
    """A valid name like `text`, for a bot that is known only by its file."""
    letters = unicodedata.normalize("NFC", text)[:MAX_NAME]
    return "".join(c if _allowed(c) else "_" for c in letters).strip(".") or "bot"


def numbered(name: str, number: int) -> str:
    """`name-2` and so on, with the name cut short if the whole would be too long."""
    return f"{name[: MAX_NAME - len(str(number)) - 1]}-{number}"


def distinct(names: Iterable[str]) -> list[str]:
    """The names made unique: the same name twice becomes `name` and `name-2`."""
    wanted = list(names)
    reserved = set(wanted)
    given: dict[str, None] = {}
    for name in wanted:
        unique, number = name, 1
        while unique in given or (number > 1 and unique in reserved):
            number += 1
            unique = numbered(name, number)
        given[unique] = None
    return list(given)
