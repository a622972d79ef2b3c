import shutil
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.next_steps import rules_flags
from raceway_cli.cli.output import suggest_next, wants_color
from raceway_cli.cli.parsing import Subcommands, option
from raceway_cli.cli.saving import Target
from raceway_cli.config.nodes import Node, Origin
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import find, rules_beside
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

    The picture gives the rules: those of --rules, or else the built-in rules or the file beside
    the board that names it. If there are none, it gives only the board.

    \b
    Examples:
      raceway board show oval
      raceway board show my-track.yaml --svg my-track.svg
    """
    given = Node(name, Origin("board show"))
    board: str | None = name
    if rules is None and read_yaml(find("boards", given)).get("board"):  # rules, which name one
        rules, board = name, None
    found = None if rules else _rules_naming(given)
    setup = options.RulesOptions(rules or found, board, changes).setup()
    with_rules = bool(rules or found or changes)
    if svg:
        Target(svg, PICTURE).write(board_svg(setup, with_rules).encode())
        if not with_rules:
            note(f"Wrote {svg}, without rules. To print them too, name them with --rules.")
        else:
            note(f"Wrote {svg}, with the rules of {found}." if found else f"Wrote {svg}")
        return
    width = shutil.get_terminal_size().columns
    print(draw_board(setup, width=width, color=wants_color(sys.stdout), with_rules=with_rules))
    words = rules_flags(options.RulesOptions(rules or found, None if found else board, changes))
    suggest_next("see how fair and how long its games are", "sweep", *words)


def _rules_naming(board: Node) -> str | None:
    """The built-in rules, or else a rules file in the board's folder, that are for this board."""
    path = find("boards", board)
    for name, file in builtin("rules").items():
        if (named := read_yaml(file).get("board")) and find("boards", named) == path:
            return name
    beside = rules_beside(board)
    return str(beside.value) if beside else None


board = Subcommands("raceway board show oval", {"show": show})
