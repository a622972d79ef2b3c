import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Argument

from raceway_cli.bots.starters import require_empty
from raceway_cli.cli import options
from raceway_cli.cli.parsing import option
from raceway_cli.planning.course import CourseFile, copy_starter
from raceway_cli.planning.handout import STARTER, make_kit
from raceway_cli.reporter import note
from raceway_cli.results.targets import check_target
from raceway_cli.system.files import folder_if_used, write_whole, writing
from raceway_cli.system.outputs import HANDOUT
from raceway_cli.views.handout import handout_page


def handout(
    *,
    file: Annotated[Path, Argument(metavar="FILE", help="A tournament file.")],
    out: Annotated[Path, option("--out DIR", "A new or empty folder.")],
    home: options.HomeOption,
) -> None:
    """Write a kit for the students: a starter, the rules, a practice tournament and a short page.

    It holds no seed, no roster, no secret race and no yardstick of your own. In it, `raceway bot
    check` treats a bot as the course will.

    \b
    Example:
      raceway handout course.yaml --out kit
    """
    require_empty(out)
    check_target(out, HANDOUT)
    course = CourseFile(file)
    kit, starter = make_kit(course, home), course.starter
    files = kit.files | {"README.md": handout_page(course, kit).encode()}
    with (
        writing(out),
        folder_if_used(out),
        TemporaryDirectory(prefix=".raceway-", dir=out) as drafts,
    ):
        copy_starter(starter, Path(drafts, STARTER), [str(home.path)])
        for name, content in files.items():
            write_whole(Path(drafts, name), content)
        for name in os.listdir(drafts):
            Path(drafts, name).rename(out / name)
    note(f"Wrote {out}, with {out / 'README.md'} for the students to begin with.")
    if kit.has_secrets:
        note("What is secret is left out.")
