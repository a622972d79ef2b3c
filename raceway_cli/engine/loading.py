"""From names, files and overrides to a set-up.

`extends` starts from a built-in rule set or another file: top-level keys replace the parent's,
options that are mappings of names merge by name, and null removes a name.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from glob import glob
from pathlib import Path
from typing import Any, get_origin, get_type_hints

from raceway_cli.config.nodes import Node, Origin, from_python
from raceway_cli.config.parse import MAX_DEPTH, parse_yaml, read_yaml, twice
from raceway_cli.engine.registry import (
    DEFAULT_RULES,
    Kind,
    added_games,
    builtin,
    find_game,
    game_names,
    our_games,
)
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.text import fold, match, nearest, quoted, suggest

MAX_EXTENDS = 20
MAX_ENTRIES = 500

Override = tuple[str, Node]
"""A key, with dots to reach inside, and its new value."""


def find(kind: Kind, name: Node) -> Path:
    """The built-in of that name, or else the file, relative to where it was named."""
    known = builtin(kind)
    if not isinstance(name.value, str) or not name.value.strip():
        raise name.error(f"expected a file, or one of the built-in {kind}: {', '.join(known)}")
    if found := match(name.value, known):
        return known[found]
    for spelling in (name.value, name.value.replace("\\", "/")):
        # Unlike Path's, these functions do not raise on a name that no file could have.
        path = name.origin.folder / os.path.expanduser(spelling.replace("\0", "?"))
        if os.path.exists(path) and not os.path.isdir(path):
            return path
    if kind == "boards" and (game := match(name.value, added_games())):
        raise name.error(f"{game} has no board")
    folder = os.path.dirname(spelling)
    nearby = [os.path.join(folder, file) for file in sorted(glob("*.y*ml", root_dir=path.parent))]
    raise name.error(
        f"{quoted(name.value)} is neither a file nor one of the built-in {kind}; "
        + suggest(name.value, [*known, *(added_games() if kind == "rules" else ()), *nearby])
    )


def parse_override(text: str) -> Override:
    """`--set KEY=VALUE`, whose value is YAML."""
    key, equals, value = text.partition("=")
    origin = Origin(f"--set {quoted(text)}")
    if not equals or not key.strip():
        raise BadInput(f"{origin}: expected KEY=VALUE, such as bonus_move=true")
    return key.strip(), parse_yaml(value, origin)


def load(
    rules: Node | Setup, board: Node | None = None, overrides: Iterable[Override] = ()
) -> Setup:
    """A rule set, a rules file or a set-up, with its board replaced and options overridden."""
    if isinstance(rules, Setup):
        merged, own_board = _as_nodes(rules.as_files(), rules.title)
    else:
        merged, own_board = _read_rules(rules, ()), None
    board_before = merged.get("board")
    for key, value in overrides:
        if key.count(".") > MAX_DEPTH:
            raise value.error(f"the key is nested deeper than the limit of {MAX_DEPTH} levels")
        merged = _override(merged, key.split("."), value)
    if board is not None:
        merged = merged.put("board", board)
    game = _game(merged)
    named = merged.get("board")
    if game.board_file_type is None:
        if named is not None:
            raise named.error(f"{game.game} has no board")
        return game.read(merged, Node({}, merged.origin))
    if own_board and named is board_before:
        return game.read(merged, own_board)
    if named is None:
        raise merged.error("the key 'board' is missing; name a built-in board or a file")
    path = find("boards", named)
    file = read_yaml(path)
    if file.get("extends") or file.get("board"):
        raise named.error(f"{path.name} is a rules file, but a board is needed here")
    if (name := file.get("name")) is None or name.blank:
        file = file.put("name", Node(path.stem[:64], file.origin))
    if (other := board_game(file, game.game)) != game.game:
        raise named.error(f"{path.name} is a board for {other}, but the rules are for {game.game}")
    setup = game.read(merged, file)
    setup.board_path = path
    return setup


def load_rules(
    rules: str | Path = DEFAULT_RULES,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Setup:
    """Load a built-in rule set or a rules file. `overrides` are as for `--set`."""
    return load(
        Node(str(rules), Origin("rules")),
        None if board is None else Node(str(board), Origin("board")),
        [(key, from_python(value, Origin(key))) for key, value in (overrides or {}).items()],
    )


def restore(files: Mapping[str, Any], source: str = "the set-up") -> Setup:
    """The set-up that `Setup.as_files` wrote. It is checked again, since anyone can edit it."""
    rules, board = _as_nodes(files, source)
    return _game(rules).read(rules, board)


def _as_nodes(files: Mapping[str, Any], source: str) -> tuple[Node, Node]:
    return from_python(files["rules"], Origin(source)), from_python(files["board"], Origin(source))


def board_game(board: Node, default: str = DEFAULT_RULES) -> str:
    """The game that a board file is for, which is also the name of its basic rules."""
    if board.get("game") is not None:
        return _game(board).game
    fitting = [game.game for game in our_games() if board.get(game.board_key) is not None]
    return fitting[-1] if fitting else default


def is_board(file: Node) -> bool:
    """Whether a file has the list of some game's board."""
    lists = (file.get(game.board_key) for game in our_games())
    return any(node is not None and isinstance(node.value, list) for node in lists)


