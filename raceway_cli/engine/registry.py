"""The games that can be played: ours, and those of other distributions.

This is the only way to a game's package, and it imports one only when it is asked for.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from raceway_cli.errors import BadInput
from raceway_cli.text import match

if TYPE_CHECKING:
    from raceway_cli.engine.setup import Setup

ENTRY_POINTS = "raceway.games"
DEFAULT_RULES = "monza"

Kind = Literal["rules", "boards"]

_OURS = {"monza": "MonzaSetup", "rolling-raceway": "RacewaySetup"}


def builtin(kind: Kind) -> dict[str, Path]:
    """The rule sets or the boards that come with our games, by name."""
    paths = (Path(__file__).parents[1] / "games").glob(f"*/builtin/{kind}/*.yaml")
    return dict(sorted((path.stem, path) for path in paths))


def our_games() -> list[type["Setup"]]:
    """The games that come with raceway."""
    return [_load(name) for name in _OURS]


def game_names() -> list[str]:
    """The names of all the games that are installed."""
    return [*_OURS, *added_games()]


@cache
def added_games() -> dict[str, Any]:
    """The entry points of other distributions' games, by name. None can replace one of ours."""
    from importlib.metadata import entry_points  # slow to import, and to search

    found = sorted(entry_points(group=ENTRY_POINTS), key=lambda point: point.name)
    return {point.name: point for point in found if not match(point.name, builtin("rules"))}


def find_game(name: str) -> type["Setup"] | None:
    """The game that `name` spells, if it is installed."""
    found = match(name, _OURS) or match(name, added_games())
    return None if found is None else _load(found)


@cache
def _load(name: str) -> type["Setup"]:
    if name in _OURS:
        package = f"raceway_cli.games.{name.replace('-', '_')}"
        ours: type[Setup] = getattr(import_module(f"{package}.setup"), _OURS[name])
        return ours
    point = added_games()[name]
    try:
        game: type[Setup] = point.load()
    except Exception as error:
        raise BadInput(f"the game {name} cannot be loaded from {point.value}: {error!r}") from None
    if getattr(game, "game", None) != name:
        raise BadInput(f"the entry point {name} must be a class whose `game` is {name!r}")
    return game
