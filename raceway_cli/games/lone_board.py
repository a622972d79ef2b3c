"""Rules for a board that is named without any."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.files.nodes import Node, Origin
from raceway_cli.files.parse import read_yaml
from raceway_cli.games.loading import board_game, find, load
from raceway_cli.games.setup import Setup


def usual_rules(board: Node | None) -> Node:
    """The basic rules of the board's game, or of Monza if no board is named either."""
    game = "monza" if board is None else board_game(read_yaml(find("boards", board)))
    return Node(game, Origin("--rules"))


def load_board(board: Node) -> Setup:
    """A board to check or draw. One with its own colors or squares needs the rules beside it."""
    try:
        return load(usual_rules(board), board)
    except BadInput:
        for rules in _rules_that_name(find("boards", board)):
            return load(rules, board)
        raise


def _rules_that_name(board: Path) -> Iterator[Node]:
    for path in islice(sorted(board.parent.glob("*.y*ml")), 50):
        with suppress(BadInput):
            file = read_yaml(path)
            named = file.get("board") if file.get("game") or file.get("extends") else None
            if named and find("boards", named).resolve() == board.resolve():
                yield Node(str(path), Origin("--rules"))
