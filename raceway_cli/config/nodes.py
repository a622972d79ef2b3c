"""A parsed file: untyped values that remember where they were written."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.text import match, printable

Key = str | int


class Origin(Struct, frozen=True):
    """A file or flag, a line in it, and the folder that its paths are relative to."""

    source: str
    line: int | None = None
    folder: Path = Path()

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class Node(Struct, frozen=True):
    """A scalar, as the text that was typed, or a list, a mapping or null.

    Scalars stay text until a type asks for more, so `007` and `no` are never guessed at.
    """

    value: "str | list[Node] | dict[str, Node] | None"
    origin: Origin
    blank: bool = False  # null because nothing was written, as opposed to `null`

    def get(self, key: Key) -> "Node | None":
        """Return the child at a list's index, or under a mapping's key in any spelling."""
        if isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            return self.value[key]
        if isinstance(self.value, dict) and (name := match(str(key), self.value)) is not None:
            return self.value[name]
        return None

    def put(self, key: str, child: "Node | None") -> "Node":
        """Return this mapping with `key` set, or with it removed if `child` is None."""
        assert isinstance(self.value, dict)
        entries = dict(self.value)
        name = match(key, entries) or key
        if child is None:
            entries.pop(name, None)
        else:
            entries[name] = child
        return Node(entries, self.origin)

    def error(self, cause: str, path: Sequence[Key] = ()) -> BadInput:
        keys = ".".join(printable(key[:64]) for key in path if isinstance(key, str))
        return BadInput(": ".join(filter(None, [str(self.origin), keys, printable(cause)])))

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Report a Problem with a value read from this node at the line that holds it."""
        try:
            yield
        except Problem as problem:
            node = self
            for key in problem.path:
                node = node.get(key) or node
            raise node.error(problem.cause, problem.path) from None


class Problem(Exception):
    """A value is wrong, for a reason that its type cannot say. `path` leads to it."""

    def __init__(self, cause: str, *path: Key) -> None:
        super().__init__(cause)
        self.cause = cause
        self.path = path


def from_python(value: object, origin: Origin) -> Node:
    """Make nodes of values from JSON or from a program, to be checked like a file's."""
    if isinstance(value, Mapping):
        return Node({str(key): from_python(item, origin) for key, item in value.items()}, origin)
    if isinstance(value, list | tuple):
        return Node([from_python(item, origin) for item in value], origin)
    return Node(None if value is None else str(value), origin)
