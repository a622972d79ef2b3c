"""Who would play by which file, found by building and greeting the bots, with no game played."""

from pathlib import Path

from msgspec import Struct

from raceway_cli.results.deals import label_of
from raceway_cli.results.entrants import PUBLIC_REASONS, Fate, HandIn, Member
from raceway_cli.results.reader import open_if_begun
from raceway_cli.running.entering import Ready, RunOptions, get_ready
from raceway_cli.running.plan import Plan
from raceway_cli.running.seasons import bots_in, races_of
from raceway_cli.running.versions import Versioning


class PassedOver(Struct, frozen=True):
    """A hand-in that does not play. `reason` tells its `fate`, and `detail` may quote its log."""

    file: str
    first_seen: str
    fate: Fate
    reason: str
    detail: str


class EntryLine(Struct, frozen=True):
    """One entrant. `name` is their public name, `bot` the one in the games, and `id` the roster's.

    `file` is the hand-in that plays, as version number `version` with the fingerprint `content`.
    `is_new` says that the results do not hold that version yet. If nothing plays, those are null,
    and `unranked` says why. `passed_over` has every other hand-in, the latest first. `members` are
    the roster's people behind the entrant."""

    name: str
    bot: str
    id: str | None
    file: str | None
    version: int | None
    content: str | None
    first_seen: str | None
    is_new: bool
    unranked: str | None
    passed_over: list[PassedOver]
    members: tuple[Member, ...] = ()
    is_late: bool = False


def list_entries(plan: Plan, run_options: RunOptions, out: Path) -> list[EntryLine]:
    """What the next run into `out` would play for each entrant. The results are only read."""
    with get_ready(races_of(plan, out), run_options, needs_a_table=False) as races:
        ready = next((race for race in races if not race.plan.secret), races[0])
    season = bots_in(race.out for race in races)
    with open_if_begun(ready.out) as results:
        versioning = Versioning(ready.plan, results, season)
        versioning.enter_all(ready.versions, redo=(), redo_changed=True)
        stored = results.entrants.by_label.keys() if results else set[str]()
    lines = []
    for bot, handins in plan.handins.items():
        number = versioning.current.get(bot, 1)
        lines.append(_line(ready, bot, handins.listed, number, label_of(bot, number) not in stored))
    return sorted(lines, key=lambda line: (line.name.casefold(), line.bot))


def _line(ready: Ready, bot: str, handins: list[HandIn], number: int, is_new: bool) -> EntryLine:
    person, why = ready.plan.people.get(bot), ready.plan.left_out.get(bot)
    playing = None if why else next(each for each in handins if each.fate == "plays")
    return EntryLine(
        name=person.name if person else bot,
        bot=bot,
        id=person.id if person else None,
        file=playing.in_full if playing else None,
        version=number if playing else None,
        content=ready.versions[bot].digest if playing else None,
        first_seen=playing.seen if playing else None,
        is_new=is_new and not why,
        unranked=PUBLIC_REASONS[why.failure] if why else None,
        passed_over=[
            PassedOver(each.in_full, each.seen, each.fate, each.reason, each.detail)
            for each in reversed(handins)
            if each is not playing
        ],
        members=person.everyone if person else (),
        is_late=bool(playing and playing.is_late),
    )
