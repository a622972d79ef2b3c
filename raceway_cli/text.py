"""Helpers for words and messages: spellings, suggestions, plurals, and escaping."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

_SPELLINGS = {
    "colour": "color",
    "colours": "colors",
    "defence": "defense",
    "grey": "gray",
    "tyre": "tire",
}


@lru_cache(4096)
def fold(word: str) -> str:
    """A word without what people vary: case, width, British spelling, and `-`, `_` or spaces."""
    parts = re.split(r"[\s_-]+", unicodedata.normalize("NFKC", word).strip().casefold())
    return "_".join(_SPELLINGS.get(part, part) for part in parts)


def match(word: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `word` spells."""
    folded = fold(word)
    return next((name for name in names if fold(name) == folded), None)


def printable(text: str) -> str:
    """`text` with control characters spelt out, so that a terminal only shows them.

    A joiner after a character beyond ASCII stays, since Persian names and emoji need theirs."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() or _joins(before, c) else c.encode("unicode_escape").decode()
        for before, c in pairwise(" " + text)
    )


def _joins(before: str, character: str) -> bool:
    return character in "\u200c\u200d" and before.isprintable() and not before.isascii()


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The valid name that `word` most resembles, if any is close."""
    import difflib

    matches = difflib.get_close_matches(word[:100].lower(), list(choices), n=1, cutoff=cutoff)
    return matches[0] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest valid one, or the choices."""
    names = list(choices)
    if match := nearest(word, names):
        return f"did you mean {match!r}?"
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:20]) + (", …" if len(names) > 20 else "")


def quoted(text: str, limit: int = 80) -> str:
    """Someone else's text, made short and harmless for a message."""
    return repr(text if len(text) <= limit else text[:limit] + "…")


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 die`, `2 dice`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(words: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def abridged(items: list[str], separator: str = ", ") -> str:
    """The first five items, and how many more there are."""
    return separator.join(items[:5]) + (f" and {len(items) - 5} more" if len(items) > 5 else "")
