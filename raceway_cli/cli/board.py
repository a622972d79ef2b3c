import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.output import wants_color
from raceway_cli.cli.parsing import Subcommands, option
from raceway_cli.cli.saving import Target
from raceway_cli.config.nodes import Node, Origin
from raceway_cli.engine.loading import load_board
from raceway_cli.engine.registry import builtin
from raceway_cli.reporter import note
from raceway_cli.system.outputs import PICTURE
from raceway_cli.views.drawing.sheet import board_svg
from raceway_cli.views.terminal.board import draw_board


def show(
    name: Annotated[
        str,
        Argument(
            metavar="NAME_OR_FILE",
            help="oval, grand-prix, speedway, or a board file.",
            autocompletion=lambda: list(builtin("boards")),
        ),
    ],
    svg: Annotated[Path | None, option("--svg OUT", "Write a picture.")] = None,
    rules: options.RuleSet = None,
    changes: options.Changes = None,
) -> None:
    """Draw a board, in the terminal or as a picture to print.

    \b
    Examples:
      raceway board show oval
      raceway board show my-track.yaml --svg my-track.svg
    """
    if rules or changes:
        setup = options.RulesOptions(rules, name, changes).setup()
    else:
        setup = load_board(Node(name, Origin("board show")))
    if svg:
        Target(svg, PICTURE).write(board_svg(setup).encode())
        note(f"Wrote {svg}")
    else:
        width = shutil.get_terminal_size().columns
        print(draw_board(setup, width=width, color=wants_color(sys.stdout)))


board = Subcommands("raceway board show oval", {"show": show})
