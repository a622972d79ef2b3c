"""Beginning a results file, or making sure that this run is the tournament that it holds."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Struct, structs

from raceway_cli.bots.version import Version
from raceway_cli.engine.dice import random_seed
from raceway_cli.errors import BadInput
from raceway_cli.reporter import note, warn
from raceway_cli.results.deals import EXTRA_DEALS, commitment, is_guessable, name_of, race_seed
from raceway_cli.results.entrants import Entrants, HandIn
from raceway_cli.results.store import Store
from raceway_cli.results.stored import Header, Seeding, StoredLimits
from raceway_cli.running.plan import Plan
from raceway_cli.running.versions import Versioning
from raceway_cli.text import abridged
from raceway_cli.version import __version__


class Resumption(Struct, frozen=True):
    """What a run is to write before its first game, and what the user is then to be told."""

    header: Header
    versioning: Versioning
    handins: dict[str, list[HandIn]]

    def write(self, store: Store) -> None:
        store.begin(self.header, self.versioning.by_label, self.handins)

    def tell(self) -> None:
        for text in self.versioning.notes:
            note(text)
        for text in self.versioning.warnings:
            warn(text)


def check(
    store: Store,
    plan: Plan,
    versions: Mapping[str, Version],
    redo: Collection[str] = (),
    redo_changed: bool = False,
    season: Sequence[Entrants] = (),
) -> Resumption:
    """Work out how the plan's bots, at these versions, enter the store, or refuse them.

    Nothing is written. `redo` and `redo_changed` are as for `Versioning.enter_all`, and `season`
    has the bots of all the season's races."""
    playing = Entrants.of(plan.bots, plan.people, plan.places)
    redo = {playing.find(text, "--replay-bot")[0] for text in redo}
    old = None if store.is_new else store.header
    known = store.entrants.labels if old else {}
    header = _header(plan, old, known)
    # A file that no bot has entered holds only a seed, to which its owner has committed.
    if old and known and bool(old.marking) != bool(plan.marking):
        what = "`raceway grade`" if old.marking else "a tournament, whose dice may have been seen"
        raise BadInput(f"{store.path} holds the games of {what}; give another --out")
    if old and (known or old.seed != header.seed):
        _refuse_other_setup(store, header)
        _refuse_other_bracket(store, plan, known)
        _refuse_other_dice(store, plan, known)
        _refuse_leaving_the_sandbox(store, plan, known)

    versioning = Versioning(plan, store if old else None, season)
    is_drawn = bool(old and old.seeding)
    versioning.enter_all(versions, redo, redo_changed or is_drawn)
    if is_drawn:
        _refuse_new_versions(store, plan, versioning)
    header.current, header.generations = versioning.current, versioning.generations
    stored = store.handins() if old else {}
    handins = {
        bot: _with_older(stored.get(bot, []), its.listed) for bot, its in plan.handins.items()
    }
    return Resumption(header, versioning, handins)


def _with_older(stored: list[HandIn], listed: list[HandIn]) -> list[HandIn]:
    """Keep what a bot handed in before, even if the plan did not know the bot again."""
    known = {(each.name, each.content) for each in listed}
    older = (each for each in stored if (each.name, each.content) not in known)
    return [*(structs.replace(each, fate="earlier", is_gone=True) for each in older), *listed]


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
        rating=plan.rating,
        marking=plan.marking,
    )
    if plan.schedule == "knockout" and plan.bots:
        header.seeding = (old and old.seeding) or Seeding(plan.seeds, EXTRA_DEALS)
    if plan.race is not None:
        header.race, header.season_commitment = plan.race, commitment(seed)
        header.season_is_guessable = is_guessable(seed)
        header.secret = plan.secret
    if old:
        header.name, header.version = plan.name or old.name, old.version
        header.deals = max(plan.deals, old.deals)
        header.rating = plan.rating if plan.file else old.rating
        header.places, header.people = old.places | plan.places, old.people | plan.people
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


def _refuse_other_bracket(store: Store, plan: Plan, known: Collection[str]) -> None:
    """Once a knockout has begun, no other seeding or length may give its ties other winners."""
    old = store.header
    if not known or "knockout" not in (old.schedule, plan.schedule):
        return
    if not old.seeding or plan.schedule != "knockout":
        what = f"the schedule `{old.schedule}`"
    elif not plan.bots:  # only its seed is asked for
        return
    elif new := [plan.shown(bot) for bot in plan.seeds if bot not in old.seeding.bots]:
        what = f"a knockout that began without {abridged(new)}"
    elif gone := [plan.shown(bot) for bot in old.seeding.bots if bot not in plan.seeds]:
        what = f"a knockout with {abridged(gone)}, which would now not play"
    elif plan.seeds != old.seeding.bots:
        what = f"a knockout of {abridged(list(map(plan.shown, old.seeding.bots)))}, in that order"
    elif plan.deals != old.deals:
        what = f"a knockout with `deals: {old.deals}`"
    else:
        return
    raise BadInput(f"{store.path} holds {what}. Run it as it was, or give another --out")


def _refuse_new_versions(store: Store, plan: Plan, versioning: Versioning) -> None:
    """To play a bot's ties again would undo those that came after them."""
    labels = sorted(versioning.by_label.keys() - store.entrants.by_label.keys())
    if changed := [plan.shown(name_of(label)) for label in labels]:
        raise BadInput(
            f"{store.path} holds a knockout, whose ties cannot be played again by a new version "
            f"of {abridged(changed)}. Run it as it was, or give another --out"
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
