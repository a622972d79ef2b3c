"""The page of a students' kit: how to check a bot, how it is marked, and how to hand it in."""

from collections.abc import Iterator

from raceway_cli.bots.archive import MAX_BYTES, MAX_FILES
from raceway_cli.bots.bot import split
from raceway_cli.engine.overrides import rules_in_words
from raceway_cli.planning.course import Contested, CourseFile
from raceway_cli.planning.deadline import in_words, read_time
from raceway_cli.planning.handout import STARTER, Kit
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.results.marking import Criterion
from raceway_cli.system.outputs import PRACTICE
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted, listed
from raceway_cli.views.tables import markdown, table_text


def handout_page(course: CourseFile, kit: Kit) -> str:
    """The kit's README, in Markdown."""
    parts = [*_start(course, kit), *_games(kit), *_marks(course, kit), *_handing_in(course)]
    return "\n\n".join(parts) + "\n"


def _start(course: CourseFile, kit: Kit) -> Iterator[str]:
    yield f"# {markdown(course.file.name) or 'Your racing bot'}"
    yield (
        f"The folder `{STARTER}` holds a bot that already plays. Make it play better. You need "
        "`raceway`, installed as your teacher says: the package of that name on PyPI is another "
        "program. Run these commands in this folder:"
    )
    commands = {
        f"raceway bot check {STARTER}": "does it work as the course will run it?",
        f"raceway tournament {PRACTICE}": f"play against {listed(kit.yardsticks)}",
    }
    if kit.criteria:
        commands[f"raceway grade {PRACTICE} --out practice.db"] = "the points it would get"
    width = max(map(len, commands))
    yield "\n".join(["```sh", *(f"{c:{width}}  # {what}" for c, what in commands.items()), "```"])


def _games(kit: Kit) -> Iterator[str]:
    yield "## What is played"
    headings = ["For", "Rules", "Seats", "To start", "A move", "Spare time a game", "Memory"]
    yield table_text(headings, list(map(_row, kit.public)), style="pipe")
    secrets = " Your bot will also play rules or a board that are not given out." * kit.has_secrets
    yield (
        "The rules and boards are in `rules`, and your bot is sent them when it starts. If it "
        f"takes too long, crashes or makes an illegal move, it forfeits that game.{secrets}"
    )


def _row(part: Contested) -> list[str]:
    limits = part.limits
    times = (limits.start_ms, limits.move_ms, limits.move_ms and limits.bank_ms)
    amounts = [(time, "ms") for time in times] + [(limits.memory_mb, "MB")]
    cells = ["no limit" if amount is None else f"{amount:,} {unit}" for amount, unit in amounts]
    return [part.name, rules_in_words(part.setup), str(part.players), *cells]


def _marks(course: CourseFile, kit: Kit) -> Iterator[str]:
    if scheme := course.scheme:
        yield "## The marks"
        rows = [[f"{criterion.points:g}", _in_words(criterion)] for criterion in scheme.criteria]
        yield table_text(["Points", "For"], rows, right=[0], style="pipe")
        yield (
            f"Your bot plays {counted(scheme.deals, 'set')} of dice against each of those bots, in "
            "every seat. Everyone gets the same dice, and their luck is taken out, so your mark "
            "depends on your bot alone. Your practice has other dice."
        )


def _in_words(criterion: Criterion) -> str:
    names = [bot if bot in BUILTINS else "a bot of your teacher's" for bot in criterion.yardsticks]
    if criterion.kind == "plays":
        return "The share of its games that it plays without a forfeit"
    if criterion.kind == "beats":
        return f"Being clearly stronger than {names[0]}"
    return f"Its strength: none if it is level with {names[0]}, and all if level with {names[1]}"


def _handing_in(course: CourseFile) -> Iterator[str]:
    file = course.file
    yield "## Handing in"
    text = (
        f"Hand in the files in `{STARTER}`, or a zip of that folder, with up to {MAX_FILES:,} "
        f"files and {MAX_BYTES >> 20} MiB. Its `bot.yaml` says how the bot is run."
    )
    if file.defaults:
        text += f" Without one, the command is `{join_command(split(file.defaults.run, 'run'))}`."
    yield f"{text} To check a zip first, run `raceway bot check {STARTER}.zip`."
    if file.sandbox is not False:
        yield "Your bot will have no network, and will be able to write only in `/tmp`."
    if file.requirements:
        yield "A Python bot may import `raceway_cli`, `numpy`, and what `requirements.txt` lists."
    if file.deadline:
        yield (
            f"The deadline is {in_words(read_time(file.deadline))}. Keep to it with your last "
            "upload too: a late one may take the place of one that was in time."
        )
