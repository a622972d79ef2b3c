"""Naming a set-up's rules by how they differ from a built-in rule set."""

import json
from collections.abc import Iterator
from typing import Any

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup
from raceway_cli.text import abridged


def rules_in_words(setup: Setup) -> str:
    """A set-up as a verdict names it, such as `monza on oval with dice=5`."""
    rule_set, changes = overrides_of(setup)
    words = rule_set
    if setup.board is not None:
        name, usual = setup.board.name, load_rules(rule_set)
        is_namesake = name == usual.board.name and setup.board_file != usual.board_file
        words += f" on a changed {name}" if is_namesake else f" on {name}"
    settings = [_setting(key, value) for key, value in changes.items()]
    return f"{words} with {abridged(settings)}" if settings else words


def _setting(key: str, value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":")).strip('"')
    return f"{key}={text}" if len(text) <= 30 else f"other {key}"


def rules_of_hash(digest: str | None) -> str | None:
    """The same for games that give only their set-up's hash, if they give that."""
    if digest is None:
        return None
    known = [setup for setup in map(load_rules, builtin("rules")) if setup.digest == digest]
    return rules_in_words(known[0]) if known else f"the set-up {digest[:32]}"


def overrides_of(setup: Setup) -> tuple[str, dict[str, Any]]:
    """The nearest rule set, and the changes to it by their keys for `--set`. None removes."""
    rule_sets = {name: load_rules(name) for name in builtin("rules")}
    own_game = {name: base for name, base in rule_sets.items() if base.game == setup.game}
    changes = [
        (name, dict(_changes(_options(base), _options(setup))))
        for name, base in (own_game or {setup.game: load_rules(setup.game)}).items()
    ]
    return min(changes, key=lambda named: len(named[1]))


def _options(setup: Setup) -> dict[str, Any]:
    return {key: value for key, value in setup.as_files()["rules"].items() if key != "board"}


def _changes(old: dict[str, Any], new: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if before == after:
            continue
        if isinstance(before, dict) and isinstance(after, dict) and after:
            changed = [name for name in before | after if before.get(name) != after.get(name)]
            yield from ((f"{key}.{name}", after.get(name)) for name in changed)
        else:
            yield key, after
