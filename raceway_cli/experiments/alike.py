"""Giving the quiz to the entries of a marking, and flagging those that play alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from msgspec import Struct

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import entry_at
from raceway_cli.bots.own_files import own_files
from raceway_cli.bots.seating import playable_builtins, ready, seat_bot
from raceway_cli.bots.shape import shape_of
from raceway_cli.bots.version import version_of
from raceway_cli.engine.position import Position
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.planning.course import CourseFile, copy_starter
from raceway_cli.players.external import running
from raceway_cli.players.quiz import QUIZ_VERSION, Answers, quiz_positions, take_quiz
from raceway_cli.ratings.likeness import Question, alike_pairs, plays_as
from raceway_cli.reporter import note, warn
from raceway_cli.reports.grades import Flag
from raceway_cli.running.dispatch import Run
from raceway_cli.running.entering import RunOptions
from raceway_cli.text import abridged, counted


class AlikePair(Struct, frozen=True):
    """Two entries that play alike, by the names that they play under.

    Of so many `positions`, they answered `differing` differently, and shared `unexplained` answers
    that no simple rule, known bot or common practice gives. `same_code` is apart from names."""

    bots: tuple[str, str]
    positions: int
    differing: int
    unexplained: int
    same_code: bool


class Likeness(Struct, frozen=True):
    pairs: list[AlikePair]
    flags: dict[str, list[Flag]]


def find_alike(run: Run, course: CourseFile, run_options: RunOptions) -> Likeness:
    """Put the same positions to all who have not yet answered them, and compare the answers."""
    plan, marking = run.plan, run.plan.marking
    assert marking
    positions = quiz_positions(plan.setup, plan.players, run.store.header.seed)
    entrants = [bot for bot in plan.bots if bot.name in marking.entrants]
    if not positions or not entrants:
        return Likeness([], {})
    ours = [bot for bot in plan.bots if bot.name in marking.opponents and bot.kind != "builtin"]
    answers = _answers_of(run, [*entrants, *ours])
    known = dict(_known_answers(run, course, run_options, entrants, positions))
    known |= {bot.name: answers[bot.name] for bot in ours}
    moves = np.array([answers[bot.name] for bot in entrants])
    references = {name: np.array(each) for name, each in known.items()}

    flags: dict[str, list[Flag]] = defaultdict(list)
    for bot, own in zip(entrants, moves, strict=True):
        if same := [name for name, reference in references.items() if plays_as(own, reference)]:
            flags[bot.name].append(Flag("plays_as", same[0]))
    shapes = [shape_of(own_files(bot, (), sandboxed=True)) for bot in entrants]
    questions = [as_question(position) for position in positions]
    pairs = [
        AlikePair(
            (entrants[pair.one].name, entrants[pair.other].name),
            len(positions),
            pair.differing,
            pair.unexplained,
            pair.have_one_shape,
        )
        for pair in alike_pairs(moves, shapes, [*references.values()], questions)
    ]
    others = defaultdict(list)
    for pair in pairs:
        for one, other in (pair.bots, pair.bots[::-1]):
            others[one].append(f"{plan.shown(other)}, {_evidence(pair)}")
    for name, texts in others.items():
        flags[name].append(Flag("alike", abridged(texts, " and ")))
    return Likeness(pairs, flags)


def as_question(position: Position) -> Question:
    return Question(position.kind, msgspec.json.decode(msgspec.json.encode(position.legal)))


def _evidence(pair: AlikePair) -> str:
    agreed = f"in {pair.positions - pair.differing} of {pair.positions} positions"
    return agreed + ", with the same code but for names" * pair.same_code


def _answers_of(run: Run, bots: Sequence[Bot]) -> dict[str, Answers]:
    keys = {bot.name: f"{QUIZ_VERSION}/{run.store.entrants.labels[bot.name]}" for bot in bots}
    stored = run.store.answers()
    if lacking := {bot: key for bot, key in keys.items() if key not in stored}:
        note(f"Putting the same positions to {counted(len(lacking), 'bot')}, to find copies.")
        run.give_quiz(lacking)
        stored = run.store.answers()
    return {bot: stored[key] for bot, key in keys.items()}


def _known_answers(
    run: Run,
    course: CourseFile,
    options: RunOptions,
    entrants: list[Bot],
    positions: list[Position],
) -> Iterator[tuple[str, Answers]]:
    """Those of the bots that any student may start from. They are ours, and play here."""
    plan, home = run.plan, options.home

    def answers_of(bot: Bot) -> Answers:
        player = seat_bot(bot, plan.setup, plan.players, plan.limits, home, sandboxed=False)
        with running([player]):
            ready([player], [bot.name])
            return take_quiz(player, positions, rounds=1)

    for bot in playable_builtins(options.evaluators(plan), home):
        if bot.source != "random":
            yield bot.source, answers_of(bot)
    starters = {course.starter: "the starter"}
    if any(bot.requirements or bot.shared_requirements for bot in entrants):
        starters.setdefault("python-search", "the starter python-search")
    for starter, name in starters.items():
        with TemporaryDirectory() as drafts:
            try:
                copy_starter(starter, folder := Path(drafts, "starter"), [str(home.path)])
                bot = course.with_requirements(entry_at(folder, home, course.file.defaults))
                key = f"{QUIZ_VERSION}/starter/{version_of(bot).digest}"
                if key not in run.store.answers():
                    run.store.add_answers(key, answers_of(bot))
            except (BadInput, BrokenBot) as error:
                warn(f"{name} cannot play here, so it explains no likeness: {error}")
                continue
        yield name, run.store.answers()[key]
