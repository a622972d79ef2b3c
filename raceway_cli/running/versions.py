"""Deciding which version of each bot a run plays as: one that is stored, or a new one."""

from collections.abc import Collection, Mapping, Sequence

from msgspec import structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.version import Version
from raceway_cli.errors import BadInput
from raceway_cli.results.deals import label_of, number_of
from raceway_cli.results.entrants import Entrant, Entrants
from raceway_cli.results.reader import Results
from raceway_cli.running.plan import Plan
from raceway_cli.system.machine import timestamp
from raceway_cli.text import abridged, listed


class Versioning:
    """The versions that a results file is to hold once a plan's bots have entered.

    A bot that has not changed stays the version it is. Content that comes back is the version it
    was, with its games. Anything else is a new version, with no games yet. A number means
    the same version in all the races of a season, whose bots are in `season`."""

    def __init__(self, plan: Plan, results: Results | None, season: Sequence[Entrants]) -> None:
        self._plan, self._results, self._season = plan, results, season
        self._known = results.entrants if results else Entrants({}, {}, {}, {})
        self._begun = results.last_deal() if results else 0
        self.by_label = dict(self._known.by_label)
        for label in self._known.labels.values():
            self.by_label[label] = self.by_label[label].leaving(self._begun)
        self.current = dict(results.header.current) if results else {}
        self.generations = dict(results.header.generations) if results else {}
        self.notes: list[str] = []
        self.warnings: list[str] = []

    def enter_all(
        self, versions: Mapping[str, Version], redo: Collection[str], redo_changed: bool
    ) -> None:
        """Enter the plan's bots. Those in `redo` get a new version on the same dice, changed or
        not. Other changed bots get one on fresh dice, where that is allowed. Raises BadInput."""
        refused = {}
        for bot in self._plan.bots:
            name, version = bot.name, versions[bot.name]
            if name not in self._known.labels:
                self._enter(bot, version, self._number_for(bot, version, name in redo))
                continue
            stored, now = self._known.versions_of(name), number_of(self._known.labels[name])
            changes = self._changes(stored[now], bot, version)
            if name in redo:
                number = self._number_for(bot, version, is_redone=True)
                self._enter_anew(bot, version, number, changes, redo_changed and bool(changes))
            elif not changes:
                self._enter(bot, version, now)
            elif same := [n for n, old in stored.items() if not self._changes(old, bot, version)]:
                self._enter(bot, version, same[-1])
                shown = self._plan.shown(name)
                self.notes.append(f"{shown} is its version {same[-1]} again, with those games.")
            elif redo_changed or self._plan.people:
                number = self._number_for(bot, version, is_redone=False)
                self._enter_anew(bot, version, number, changes, fresh_dice=True)
            else:
                refused[name] = changes
        if refused:
            raise self._refusal(refused)

    def _number_for(self, bot: Bot, version: Version, is_redone: bool) -> int:
        """The number of a version that is new here: the one that it has in another race, if any."""
        # A built-in is another in each race, if it has weights.
        races = [self._known, *(self._season if bot.kind != "builtin" else ())]
        stored = [each for race in races for each in race.versions_of(bot.name).items()]
        here = self._known.versions_of(bot.name)
        same = [n for n, old in stored if n not in here and not old.changes_to(version)]
        if same and not is_redone:
            return max(same)
        return 1 + max((number for number, _ in stored), default=0)

    def _changes(self, stored: Entrant, bot: Bot, version: Version) -> list[str]:
        # A hand-in can have gained files that are no change only where it played in place.
        places = bot.folder, self._plan.places.get(bot.name)
        is_new_handin = bool(bot.handin) and stored.bot.folder not in places
        was_sandboxed = bool(self._results and self._results.header.is_sandboxed(bot.name))
        return stored.changes_to(version, may_gain_files=not (is_new_handin or was_sandboxed))

    def _enter(self, bot: Bot, version: Version, number: int) -> None:
        label, before = label_of(bot.name, number), self._known.current.get(bot.name)
        away = (before or Entrant(bot, version, [(0, None)])).entering(self._begun).away
        seen = timestamp()
        if stored := self._known.by_label.get(label):
            seen = stored.seen or ""
            bot = structs.replace(bot, note=bot.note or stored.bot.note)
            if added := sorted(version.files.keys() - stored.version.files.keys()):
                self.warnings.append(
                    f"the results do not say whether {self._plan.shown(bot.name)} had "
                    f"{abridged(added)} in its stored games. If it played without them, or they "
                    f"have changed, add --replay-bot {bot.name}."
                )
        self.by_label[label] = Entrant(bot, version, away, seen)
        if number > 1 or bot.name in self.current:
            self.current[bot.name] = number

    def _enter_anew(
        self, bot: Bot, version: Version, number: int, changes: list[str], fresh_dice: bool
    ) -> None:
        numbers = self._known.versions_of(bot.name)
        generation = self.generations.get(self._known.labels[bot.name], 0)
        if fresh_dice:
            generation = 1 + max(self.generations.get(label_of(bot.name, n), 0) for n in numbers)
        if generation:
            self.generations[label_of(bot.name, number)] = generation
        self._enter(bot, version, number)
        dice = "fresh" if fresh_dice and bot.name not in self._plan.dice_names else "the same"
        self.notes.append(
            f"Playing {self._plan.shown(bot.name)} again as version {number}, on {dice} dice."
            + (f" Changed: {abridged(changes)}" if changes else "")
        )

    def _refusal(self, changed: Mapping[str, list[str]]) -> BadInput:
        assert self._results
        plan = self._plan
        what = [f"{plan.shown(name)} ({abridged(changes)})" for name, changes in changed.items()]
        advice = "Add --replay-changed to play the new version on fresh dice"
        if plan.strangers.isdisjoint(changed):  # an entrant may have studied the stored dice
            advice += f", or {' '.join(f'--replay-bot {name}' for name in changed)} on the same"
        return BadInput(
            f"{self._results.path} holds games of a bot that has since changed: {listed(what)}. "
            f"{advice}. The earlier games stay in the file, and are no longer rated"
        )
