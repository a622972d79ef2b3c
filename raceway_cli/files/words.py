"""When two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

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
    """`text` with control characters spelt out, so that a terminal only shows them."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
