"""What both environments share: one seeded game, stepped by actions, and its text."""

import operator
from collections.abc import Callable
from typing import SupportsIndex

import numpy as np

from raceway_cli.engine.decision import to_json
from raceway_cli.engine.position import Position
from raceway_cli.envs.encoding import Choice, Encoding
from raceway_cli.errors import BadInput
from raceway_cli.views.terminal.board import draw_board

RENDER_MODES = ["ansi", "human"]
_MOST_DEALS = 1000


class Episode:
    """A game, and the choice that is being made in it."""

    def __init__(self, encoding: Encoding, position: Position, seed: str) -> None:
        self.position, self.seed = position, seed
        self._encoding = encoding
        self.go_on()

    def go_on(self) -> None:
        """Roll the dice up to the next decision."""
        self.position.roll_on(self.seed)
        self.choice = Choice(self._encoding, self.position)

    def step(self, action: SupportsIndex) -> bool:
        """Take an action and say whether it was legal. As for a bot, one that is not forfeits."""
        number = operator.index(action)
        is_legal = self.choice.allows(number)
        if not is_legal:
            self.position.forfeit()
        elif (index := self.choice.take(number)) is not None:
            self.position.play(index)
        else:
            return True
        self.go_on()
        return is_legal

    def render(self, mode: str | None) -> str | None:
        """The board as text: returned for `ansi`, and printed for `human`."""
        if mode is None:
            return None
        setup, state = self.position.setup, self.position.state
        text = (
            draw_board(setup, width=80, color=False, state=state)
            if setup.view()
            else to_json(state)
        )
        if mode == "ansi":
            return text
        print(text)
        return None


def first_with_a_decision(deal: Callable[[str], Episode], rng: np.random.Generator) -> Episode:
    """A new episode. A game that ends before the agent is asked anything is dealt again."""
    for _ in range(_MOST_DEALS):
        episode = deal(rng.bytes(16).hex())
        if episode.position.outcome is None:
            return episode
    raise BadInput(f"{episode.position.setup.title} has no decisions to learn")


def check_render_mode(mode: str | None) -> str | None:
    """The mode, if it is one of ours."""
    if mode is not None and mode not in RENDER_MODES:
        raise BadInput(f"render_mode is ansi, human or None, not {mode!r}")
    return mode
