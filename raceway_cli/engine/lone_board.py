"""Rules for a board that is named without any."""

from contextlib import suppress

from raceway_cli.config.nodes import Node, Origin
from raceway_cli.config.parse import read_yaml
from raceway_cli.engine.loading import board_game, find, load
from raceway_cli.engine.registry import DEFAULT_RULES
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput


def usual_rules(board: Node | None) -> Node:
    """The basic rules of the board's game, or the default rules if no board is named either."""
    game = DEFAULT_RULES if board is None else board_game(read_yaml(find("boards", board)))
    return Node(game, Origin("--rules"))


def load_board(board: Node) -> Setup:
    """A board to check or draw. One with its own colors or squares needs the rules beside it."""
    if read_yaml(find("boards", board)).get("board"):  # rules, which name a board
        return load(board)
    try:
        return load(usual_rules(board), board)
    except BadInput:
        if rules := rules_beside(board):
            return load(rules, board)
        raise


def rules_beside(board: Node) -> Node | None:
    """A rules file in the board's folder that names it."""
    path = find("boards", board)
    for other in sorted(path.parent.glob("*.y*ml"))[:50]:
        with suppress(BadInput):
            file = read_yaml(other)
            named = file.get("board") if file.get("game") or file.get("extends") else None
            if named and find("boards", named).resolve() == path.resolve():
                return Node(str(other), Origin("--rules"))
    return None
