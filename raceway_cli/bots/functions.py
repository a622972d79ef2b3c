"""Python functions as bots, and their names, which must not depend on where they sit.

Closures of one function share a `__name__`, as do all lambdas. So a function holds its name for
as long as it lives, and the next of that name becomes `name-2`.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from inspect import isfunction, ismethod
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from raceway_cli.bots.names import name_from, numbered
from raceway_cli.engine.position import Position
from raceway_cli.players.player import Player
from raceway_cli.players.replies import read_move
from raceway_cli.reporter import warn

_holders: WeakValueDictionary[str, Callable[..., int]] = WeakValueDictionary()
_last_makeups: dict[str, object] = {}


class FunctionBot(Player):
    """A player that calls a function, with no clock.

    An illegal move forfeits; an exception is the caller's to see.
    """

    def __init__(self, choose: Callable[[Any], Any]) -> None:
        self._choose = choose

    def choose(self, position: Position) -> int:
        move = self.answer(position)
        from_numpy = hasattr(move, "dtype")
        return read_move(move.__index__() if from_numpy else move, position.legal)

    def answer(self, position: Position) -> Any:
        """What the function returns."""
        return self._choose(position.decision)


def function_name(function: Callable[..., int], taken: Collection[str]) -> str:
    """The function's name in a game whose other bots have `taken` theirs."""
    for name, holder in _holders.items():
        if holder is function and name not in taken:
            return name

    # A function that is made anew for each game gets its earlier name back.
    makeup = _makeup(function)
    earlier = [name for name, last in _last_makeups.items() if last == makeup]
    name = next(n for n in _candidates(earlier, function) if n not in _holders and n not in taken)
    if _last_makeups.get(name, makeup) != makeup:
        warn(
            f"another function has played as {name!r}, and their records would be rated as one "
            "bot's; choose names, as in play(setup, {'ada': function, ...})"
        )
    _last_makeups[name] = makeup
    with suppress(TypeError):  # not every callable can be referred to weakly
        _holders[name] = function
    return name


def _candidates(earlier: list[str], function: object) -> Iterator[str]:
    yield from earlier
    name = name_from(getattr(function, "__name__", "bot").strip("<>"))
    yield name
    for number in count(2):
        yield numbered(name, number)


def _makeup(function: object) -> object:
    """A function's code and the values bound into it, without keeping any object alive."""
    if isinstance(function, partial):
        code, values = _makeup(function.func), [*function.args, *function.keywords.values()]
    elif ismethod(function):
        code, values = _makeup(function.__func__), [function.__self__]
    elif isfunction(function):
        code = function.__code__
        values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # a variable that is not set yet
                values.append(cell.cell_contents)
    else:
        return type(function), id(function)
    return code, [v if isinstance(v, int | float | str) else id(v) for v in values]
