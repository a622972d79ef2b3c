"""From the `marking` of a tournament file to a plan in which every entrant meets the yardsticks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from raceway_cli.analysis.evaluators import usual_opponent
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import find_bot, refuse_human
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct, name_from
from raceway_cli.config.nodes import Node
from raceway_cli.errors import BadInput, BrokenBot
from raceway_cli.planning.course import CourseFile
from raceway_cli.planning.read_plan import read_plan, with_requirements
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.results.marking import SHARED_DICE, Marking, Rating
from raceway_cli.running.plan import Plan

_EXAMPLE = "marking: {criteria: [{plays: true, points: 2}, {between: [greedy, master], points: 8}]}"


def read_marking_plan(course: CourseFile, home: Home, out: Path | None) -> Plan:
    """The games from which a course's entrants get their marks. They do not use the file's seed."""
    exclude_broken = course.file.broken_bots != "stop"
    if not course.scheme:
        raise BadInput(f"{course.path} does not say how to mark; add, for example:\n  {_EXAMPLE}")
    names = {*BUILTINS}  # a yardstick's name enters the dice, so no entry may take it
    for text in (text for criterion in course.scheme.criteria for text in criterion.yardsticks):
        with suppress(BadInput, BrokenBot):
            names.add(find_bot(text, home, course.node.origin.folder).name)
    plan = read_plan(course.path, home, exclude_broken=exclude_broken, out=out, reserved=names)
    return marking_plan(plan, course, home)


def marking_plan(plan: Plan, course: CourseFile, home: Home) -> Plan:
    """A tournament's plan, changed so that its bots that are not built in play for marks."""
    scheme, node = course.scheme, course.node
    assert scheme
    texts = [text for criterion in scheme.criteria for text in criterion.yardsticks]
    found = {
        text: _yardstick(text, plan, node, home)
        for text in dict.fromkeys(texts or [usual_opponent(scheme.setup)])
    }
    are_yardsticks = {(bot.source, bot.args) for bot in found.values()}
    entrants = [
        bot
        for bot in plan.bots
        if bot.kind != "builtin" and (bot.handin or (bot.source, bot.args) not in are_yardsticks)
    ]
    names = [*(bot.name for bot in entrants), *plan.left_out]
    if not names:
        raise BadInput(f"{plan.file} has nobody to mark; it needs a `roster`, or a glob in `bots`")
    ends = {text for each in scheme.criteria if each.kind == "between" for text in each.yardsticks}
    more_seats = scheme.players - 2
    copies = {text: [bot, *[_as(bot, "copy")] * more_seats] for text, bot in found.items()}
    stand_ins = {text: _as(found[text], "entrant") for text in sorted(ends)}
    named = _named(
        [*(bot for each in copies.values() for bot in each), *stand_ins.values()],
        taken=[*names, *plan.withdrawn],
    )
    copies = {text: [next(named) for _ in each] for text, each in copies.items()}
    stand_ins = {text: next(named) for text in stand_ins}
    name_of = {text: each[0].name for text, each in copies.items()}
    marking = Marking(
        [
            structs.replace(each, yardsticks=tuple(name_of[text] for text in each.yardsticks))
            for each in scheme.criteria
        ],
        names,
        {name_of[text]: [bot.name for bot in each] for text, each in copies.items()},
        {name_of[text]: bot.name for text, bot in stand_ins.items()},
    )
    plan = structs.replace(
        plan,
        setup=scheme.setup,
        players=scheme.players,
        limits=scheme.limits,
        deals=scheme.deals,
        bots=[*entrants, *(bot for each in copies.values() for bot in each), *stand_ins.values()],
        dice_names=dict.fromkeys([*names, *marking.stand_ins.values()], SHARED_DICE),
        schedule="round-robin",
        seed=None,
        races=[],
        rating=Rating(),
        marking=marking,
    )
    return with_requirements(plan, course.requirements) if course.requirements else plan


def _yardstick(text: str, plan: Plan, node: Node, home: Home) -> Bot:
    """The bot that the file lists under this name, or else the one that the text names as a BOT."""
    listed = (bot for bot in plan.bots if bot.name == text and not bot.handin)
    try:
        refuse_human(bot := next(listed, None) or find_bot(text, home, node.origin.folder))
    except (BadInput, BrokenBot) as error:
        raise type(error)(f"{(node.get('marking') or node).origin}: marking: {error}") from None
    return bot


def _as(bot: Bot, role: str) -> Bot:
    return structs.replace(bot, name=name_from(f"{bot.name[:50]}-as-{role}"))


def _named(bots: Sequence[Bot], taken: Sequence[str]) -> Iterator[Bot]:
    names = distinct([*taken, *(bot.name for bot in bots)])[len(taken) :]
    return (structs.replace(bot, name=name) for bot, name in zip(bots, names, strict=True))
