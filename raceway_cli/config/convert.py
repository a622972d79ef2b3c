"""Converting nodes to typed values, with errors that name the line and the key."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Any, TypeVar

from msgspec import inspect

from raceway_cli.config.nodes import Key, Node
from raceway_cli.config.parse import NO_SPACE, twice
from raceway_cli.text import fold, match, quoted, suggest

T = TypeVar("T")
Path = tuple[Key, ...]

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "y", "1"), True)
_BOOLEANS |= dict.fromkeys(("false", "no", "off", "n", "0"), False)
# 1.000 and 1,000 are left out: one reader's thousand is another's one.
_INTEGER = re.compile(r"[+-]?[0-9][0-9_]{0,40}(\.0{1,2}|(\.[0-9]{1,9})?[eE]\+?[0-9]{1,2})?")
_DECIMAL = re.compile(r"[+-]?([0-9]{1,20}\.?[0-9]{0,20}|\.[0-9]{1,20})([eE][+-]?[0-9]{1,2})?")
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def convert(node: Node, kind: type[T]) -> T:
    """Return the value of `kind` that `node` spells. A field typed Any keeps its node."""
    value: T = _value(node, _type_info(kind), ())
    return value


def _value(node: Node, kind: inspect.Type, path: Path) -> Any:
    value = node.value
    match kind:
        case inspect.AnyType():
            return node
        case inspect.Metadata():
            return _value(node, kind.type, path)
        case inspect.UnionType():
            fitting = [option for option in kind.types if _fits(node, option)]
            return _value(node, (fitting or kind.types)[0], path)
        case _ if not _fits(node, kind):
            raise node.error(f"expected {_expected(kind)}, but found {_found(node)}", path)
        case inspect.StructType():
            return _struct(node, kind, path)
        case inspect.DictType() if isinstance(value, dict):
            _check_length(node, len(value), kind, "entries", path)
            return {k: _value(item, kind.value_type, (*path, k)) for k, item in value.items()}
        case inspect.VarTupleType() if isinstance(value, list):
            _check_length(node, len(value), kind, "entries", path)
            return tuple(_value(item, kind.item_type, (*path, i)) for i, item in enumerate(value))
        case _ if isinstance(value, str):
            return _scalar(node, value, kind, path)
    return None


def _fits(node: Node, kind: inspect.Type) -> bool:
    match kind:
        case inspect.Metadata():
            return _fits(node, kind.type)
        case inspect.StructType() | inspect.DictType():
            return isinstance(node.value, dict)
        case inspect.VarTupleType():
            return isinstance(node.value, list)
        case inspect.NoneType():
            return node.value is None and not node.blank
    return isinstance(node.value, str)


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.StructType():
            return "keys such as " + ", ".join(field.encode_name for field in kind.fields[:4])
        case inspect.DictType():
            return "`name: value` entries"
        case inspect.VarTupleType():
            return "a list, such as [a, b]"
        case inspect.IntType():
            return "a whole number"
        case inspect.FloatType():
            return "a number, such as 1.5"
        case inspect.BoolType():
            return "true or false"
        case inspect.LiteralType():
            return " or ".join(map(str, kind.values))
    return "text"


def _found(node: Node) -> str:
    if isinstance(node.value, str):
        return quoted(node.value)
    if node.value is None:
        return "no value"
    return "a list" if isinstance(node.value, list) else "`key: value` entries"


def _struct(node: Node, kind: inspect.StructType, path: Path) -> Any:
    assert isinstance(node.value, dict)
    fields = {field.encode_name: field for field in kind.fields}
    children: dict[str, Node] = {}
    for key, child in node.value.items():
        name = match(key, fields)
        if name is None:
            hint = NO_SPACE if ":" in key else suggest(fold(key), fields)
            raise child.error(f"unknown key {quoted(key)}; {hint}", path)
        if name in children:
            raise twice(name, children[name], child)
        children[name] = child
    for name, field in fields.items():
        if field.required and name not in children:
            raise node.error(f"the key {name!r} is missing", path)
    return kind.cls(
        **{
            fields[name].name: _value(child, fields[name].type, (*path, name))
            for name, child in children.items()
            if not (child.blank and _is_optional_text(fields[name]))
        }
    )


def _is_optional_text(field: inspect.Field) -> bool:
    """Say whether a key may be left empty, as `author:` is in a template that was not filled in."""
    return field.default in (None, "") and _admits_empty_text(field.type)


def _admits_empty_text(kind: inspect.Type) -> bool:
    match kind:
        case inspect.Metadata():
            return _admits_empty_text(kind.type)
        case inspect.UnionType():
            return any(map(_admits_empty_text, kind.types))
    return isinstance(kind, inspect.StrType) and not kind.min_length


def _scalar(node: Node, text: str, kind: inspect.Type, path: Path) -> str | float | bool:
    match kind:
        case inspect.StrType():
            _check_length(node, len(text), kind, "characters", path)
            return text
        case inspect.BoolType() if fold(text) in _BOOLEANS:
            return _BOOLEANS[fold(text)]
        case inspect.IntType() if (number := _integer(text)) is not None:
            return _in_range(node, number, kind, path)
        case inspect.FloatType() if _DECIMAL.fullmatch(text.strip()):
            return _in_range(node, float(text), kind, path)
        case inspect.LiteralType():
            words = [str(value) for value in kind.values]
            if word := match(text, words):
                return word
            raise node.error(f"unknown value {quoted(text)}; {suggest(text, words)}", path)
    raise node.error(f"expected {_expected(kind)}, but found {quoted(text)}", path)


def _in_range(
    node: Node, number: float, kind: inspect.IntType | inspect.FloatType, path: Path
) -> float:
    if kind.ge is not None and number < kind.ge:
        raise node.error(f"must be at least {kind.ge:,}, not {number:,}", path)
    if kind.le is not None and number > kind.le:
        raise node.error(f"{number:,} is over the limit of {kind.le:,}", path)
    return number


def _integer(text: str) -> int | None:
    text = text.strip().replace("\u2212", "-")
    if not _INTEGER.fullmatch(text):
        return None
    number = Decimal(text.replace("_", ""))
    return int(number) if number == int(number) else None


def _check_length(
    node: Node,
    length: int,
    kind: inspect.StrType | inspect.VarTupleType | inspect.DictType,
    unit: str,
    path: Path,
) -> None:
    if kind.min_length and length < kind.min_length:
        cause = f"needs at least {kind.min_length} {unit}" if length else "must not be empty"
        raise node.error(cause, path)
    if kind.max_length and length > kind.max_length:
        raise node.error(f"{length:,} {unit} are over the limit of {kind.max_length:,}", path)
