"""Games as JSON lines, from `raceway games` or from anywhere else."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from raceway_cli.errors import BadInput, quoted
from raceway_cli.files.text import read_lines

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


# Not strict, since other programs write a rank as 1.0 or "1".
_decode = msgspec.json.Decoder(RatedGame, strict=False).decode


def read_games(path: Path) -> Iterator[tuple[int, RatedGame]]:
    """Each game with its line's number."""
    for number, line in read_lines(path):
        try:
            game = _decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise BadInput(
                f"{path}:{number}: {error}, in {quoted(line, 60)}; expected a results file, or "
                'one game a line, such as {"bots":["a","b"],"ranks":[2,1]}'
            ) from None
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
