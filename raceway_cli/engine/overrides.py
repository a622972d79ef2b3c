"""Naming a set-up's rules by how they differ from a built-in rule set."""

from collections.abc import Iterator
from typing import Any

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from raceway_cli.engine.setup import Setup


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
