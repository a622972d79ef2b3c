"""Games as JSON lines, from `raceway games` or from anywhere else."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from raceway_cli.errors import BadInput, cause_of
from raceway_cli.system.files import read_lines
from raceway_cli.text import fold, quoted

MAX_SEATS = 16


class RatedFault(Struct, gc=False):
    seat: int
    kind: Annotated[str, Meta(max_length=64)] = "fault"


class RatedGame(Struct, gc=False):
    """What rating needs of a game. Lines with one seed form a deal; other keys are ignored."""

    bots: Annotated[
        list[Annotated[str, Meta(min_length=1, max_length=200)]],
        Meta(min_length=1, max_length=MAX_SEATS),
    ]
    ranks: list[Annotated[int, Meta(ge=1, le=1_000_000)]]
    seed: str | int | None = None
    setup: str | None = None
    faults: list[RatedFault] | None = None
    id: Any = None


class _OwnLine(RatedGame, forbid_unknown_fields=True):
    """A line with no key but those that `raceway games` prints, which needs no second look."""

    deal: Any = None
    rounds: Any = None
    decisions: Any = None
    ending: Any = None


_EXPECTED = {
    "bots": f"a list of 1 to {MAX_SEATS} names by seat, each of 1 to 200 characters",
    "ranks": "a list of places by seat, each a whole number from 1 (the best) to 1,000,000",
    "seed": "text or a whole number",
    "setup": "text",
    "faults": 'a list such as [{"seat":0,"kind":"timeout"}]',
}
_decode_own = msgspec.json.Decoder(_OwnLine).decode
_fold = lru_cache(256)(fold)


@lru_cache(4096)
def _tidy(name: str) -> str:
    """A name that looks the same is the same, however its accents were saved."""
    return unicodedata.normalize("NFC", name.strip() or name)


def _decode(line: str) -> RatedGame:
    # The quick decoder would not notice a key that is given twice.
    if line.count('"bots"') == line.count('"ranks"') == 1 and line.count('"seed"') <= 1:
        try:
            return _checked(_decode_own(line))
        except msgspec.DecodeError:
            pass
    return _convert(json.loads(line, object_pairs_hook=_entries))


def _convert(fields: object) -> RatedGame:
    try:
        # Not strict, since other programs write a rank as 1.0 or "1".
        game = msgspec.convert(fields, RatedGame, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(_cause(fields, error)) from None
    msgspec.json.encode(replace(game, id=None))  # refuses half a surrogate pair: it cannot print
    return _checked(game)


def _cause(fields: object, error: msgspec.ValidationError) -> str:
    """Why `fields` are no game, with a hint for the mistakes that other programs often make."""
    complaint = str(error)
    if not isinstance(fields, dict):
        return "this is not an object with `bots` and `ranks`"
    for key in "bots", "ranks":
        if key not in fields:
            others = [quoted(other) for other in fields if other not in _OwnLine.__struct_fields__]
            hint = f"; is it called {' or '.join(others[:3])} here?" if others else ""
            return f"the key `{key}` is missing, which must be {_EXPECTED[key]}{hint}"
    if "$.ranks" in complaint and isinstance(fields["ranks"], list) and 0 in fields["ranks"]:
        return "a rank is 0, but ranks count from 1, which is best; add 1 if yours count from 0"
    for key, expected in _EXPECTED.items():
        if f"`$.{key}" in complaint:
            return f"`{key}` must be {expected}"
    return cause_of(error)


def _entries(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if (name := _fold(key)) in entries and name in _EXPECTED:
            raise ValueError(f"the key {name!r} is given twice")
        entries[name] = value
    return entries


def read_games(path: Path) -> Iterator[tuple[int, RatedGame]]:
    """Each game with its line's number."""
    for number, line in read_lines(path):
        try:
            game = _decode(line)
        except (ValueError, RecursionError) as error:
            raise BadInput(
                f"{path}:{number}: {cause_of(error)}\nThe line is {quoted(line, 60)}; expected a "
                'results file, or one game a line, such as {"bots":["a","b"],"ranks":[2,1]}'
            ) from None
        yield number, game


def game_from(fields: object) -> RatedGame:
    """The game in a mapping with the keys of a line."""
    try:
        if isinstance(fields, Mapping):
            fields = _entries((str(key), value) for key, value in fields.items())
        return _convert(fields)
    except ValueError as error:
        raise BadInput(f"not a game that can be rated: {cause_of(error)}") from None


def _checked(game: RatedGame) -> RatedGame:
    """The game with its names tidied, if its lists agree."""
    seats = len(game.bots)
    if len(game.ranks) != seats:
        raise ValueError(f"there are {seats} bots, but {len(game.ranks)} ranks")
    if 1 not in game.ranks:
        raise ValueError("no bot has rank 1; ranks count from 1, which is best")
    if game.faults and not all(0 <= fault.seat < seats for fault in game.faults):
        raise ValueError(f"a fault's seat is not from 0 to {seats - 1}")
    game.bots = list(map(_tidy, game.bots))
    return game
