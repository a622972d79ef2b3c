"""The parameters that `tune` searches: reading `--param`, and passing values to a bot."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import isfinite

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.text import listed, quoted

Value = int | float | str

_NAME = re.compile(r"\w[\w.-]*")
_LARGEST = 1e15  # whole numbers up to here are exact as floats, which the sampler works in
_FORMS = "write NAME=LOW:HIGH, NAME=LOW:HIGH:log or NAME=A,B,C"


class Categories(Struct, frozen=True):
    """A parameter that takes one of some words."""

    values: tuple[str, ...]

    def __str__(self) -> str:
        return f"one of {', '.join(self.values)}"


class Range(Struct, frozen=True):
    """A parameter that takes a number from `low` to `high`: a whole one, if both are."""

    low: int | float
    high: int | float
    log: bool

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def __str__(self) -> str:
        kind = "a whole number" if self.is_whole else "any number"
        return f"{kind} from {self.low} to {self.high}" + (", on a log scale" if self.log else "")


Parameter = Categories | Range


def read_parameters(texts: Sequence[str]) -> dict[str, Parameter]:
    """The parameters of the `--param` flags, by name."""
    parameters: dict[str, Parameter] = {}
    for text in texts:
        name, _, values = (part.strip() for part in text.partition("="))
        name = name.removeprefix("--")
        try:
            if not _NAME.fullmatch(name):
                raise ValueError(_FORMS)
            if name in parameters:
                raise ValueError(f"{name} is given twice")
            parameters[name] = _choices(values) if "," in values else _range(values)
        except ValueError as error:
            raise BadInput(f"--param {quoted(text)}: {error}") from None
    return parameters


def as_arguments(values: Mapping[str, Value]) -> tuple[str, ...]:
    """The words that give a bot these values."""
    return tuple(word for name, value in values.items() for word in (f"--{name}", _word(value)))


def _word(value: Value) -> str:
    from numpy import format_float_positional

    # Python's argparse would take -1e-05 for a flag.
    return format_float_positional(value, trim="0") if isinstance(value, float) else str(value)


def _choices(text: str) -> Categories:
    values = tuple(value.strip() for value in text.split(","))
    if not all(values):
        raise ValueError("one of its choices is empty")
    if any(re.fullmatch(r"-?[\d.]+:-?[\d.]+", value) for value in values):
        raise ValueError("a range cannot be one of the choices, and its decimal mark is a point")
    if repeated := [value for value, times in Counter(values).items() if times > 1]:
        raise ValueError(f"it repeats {listed(repeated)}")
    return Categories(values)


def _range(text: str) -> Range:
    ends = text.removesuffix(":log").split(":")
    if len(ends) != 2:
        raise ValueError(_FORMS)
    low, high = map(_number, ends)
    if low >= high:
        raise ValueError("LOW must be less than HIGH")
    if text.endswith(":log") and low <= 0:
        raise ValueError("a log scale needs a LOW above 0")
    return Range(low, high, text.endswith(":log"))


def _number(text: str) -> int | float:
    try:
        number = float(text)
    except ValueError:
        raise ValueError(f"{quoted(text)} is not a number; {_FORMS}") from None
    if not isfinite(number) or abs(number) > _LARGEST:
        raise ValueError(f"{quoted(text)} is not from -{_LARGEST:g} to {_LARGEST:g}")
    return int(number) if text.strip().lstrip("+-").isdecimal() else number
