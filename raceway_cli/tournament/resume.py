"""Beginning a results file, or making sure that this run is the tournament that it holds."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec

from raceway_cli.errors import BadInput, quoted, suggest
from raceway_cli.games.dice import random_seed
from raceway_cli.games.events import listed
from raceway_cli.league.contents import Content
from raceway_cli.tournament.plan import Plan
from raceway_cli.tournament.results import Entrant, Header
from raceway_cli.tournament.store import Store
from raceway_cli.version import __version__


def begin(store: Store, plan: Plan, contents: Mapping[str, Content], redo: Collection[str]) -> None:
    """Enter the plan in the store. Nothing stored is dropped but the games of `redo`."""
    for name in redo:
        if name not in contents:
            raise BadInput(
                f"--replay-bot: no bot {quoted(name)} is playing; {suggest(name, contents)}"
            )
    old = None if store.is_new else store.header
    header = Header(
        name=plan.name or (old.name if old else ""),
        **plan.setup.as_files(),
        setup=plan.setup.digest,
        players=plan.players,
        schedule=plan.schedule,
        deals=max(plan.deals, old.deals if old else 0),
        seed=plan.seed if plan.seed is not None else old.seed if old else random_seed(),
        limits=plan.limits,
        sandbox=plan.sandbox,
        version=old.version if old else __version__,
        luck_version=old.luck_version if old else 0,
    )
    known = store.entrants() if old else {}
    if old:
        # Loading the old set-up again fills in any options that were added since.
        old = msgspec.structs.replace(old, **store.setup.as_files())
        _refuse_other_setup(store, old, header)
        _refuse_changed_bots(store, known, contents, redo)

    begun = store.last_deal() if old else 0
    entrants = {name: entrant.leaving(begun) for name, entrant in known.items()}
    for bot in plan.bots:
        before = known.get(bot.name) or Entrant(bot, contents[bot.name], [(0, None)])
        content = contents[bot.name] if bot.name in redo else before.content
        entrants[bot.name] = Entrant(bot, content, before.entering(begun).away)
    store.begin(header, entrants, redo)


def _refuse_other_setup(store: Store, old: Header, new: Header) -> None:
    differences = ["the seed is another"] * (old.seed != new.seed)
    for key in ("rules", "board", "players", "limits", "sandbox"):
        then, now = (msgspec.to_builtins(getattr(header, key)) for header in (old, new))
        differences += _differences(key, then, now)
    if old.rules["game"] != new.rules["game"]:
        differences = list(_differences("the game", old.rules["game"], new.rules["game"]))
    if differences:
        raise BadInput(
            f"{store.path} holds another set-up: {_some(differences, '; ')}. "
            "Run it as it was, or give another --out"
        )


def _differences(key: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _differences(f"{key}.{name}", old.get(name), new.get(name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (then, now) in enumerate(zip(old, new, strict=True)):
            yield from _differences(f"{key}.{index}", then, now)
    elif old != new:
        then, now = (msgspec.json.encode(value).decode() for value in (old, new))
        yield f"{key} was {then} and is now {now}" if len(then + now) < 120 else f"{key} differs"


def _refuse_changed_bots(
    store: Store,
    known: Mapping[str, Entrant],
    contents: Mapping[str, Content],
    redo: Collection[str],
) -> None:
    changed = {
        name: changes
        for name, content in contents.items()
        if name in known and name not in redo
        if (changes := content.changes_since(known[name].content, not store.header.sandbox))
    }
    if changed:
        what = [f"{name} ({_some(changes, ', ')})" for name, changes in changed.items()]
        flags = " ".join(f"--replay-bot {name}" for name in changed)
        raise BadInput(
            f"{store.path} holds games of a bot that has since changed: {listed(what)}. "
            f"Add {flags} to drop those games alone and play them again, or give another --out"
        )


def _some(items: list[str], separator: str) -> str:
    return separator.join(items[:5]) + (f" and {len(items) - 5} more" if len(items) > 5 else "")
