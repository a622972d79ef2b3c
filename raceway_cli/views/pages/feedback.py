"""A private page for each entrant: their mark or standing, their mistakes, and their faults."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from raceway_cli.engine.record import Fault, FaultKind
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.reports.costliest import Costliest, Costly
from raceway_cli.reports.fault_examples import FaultExample, example_before_games, example_in_game
from raceway_cli.reports.grades import Grade
from raceway_cli.reports.standings import Standings
from raceway_cli.results.entrants import PUBLIC_REASONS, Member, later_than_playing, playing
from raceway_cli.results.reader import Results, open_results
from raceway_cli.results.rows import Row, read_faults
from raceway_cli.system.output_folder import file_names
from raceway_cli.views import leaderboard_figures as figures
from raceway_cli.views.pages.document import render
from raceway_cli.views.pages.leaderboard import ASSETS
from raceway_cli.views.story import FAULT_EXPLANATIONS

# Enough of stderr to tell where a traceback ends, without the logs before it.
_LINES_COMPARED = 4


@dataclass
class _FaultGroup:
    """A bot's faults of one kind in one race. Those that end alike share an example."""

    race: str
    results: Results
    kind: FaultKind
    games: int = 0
    left_out: int = 0
    """The games whose faults are like none of the examples, for want of room."""
    _firsts: dict[tuple[str, ...], tuple[Row, Fault]] = field(default_factory=dict)
    _counts: Counter[tuple[str, ...]] = field(default_factory=Counter)

    def add(self, row: Row, fault: Fault, most_examples: int) -> None:
        self.games += 1
        if fault.kind == "retired":  # the bot was not run, so there is nothing to repeat
            return
        text = fault.detail, *fault.stderr.splitlines()[-_LINES_COMPARED:]
        if text in self._firsts or len(self._firsts) < most_examples:
            self._firsts.setdefault(text, (row, fault))
            self._counts[text] += 1
        else:
            self.left_out += 1

    def examples(self) -> Iterator[FaultExample]:
        for text, (row, fault) in self._firsts.items():
            yield example_in_game(self.race, self.results, row, fault, self._counts[text] - 1)


class FeedbackFile(NamedTuple):
    """Whom a page is for. `bot` is their entrant's public name, and `person` their own."""

    name: str
    bot: str
    person: str


def feedback_files(standings: Standings, marked: Collection[str] | None) -> list[FeedbackFile]:
    """A file for each person, named by their roster id if they have one. Built-in bots get none,
    and nor do the yardsticks beside those who are `marked`."""
    contents = {
        bot: content for source in standings.sources for bot, content in source.bots.items()
    }
    ranked = [row.bot for row in standings.leaderboard.standings]
    entrants = [bot for bot in ranked if contents[bot] not in BUILTINS]
    entrants = [bot for bot in entrants if marked is None or bot in marked]
    entrants += [entry.bot for entry in standings.unranked]
    ids = {member.id for members in standings.members.values() for member in members}
    people: dict[str, tuple[str, str]] = {}
    for bot in entrants:
        # A bot that is not on the roster may have been named like someone's id.
        alone = Member(f"{bot} (bot)" if bot in ids else bot, bot)
        people |= {each.id: (bot, each.name or bot) for each in standings.members.get(bot, [alone])}
    names = file_names(people)
    return [FeedbackFile(f"{names[id]}.html", *person) for id, person in people.items()]


def feedback_pages(
    standings: Standings,
    files: list[FeedbackFile],
    grades: Mapping[str, Grade] | None,
    most_examples: int,
    cache: Path,
) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content, with up to `most_examples` faults of each kind and race.

    With `grades`, which are by public name, a page has the mark in the place of the rank."""
    rows = {row.bot: row for row in standings.leaderboard.standings}
    unranked = {entry.bot: entry for entry in standings.unranked}
    groups: dict[str, list[_FaultGroup]] = defaultdict(list)
    costliest = Costliest({file.bot for file in files}, set(rows), cache)
    opened: dict[Path, Results] = {}
    with ExitStack() as stack:
        for path, names in standings.public_names.items():
            results, race = stack.enter_context(open_results(path)), standings.race_of(path)
            opened[path] = results
            costliest.add(race, results, names)
            for bot, group in _faults(race, results, names, most_examples):
                groups[bot].append(group)
        for file, bot, person in files:
            rated_faults = sum(standings.faults.get(bot, {}).values())
            handins = standings.handins.get(bot, [])
            examples = [example for group in groups[bot] for example in group.examples()]
            page = render(
                "feedback.html",
                title=f"Feedback for {person}",
                assets=ASSETS,
                private=True,
                contest=figures.title(standings),
                bot=bot,
                person=person,
                row=rows.get(bot),
                is_marked=grades is not None,
                grade=grades.get(bot) if grades else None,
                unranked=unranked.get(bot),
                standings=standings,
                groups=groups[bot],
                unrated=sum(group.games for group in groups[bot]) - rated_faults,
                examples=[*_failed_start(standings, bot, opened), *examples],
                playing=playing(handins),
                later=later_than_playing(handins),
                reviewed=costliest.reviewed[bot],
                worst=costliest.worst[bot],
                positions=_positions(costliest.worst[bot]),
                figures=figures,
                explanations=FAULT_EXPLANATIONS,
                data_url=_data_url,
            )
            yield file, page.encode()


def _failed_start(
    standings: Standings, bot: str, opened: Mapping[Path, Results]
) -> list[FaultExample]:
    """An example, if an entrant's latest entry did not start and so played no game."""
    reasons = {entry.bot: entry.reason for entry in standings.unranked}
    later = later_than_playing(standings.handins.get(bot, []))
    failed = [handin for handin in later if handin.fate == "start"]
    if reasons.get(bot) == PUBLIC_REASONS["start"]:
        races = standings.races_not_started(bot)
    elif failed and bot not in reasons:
        races = standings.counted_among(failed[0].races)
    else:
        return []
    paths = [path for path in opened if not races or standings.race_of(path) in races]
    for path in paths:
        for label, name in standings.public_names[path].items():
            if name == bot:
                return [example_before_games(standings.race_of(path), opened[path], label)]
    return []


def _positions(worst: list[Costly]) -> bytes:
    """The decisions as `bot test` takes them, without their games' seeds or other bots' names."""
    lines = (each.mistake.line for each in worst)
    tests = ({"turn": line.turn, "best": line.best, "setup": line.setup} for line in lines)
    return b"".join(msgspec.json.encode(test) + b"\n" for test in tests)


def _faults(
    race: str, results: Results, names: Mapping[str, str], most_examples: int
) -> list[tuple[str, _FaultGroup]]:
    """The groups of faults in one results file, each with its bot's public name."""
    groups: dict[tuple[str, FaultKind], _FaultGroup] = {}
    for row in results.rows():
        for fault in read_faults(row.faults):
            bot = names[row.labels[fault.seat]]
            group = groups.setdefault((bot, fault.kind), _FaultGroup(race, results, fault.kind))
            group.add(row, fault, most_examples)
    return [(bot, group) for (bot, _), group in groups.items()]


def _data_url(content: bytes) -> str:
    return "data:application/octet-stream;base64," + b64encode(content).decode()
