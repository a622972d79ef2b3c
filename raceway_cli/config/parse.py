"""Parsing YAML into nodes, within limits on size, nesting and what aliases expand to."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from raceway_cli.config.nodes import Node, Origin
from raceway_cli.errors import BadInput
from raceway_cli.system.files import SAVE_AS_UTF8, UNDECODABLE, read_text
from raceway_cli.text import quoted

MAX_SIZE = 1 << 20
MAX_DEPTH = 20
MAX_VALUES = 50_000
MAX_SCALAR = 10_000
NO_SPACE = "write a space after the colon"

_FAST_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TAGS = [f"tag:yaml.org,2002:{name}" for name in ("str", "int", "bool")]
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_NULLS = ("", "~", "null", "Null", "NULL")
# What web pages and word processors leave in text that is copied from them.
_INVISIBLE = str.maketrans({"\xa0": " ", "\ufeff": None, "\u200b": None, "\x1a": None})
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89abAB]")
_FENCE = re.compile(r"```\w*")
_KEY_WITHOUT_SPACE = re.compile(r"\s*[A-Za-z][\w-]+[:=][^\s:/]|\s*[A-Za-z][\w-]+ +=")

_NEEDS_QUOTES = "a value that begins with one of * & ! | > @ ` % must be in quotes"
_CAUSES = (
    ("quoted scalar found unexpected", "a quotation mark is not closed"),
    ("quoted scalar", "a backslash means something in double quotes, so use single quotes"),
    ("a flow", "a bracket is not closed, or a comma is missing or misplaced"),
    ("any token", _NEEDS_QUOTES),
    ("while scanning", _NEEDS_QUOTES),
    ("block", "check the indentation, and put quotes around the whole of a value or none of it"),
)
"""What the parser may say, and what that means to a user."""


def read_yaml(path: Path) -> Node:
    """Read the mapping in a YAML file."""
    node = parse_yaml(read_text(path, MAX_SIZE), Origin(str(path), 1, path.parent))
    if node.value is None:
        raise node.error("the file is empty")
    if not isinstance(node.value, dict):
        raise node.error("expected lines of `key: value`, with a space after each colon")
    return node


def parse_yaml(text: str, origin: Origin) -> Node:
    """Parse the one document in `text`. Lines are counted if `origin` has a line."""
    lines = [line.rstrip(" \t") for line in text.translate(_INVISIBLE).split("\n")]
    text = "\n".join("" if _FENCE.fullmatch(line) else line for line in lines)
    composer = _Composer(origin)
    # JSON writes an emoji as two escapes, which only the slower loader reads.
    loader = yaml.SafeLoader if _SURROGATE_ESCAPE.search(text) else _FAST_LOADER
    try:
        return composer.document(yaml.parse(text, loader))
    except yaml.MarkedYAMLError as error:
        line, cause = _diagnose(error, lines)
        raise BadInput(f"{composer.at(line)}: {cause}") from None
    except (yaml.YAMLError, ValueError, OverflowError):
        line = next((i for i, s in enumerate(lines) if not s.expandtabs().isprintable()), 0)
        raise BadInput(f"{composer.at(line)}: a control character; is this a text file?") from None


def _diagnose(error: yaml.MarkedYAMLError, lines: list[str]) -> tuple[int, str]:
    """Return the line to mend, from 0, and why. The parser often notices a line too late."""
    at = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    begun = min(error.context_mark.line, at) if error.context_mark else at
    problem, context = error.problem or "", error.context or ""
    if "\t" in lines[at].removesuffix(lines[at].lstrip()):
        return at, "a tab in the indentation; YAML indents with spaces only"
    if "nesting depth" in problem:  # libyaml reads ahead, and can meet its own limit first
        return at, _TOO_DEEP
    if "expected ':'" in problem:
        return begun, "expected `key: value`, with a space after the colon"
    if "mapping values" in problem:
        if at and _KEY_WITHOUT_SPACE.match(lines[at - 1]):
            return at - 1, "expected `key: value`, with a space after the colon"
        return at, "a colon out of place; check the indentation, or put the value in quotes"
    cause = next((ours for theirs, ours in _CAUSES if theirs in f"{context} {problem}"), None)
    where = f", in the part that begins on line {begun + 1}" if begun < at else ""
    return at, f"not valid YAML{where}" + (f": {cause}" if cause else "")


class _Composer:
    """Builds nodes from the parser's events. PyYAML's own composer has no limits."""

    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.values = 0

    def at(self, line: int) -> Origin:
        if self.origin.line is None:
            return self.origin
        return Origin(self.origin.source, line + 1, self.origin.folder)

    def document(self, events: Iterator[yaml.Event]) -> Node:
        documents = []
        for event in events:
            if isinstance(event, yaml.DocumentStartEvent):
                self.count(1, self.origin)
                documents.append(self.node(next(events), events, 0))
        written = [node for node in documents if not node.blank]
        if len(written) > 1:
            raise written[1].error("a second document begins here, after `---`; keep only one")
        return written[0] if written else Node(None, self.origin, blank=True)

    def count(self, values: int, origin: Origin) -> int:
        self.values += values
        if self.values > MAX_VALUES:
            raise BadInput(
                f"{origin}: more than the limit of {MAX_VALUES:,} values, with aliases expanded"
            )
        return self.values

    def node(self, event: yaml.Event, events: Iterator[yaml.Event], depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        origin = self.at(event.start_mark.line if event.start_mark else 0)
        if depth > MAX_DEPTH:
            raise BadInput(f"{origin}: {_TOO_DEEP}")
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise BadInput(f"{origin}: *{event.anchor} is an alias of nothing; quote text")
            node, size = self.anchors[event.anchor]
            self.count(size, origin)
            return node
        if (tag := getattr(event, "tag", None)) and tag not in _TAGS:
            raise BadInput(f"{origin}: the YAML tag {quoted(tag)} is not supported")

        before = self.count(1, origin) - 1
        if isinstance(event, yaml.ScalarEvent):
            node = _scalar(event, origin)
        else:
            children = []
            while not isinstance(child := next(events), yaml.CollectionEndEvent):
                children.append(self.node(child, events, depth + 1))
            is_list = isinstance(event, yaml.SequenceStartEvent)
            node = Node(children if is_list else _entries(children), origin)
        if event.anchor:
            self.anchors[event.anchor] = node, self.values - before
        return node


def _scalar(event: yaml.ScalarEvent, origin: Origin) -> Node:
    plain = not event.style
    try:
        text = event.value.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise BadInput(f"{origin}: half of a character in {quoted(event.value)}") from None
    if len(text) > MAX_SCALAR:
        raise BadInput(f"{origin}: a value longer than the limit of {MAX_SCALAR:,} characters")
    if UNDECODABLE in text:
        raise BadInput(f"{origin}: {SAVE_AS_UTF8}")
    if "\0" in text:
        raise BadInput(f"{origin}: a NUL character in {quoted(text)}")
    if plain and text.startswith(("\u201c", "\u201e", "\u2018")):
        raise BadInput(f"{origin}: curly quotes in {quoted(text)}; use straight ones")
    if plain and text in _NULLS:
        return Node(None, origin, blank=not text)
    return Node(text, origin)


def _entries(children: list[Node]) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    inherited: dict[str, Node] = {}
    for key, child in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key.value, str):
            raise key.error("a key must be a word")
        if key.value == "<<":
            for merged in child.value if isinstance(child.value, list) else [child]:
                if not isinstance(merged.value, dict):
                    raise key.error("`<<` merges `key: value` entries, or a list of such")
                inherited = merged.value | inherited
        elif key.value in entries:
            raise twice(key.value, entries[key.value], key)
        else:
            # A value is reported at its key's line, where a reader looks for it.
            entries[key.value] = Node(child.value, key.origin, child.blank)
    return inherited | entries


def twice(key: str, first: Node, second: Node) -> BadInput:
    where = f", first on line {first.origin.line}" if first.origin.line else ""
    return second.error(f"the key {quoted(key)} is given twice{where}")
