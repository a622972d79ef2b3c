"""The files of a kit for students. Only what is known to be public goes into it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import Struct, structs

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct, name_from
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.errors import BadInput
from raceway_cli.planning.course import Contested, CourseFile, each_once
from raceway_cli.planning.read_plan import items_of_bots
from raceway_cli.players.builtin import BUILTINS, make_builtin
from raceway_cli.results.marking import Criterion
from raceway_cli.system.outputs import PRACTICE, PRACTICE_BEGINS

STARTER = "mybot"

_PRACTICE_DEALS = 100


class Kit(Struct, frozen=True):
    """`files` has all but the starter and the page. `criteria` are those that a student can try."""

    files: dict[str, bytes]
    public: list[Contested]
    yardsticks: list[str]
    criteria: list[Criterion]
    has_secrets: bool


def make_kit(course: CourseFile, home: Home) -> Kit:
    contested = course.contested()
    public = [part for part in contested if not part.secret]
    if not public:
        raise BadInput(f"all that {course.path} plays is secret, so there is nothing to hand out")
    scheme = course.scheme if course.scheme and not contested[0].secret else None
    wanted = [
        bot for each in (course.scheme.criteria if course.scheme else ()) for bot in each.yardsticks
    ]
    wanted += [node.value for node in items_of_bots(course.node) if isinstance(node.value, str)]
    yardsticks = [bot for bot in dict.fromkeys(wanted) if _anyone_can_play(bot, public, home)]
    criteria = [
        c for c in (scheme.criteria if scheme else ()) if set(c.yardsticks) <= {*yardsticks}
    ]
    yardsticks = yardsticks or [usual_opponent(public[0].setup)]

    parts = each_once(public)
    names = distinct(name_from(part.name.casefold()) for part in parts)
    files = {name: data for pair in zip(names, parts, strict=True) for name, data in _rules(*pair)}
    races = [
        {"rules": f"rules/{n}.yaml", "players": p.players}
        for n, p in zip(names, parts, strict=True)
    ]
    seats = max(part.players for part in parts)
    practice: dict[str, Any] = {
        "name": f"{course.file.name}: practice" if course.file.name else "Practice",
        "bots": [f"./{STARTER}", *yardsticks, *yardsticks[:1] * (seats - 1 - len(yardsticks))],
        "deals": _PRACTICE_DEALS,
        "adjust_luck": all(Evaluators(p.setup, p.players, home.cache).estimate() for p in parts),
        "limits": structs.asdict(public[0].limits),
    }
    if steady := [bot for bot in yardsticks if bot != "random"]:
        practice["anchor"] = steady[0]
    if len(parts) == 1:
        practice |= races[0]
    else:
        practice["races"] = [{"name": n} | race for n, race in zip(names, races, strict=True)]
    if defaults := course.file.defaults:
        practice["defaults"] = {k: v for k, v in msgspec.to_builtins(defaults).items() if v}
    if course.file.sandbox is False:
        practice["sandbox"] = False
    if course.requirements:
        practice["requirements"] = "requirements.txt"
        files |= _requirements(course.requirements)
    if scheme and criteria:
        practice["marking"] = races[0] | {
            "deals": scheme.deals,
            "criteria": [_as_written(criterion) for criterion in criteria],
        }
    files[PRACTICE] = PRACTICE_BEGINS.encode() + _as_yaml(practice)
    return Kit(files, public, yardsticks, criteria, len(public) < len(contested))


def _anyone_can_play(bot: str, parts: list[Contested], home: Home) -> bool:
    """Whether it is a built-in that needs nothing of the teacher's. Any other may be a solution."""
    if bot not in BUILTINS:
        return False
    try:
        for part in parts:
            make_builtin(bot, Evaluators(part.setup, part.players, home.cache))
    except BadInput:
        return False
    return True


def _rules(name: str, part: Contested) -> Iterator[tuple[str, bytes]]:
    files = part.setup.as_files()
    rules = files["rules"]
    if files["board"]:
        rules |= {"board": f"boards/{name}.yaml"}
        yield f"rules/boards/{name}.yaml", _as_yaml(files["board"])
    yield f"rules/{name}.yaml", _as_yaml(rules)


def _requirements(path: Path) -> dict[str, bytes]:
    wanted = read_requirements(path)
    wheels = {f"wheels/{name}": data for name, data in wanted.wheels.items()}
    return wheels | {
        "requirements.txt": "".join(f"{x}\n" for x in (*wanted.names, *wheels)).encode()
    }


def _as_written(criterion: Criterion) -> dict[str, Any]:
    yardsticks = list(criterion.yardsticks)
    value = {"plays": True, "beats": "".join(yardsticks), "between": yardsticks}[criterion.kind]
    return {criterion.kind: value, "points": criterion.points}


def _as_yaml(content: dict[str, Any]) -> bytes:
    return yaml.safe_dump(
        content, sort_keys=False, default_flow_style=None, allow_unicode=True
    ).encode()
