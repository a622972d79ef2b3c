"""Beginning a results file, or making sure that this run is the tournament that it holds."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct, structs

from raceway_cli.bots.fingerprint import Fingerprint
from raceway_cli.engine.dice import random_seed
from raceway_cli.errors import BadInput
from raceway_cli.reporter import note, warn
from raceway_cli.results.deals import commitment, is_guessable, race_seed
from raceway_cli.results.entrants import Entrant, bot_called
from raceway_cli.results.store import Store
from raceway_cli.results.stored import Header, StoredLimits
from raceway_cli.running.plan import Plan
from raceway_cli.text import abridged, listed, quoted, suggest
from raceway_cli.version import __version__


class Resumption(Struct, frozen=True):
    """What a run is to write before its first game, and what the user is then to be told."""

    header: Header
    entrants: dict[str, Entrant]
    redo: set[str]
    """The bots whose games are dropped."""
    notes: list[str]
    warnings: list[str]

    def write(self, store: Store) -> None:
        store.begin(self.header, self.entrants, self.redo)

    def tell(self) -> None:
        for text in self.notes:
            note(text)
        for text in self.warnings:
            warn(text)


def check(
    store: Store,
    plan: Plan,
    contents: Mapping[str, Fingerprint],
    redo: Collection[str] = (),
    redo_changed: bool = False,
) -> Resumption:
    """Work out how the plan enters the store, or refuse it. Nothing is written.

    No stored game is to be dropped but those of the bots in `redo` and, with `redo_changed`, those
    of bots that have changed, which get fresh dice."""
    redo = {_playing(text, plan) for text in redo}
    old = None if store.is_new else store.header
    known = store.entrants() if old else {}
    header = _header(plan, old, known)
    # A file that no bot has entered holds only a seed, to which its owner has committed.
    if old and (known or old.seed != header.seed):
        _refuse_other_setup(store, header)
        _refuse_other_dice(store, plan, known)
        _refuse_leaving_the_sandbox(store, plan, known)

    was_sandboxed = set(filter(old.is_sandboxed, known)) if old else set()
    changed, notes = _changed_bots(plan, known, contents, was_sandboxed, redo_changed), []
    if redo_changed:
        for name, changes in changed.items():
            header.generations[name] = header.generations.get(name, 0) + 1
            what = abridged(changes)
            notes.append(f"Playing {plan.shown(name)} again, on fresh dice. Changed: {what}")
        redo |= changed.keys()
    _refuse_changed_bots(store, plan, {name: changed[name] for name in changed if name not in redo})

    begun = store.last_deal() if old else 0
    entrants = {name: entrant.leaving(begun) for name, entrant in known.items()}
    # What a bot noted in its folder before it went into the sandbox is part of it from now on.
    afresh = redo | (plan.sandboxed - was_sandboxed)
    for bot in plan.bots:
        before = known.get(bot.name) or Entrant(bot, contents[bot.name], [(0, None)])
        content = contents[bot.name] if bot.name in afresh else before.content
        entrants[bot.name] = Entrant(bot, content, before.entering(begun).away)
    return Resumption(header, entrants, redo, notes, list(_new_files(plan, known, contents, redo)))


def _playing(text: str, plan: Plan) -> str:
    """The bot that --replay-bot names."""
    names = [bot.name for bot in plan.bots]
    if (name := bot_called(text, plan.people)) not in names:
        shown = [plan.people[name].name if name in plan.people else name for name in names]
        raise BadInput(f"--replay-bot: no bot {quoted(text)} is playing; {suggest(text, shown)}")
    return name


def _header(plan: Plan, old: Header | None, known: Collection[str]) -> Header:
    seed = plan.seed if plan.seed is not None else old.seed if old else random_seed()
    header = Header(
        name=plan.name,
        **plan.setup.as_files(),
        setup=plan.setup.digest,
        players=plan.players,
        schedule=plan.schedule,
        deals=plan.deals,
        seed=race_seed(seed, plan.race),
        limits=StoredLimits.of(plan.limits),
        sandbox=bool(plan.sandbox or plan.sandboxed),
        version=__version__,
        places=plan.places,
        contest=plan.is_contest or bool(plan.places or plan.people) or bool(old and old.contest),
        latest_deals=plan.deals,
        withdrawn=sorted(plan.withdrawn),
        people=plan.people,
        left_out=plan.left_out,
        dice_names=plan.dice_names,
        seatings=plan.seatings,
    )
    if plan.race is not None:
        header.race, header.season_commitment = plan.race, commitment(seed)
        header.season_is_guessable = is_guessable(seed)
        header.secret = plan.secret
    if old:
        header.name, header.version = plan.name or old.name, old.version
        header.deals = max(plan.deals, old.deals)
        header.places, header.people = old.places | plan.places, old.people | plan.people
        header.generations = dict(old.generations)
        header.dice_names = old.dice_names | plan.dice_names
        header.seatings = plan.seatings if plan.seatings == old.seatings or not known else None
        # To withdraw a broken entry must not bring the games of an earlier one back.
        absent = set(known) - {bot.name for bot in plan.bots}
        still_out = {name: why for name, why in old.left_out.items() if name in absent}
        header.left_out = still_out | plan.left_out
        if not plan.people:  # as when --bot takes the roster's place
            header.withdrawn = old.withdrawn
        header.sandbox |= old.sandbox and bool(known)
    if header.sandbox:
        outside = {bot.name for bot in plan.bots if bot.kind != "builtin"}
        outside |= {name for name in known if old and not old.is_sandboxed(name)}
        header.outside_sandbox = sorted(outside - plan.sandboxed)
    return header


def _refuse_other_setup(store: Store, new: Header) -> None:
    old = structs.replace(store.header, **store.setup.as_files())  # with every option spelt out
    differences = [] if old.seed == new.seed else ["the seed is another"]
    # Boards of one hash differ at most in how they are shown.
    setup = () if store.setup.digest == new.setup else ("rules", "board")
    for key in (*setup, "players", "limits"):
        then, now = (msgspec.to_builtins(getattr(header, key)) for header in (old, new))
        differences += _differences(key, then, now)
    if old.race != new.race:
        differences = list(_differences("the season's race", old.race, new.race))
    if old.rules["game"] != new.rules["game"]:
        differences = list(_differences("the game", old.rules["game"], new.rules["game"]))
    if differences:
        raise BadInput(
            f"{store.path} holds another set-up: {abridged(differences, '; ')}. "
            "Run it as it was, or give another --out"
        )


def _refuse_other_dice(store: Store, plan: Plan, known: Collection[str]) -> None:
    for name in (bot.name for bot in plan.bots if bot.name in known):
        if store.header.dice_names.get(name) != plan.dice_names.get(name):
            raise BadInput(
                f"{store.path} holds games of {name} whose dice were dealt in another way, as by "
                "another command; give another --out"
            )


def _refuse_leaving_the_sandbox(store: Store, plan: Plan, known: Collection[str]) -> None:
    """The sandbox can be turned on at any time, but a forgotten flag must not turn it off."""
    outside = {bot.name for bot in plan.bots if bot.kind != "builtin"} - plan.sandboxed
    leaving = sorted(filter(store.header.is_sandboxed, outside))
    if leaving := [name for name in leaving if name in known or not plan.sandboxed]:
        raise BadInput(
            f"{store.path} was played in the sandbox, and {abridged(leaving)} would now play "
            f"outside it. {'Add --sandbox' if plan.sandbox is None else 'Leave the sandbox on'}, "
            "or give another --out"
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


def _changed_bots(
    plan: Plan,
    known: Mapping[str, Entrant],
    contents: Mapping[str, Fingerprint],
    was_sandboxed: Collection[str],
    redo_changed: bool,
) -> dict[str, list[str]]:
    """What differs in each bot that is no longer the one whose games are stored."""
    changed = {}
    for bot in (bot for bot in plan.bots if bot.name in known):
        before = known[bot.name]
        # A new file in what was newly handed in is no note of the bot's own.
        is_resubmitted = redo_changed and bot.folder != before.bot.folder
        keeps_notes = bot.name not in was_sandboxed and not is_resubmitted
        if changes := contents[bot.name].changes_since(before.content, keeps_notes):
            changed[bot.name] = changes
    return changed


def _refuse_changed_bots(store: Store, plan: Plan, changed: Mapping[str, list[str]]) -> None:
    if changed:
        what = [f"{plan.shown(name)} ({abridged(changes)})" for name, changes in changed.items()]
        flags = " ".join(f"--replay-bot {name}" for name in changed)
        # An entrant may have studied the dice of their stored games.
        advice = flags if plan.strangers.isdisjoint(changed) else "--replay-changed"
        raise BadInput(
            f"{store.path} holds games of a bot that has since changed: {listed(what)}. "
            f"Add {advice} to drop those games alone and play them again, or give another --out"
        )


def _new_files(
    plan: Plan,
    known: Mapping[str, Entrant],
    contents: Mapping[str, Fingerprint],
    redo: Collection[str],
) -> Iterator[str]:
    """Warnings of new files, which may be a bot's own notes, or weights that make it another."""
    for name in sorted((contents.keys() & known.keys()).difference(redo)):
        if added := sorted(contents[name].files.keys() - known[name].content.files.keys()):
            yield (
                f"{plan.shown(name)} has new files since its stored games: "
                f"{abridged(added)}. If they change how it plays, add --replay-bot {name}, "
                "or two versions are rated as one."
            )
