"""An environment's game as text."""

from raceway_cli.engine.decision import to_json
from raceway_cli.engine.position import Position
from raceway_cli.errors import BadInput
from raceway_cli.views.terminal.board import draw_board

RENDER_MODES = ["ansi", "human"]


def check_render_mode(mode: str | None) -> str | None:
    """The mode, if it is one of ours."""
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f"render_mode is ansi, human or None, not {mode!r}")
    return mode


def render(position: Position, mode: str | None) -> str | None:
    """The board as text: returned for `ansi`, and printed for `human`."""
    if mode is None:
        return None
    setup, state = position.setup, position.state
    text = draw_board(setup, width=80, color=False, state=state) if setup.view() else to_json(state)
    if mode == "ansi":
        return text
    print(text)
    return None