def _game(file: Node) -> type[Setup]:
    node = file.get("game")
    if node is None:
        keys = file.value if isinstance(file.value, dict) else {}
        for key, child in keys.items():
            if (hint := suggest(key, ["game", "extends"])).endswith("?") and fold(key) != "name":
                raise child.error(f"unknown key {quoted(key)}; {hint}")
        raise file.error("rules need the key 'game', or 'extends' to start from other rules")
    if not isinstance(node.value, str):
        raise node.error(f"expected {' or '.join(game_names())}", ["game"])
    game = find_game(node.value)
    if game is None:
        hint = suggest(node.value, game_names())
        if rule_set := match(node.value, builtin("rules")):
            hint = f"that is a rule set, so write `extends: {rule_set}`"
        raise node.error(f"unknown game {quoted(node.value)}; {hint}")
    return game


def _read_rules(name: Node, children: Sequence[Path]) -> Node:
    try:
        path = find("rules", name)
    except BadInput:
        # The name of another distribution's game stands for its rules with every default.
        if isinstance(name.value, str) and match(name.value, added_games()):
            return Node({"game": name}, name.origin)
        raise
    if path.resolve() in map(Path.resolve, children):
        raise name.error("extends: a loop: " + " extends ".join(p.name for p in [*children, path]))
    if len(children) > MAX_EXTENDS:
        raise name.error(f"extends: a chain longer than the limit of {MAX_EXTENDS} files")
    file = read_yaml(path)
    parent = file.get("extends")
    if not parent and not file.get("board") and is_board(file):
        raise name.error(f"{path.name} is a board, but rules are needed here")
    inherited = {} if parent is None else _read_rules(parent, [*children, path]).value
    merged = Node(inherited, file.origin)
    if game := file.get("game"):  # it decides how the other keys merge
        merged = merged.put("game", game)
    for key, value in _entries(file):
        if fold(key) != "extends":
            merged = _override(merged, [key], value)
    _check_size(merged)
    return merged


def _check_size(node: Node) -> None:
    """Merging compares every name with every other."""
    if isinstance(node.value, dict) and (size := len(node.value)) > MAX_ENTRIES:
        raise node.error(f"{size:,} entries are over the limit of {MAX_ENTRIES}")


def _entries(node: Node) -> Iterable[tuple[str, Node]]:
    """A mapping's entries. Merging would hide a key that is given in two spellings."""
    assert isinstance(node.value, dict)
    _check_size(node)
    seen: dict[str, Node] = {}
    for key, value in node.value.items():
        if seen.setdefault(fold(key), value) is not value:
            raise twice(key, seen[fold(key)], value)
    return node.value.items()


def _merged_by_name(rules: Node) -> set[str]:
    named = rules.get("game")
    game = find_game(named.value) if named and isinstance(named.value, str) else None
    return set() if game is None else _mappings(game)


@cache
def _mappings(game: type[Setup]) -> set[str]:
    """The game's options that are mappings of names."""
    hints = get_type_hints(game.rules_type)
    return {option for option, hint in hints.items() if get_origin(hint) is dict}


def _override(rules: Node, path: Sequence[str], value: Node) -> Node:
    key, inner = path[0], path[1:]
    if fold(key) not in _merged_by_name(rules) or len(inner) > 1:
        return _replace(rules, path, value)
    if inner:
        value = Node({inner[0]: value}, value.origin)
    if not isinstance(value.value, dict):
        removes_all = value.value is None and not value.blank
        return rules.put(key, Node({}, value.origin) if removes_all else value)

    inherited = rules.get(key)
    names = inherited.value if inherited and isinstance(inherited.value, dict) else {}
    merged = Node(names, value.origin)
    for name, entry in _entries(value):
        if entry.value is None and merged.get(name) is None:
            hint = f"; {suggest(name, names)}" if nearest(name, names) else ""
            raise entry.error(
                f"{quoted(name)} has no value (write {{}} for no effect), and null can only remove "
                f"an inherited name{hint}",
                [key],
            )
        merged = merged.put(name, None if entry.value is None else entry)
    _check_size(merged)
    return rules.put(key, merged)


def _replace(node: Node, path: Sequence[str], value: Node) -> Node:
    if not path:
        return value
    key, inner = path[0], path[1:]
    if isinstance(node.value, list):
        if key not in map(str, range(len(node.value))):
            raise value.error(f"{quoted(key)} is no index from 0 to {len(node.value) - 1}")
        items = list(node.value)
        items[int(key)] = _replace(items[int(key)], inner, value)
        return Node(items, value.origin)
    if not isinstance(node.value, dict):
        raise value.error(f"there is nothing inside a plain value, so no {quoted(key)}")
    child = _replace(node.get(key) or Node({}, value.origin), inner, value)
    return node.put(key, Node(child.value, value.origin, child.blank))


def usual_rules(board: Node | None) -> Node:
    """The basic rules of the board's game, or the default rules if no board is named either."""
    game = DEFAULT_RULES if board is None else board_game(read_yaml(find("boards", board)))
    return Node(game, Origin("--rules"))


def load_board(board: Node) -> Setup:
    """A board to check or draw. One with its own colors or squares needs the rules beside it."""
    if read_yaml(find("boards", board)).get("board"):  # rules, which name a board
        return load(board)
    try:
        return load(usual_rules(board), board)
    except BadInput:
        if rules := rules_beside(board):
            return load(rules, board)
        raise


def rules_beside(board: Node) -> Node | None:
    """A rules file in the board's folder that names it."""
    path = find("boards", board)
    for other in sorted(path.parent.glob("*.y*ml"))[:50]:
        with suppress(BadInput):
            file = read_yaml(other)
            named = file.get("board") if file.get("game") or file.get("extends") else None
            if named and find("boards", named).resolve() == path.resolve():
                return Node(str(other), Origin("--rules"))
    return None
