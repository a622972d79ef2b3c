"""What all the environments share: one seeded game that is stepped by actions, and its dice."""

import operator
from collections.abc import Callable
from typing import Any, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from raceway_cli.engine.position import Position
from raceway_cli.envs.encoding import ILLEGAL, UNFINISHED, Choice, Encoding
from raceway_cli.errors import BadInput

_MOST_DEALS: Final = 1000
_DRAWN_AHEAD: Final = 640  # bytes, since a call of numpy's takes as long as several steps


@mypyc_attr(serializable=True)
class Episode:
    """A game, and the choice that is being made in it."""

    def __init__(self, encoding: Encoding, position: Position, seed: str) -> None:
        self.position, self.seed = position, seed
        self.move = UNFINISHED  # what the last action came to
        self._encoding = encoding
        self._choice: Choice | None = None
        position.roll_on(seed)

    @property
    def choice(self) -> Choice:
        if self._choice is None:
            self._choice = Choice(self._encoding, self.position)
        return self._choice

    def step(self, action: SupportsIndex) -> bool:
        """Take an action and say whether it was legal. As for a bot, one that is not forfeits."""
        if self.position.outcome is not None:
            raise ValueError("the game is over; `reset` begins the next")
        self.move = self.choice.take(operator.index(action))
        if self.move != UNFINISHED:
            self.play(self.move)
        return self.move != ILLEGAL

    def play(self, move: int) -> None:
        """Make a legal move, or forfeit for ILLEGAL, and roll the dice up to the next decision."""
        if move == ILLEGAL:
            self.position.apply_forfeit()
        else:
            self.position.apply_move(move)
        self.position.roll_on(self.seed)
        self._choice = None


@mypyc_attr(serializable=True)
class Dealer:
    """Draws each game's dice and seat from a generator of numpy's."""

    def __init__(self, rng: Any) -> None:
        self.rng = rng
        self._ahead = b""

    def first_with_a_decision(self, deal: Callable[[str], Episode]) -> Episode:
        """A new episode. A game that ends before the agent is asked anything is dealt again."""
        for _ in range(_MOST_DEALS):
            episode = deal(self._draw(16).hex())
            if episode.position.outcome is None:
                return episode
        raise BadInput(f"{episode.position.setup.title} has no decisions to learn")

    def seat(self, seats: int) -> int:
        """One of so many seats."""
        return int.from_bytes(self._draw(4), "little") * seats >> 32 if seats > 1 else 0

    def _draw(self, count: int) -> bytes:
        if len(self._ahead) < count:
            self._ahead += self.rng.bytes(_DRAWN_AHEAD)
        drawn, self._ahead = self._ahead[:count], self._ahead[count:]
        return drawn
