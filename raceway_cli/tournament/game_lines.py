"""Games as JSON lines, from `raceway games` or from anywhere else."""

import json
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from raceway_cli.errors import BadInput, quoted
from raceway_cli.files.text import read_lines
from raceway_cli.files.words import fold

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


class _OwnLine(RatedGame, forbid_unknown_fields=True):
    """A line with no key but those that `raceway games` prints, which needs no second look."""

    id: Any = None
    deal: Any = None
    rounds: Any = None
    decisions: Any = None
    ending: Any = None


_decode_own = msgspec.json.Decoder(_OwnLine).decode
_fold = lru_cache(256)(fold)


@lru_cache(4096)
def _tidy(name: str) -> str:
    """A name that looks the same is the same, however its accents were saved."""
    return unicodedata.normalize("NFC", name.strip() or name)


def _decode(line: str) -> RatedGame:
    if line.count('"bots"') == line.count('"ranks"') == 1 >= line.count('"seed"'):
        try:
            return _decode_own(line)
        except msgspec.DecodeError:
            pass
    # Not strict, since other programs write a rank as 1.0 or "1".
    game = msgspec.convert(json.loads(line, object_pairs_hook=_entries), RatedGame, strict=False)
    msgspec.json.encode(game)  # refuses half a surrogate pair, which could not be printed
    return game


def _entries(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if (name := _fold(key)) in entries and name in RatedGame.__struct_fields__:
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
                f"{path}:{number}: {error}, in {quoted(line, 60)}; expected a results file, or "
                'one game a line, such as {"bots":["a","b"],"ranks":[2,1]}'
            ) from None
        game.bots = list(map(_tidy, game.bots))
        if problem := game_problem(game):
            raise BadInput(f"{path}:{number}: {problem}")
        yield number, game


def game_problem(game: RatedGame) -> str | None:
    seats = len(game.bots)
    if len(game.ranks) != seats:
        return f"there are {seats} bots, but {len(game.ranks)} ranks"
    if 1 not in game.ranks:
        return "no bot has rank 1; ranks count from 1, which is best"
    if game.faults and not all(0 <= fault.seat < seats for fault in game.faults):
        return f"a fault's seat is not from 0 to {seats - 1}"
    return None
