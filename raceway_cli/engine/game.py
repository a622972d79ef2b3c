"""A game under way: a position, and the seed whose keyed dice answer its every roll."""

from typing import Any, SupportsIndex

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.outcome import Outcome
from raceway_cli.engine.position import Position


class Game:
    """One game. Answer `decision` with `play` or `forfeit` until it is None; read `outcome`."""

    def __init__(self, position: Position, seed: object) -> None:
        """Play on from a position, which is then the game's own, with the dice of a seed."""
        self.seed = str(seed)
        self._position = position
        position.roll_on(self.seed)
        self.decision: Decision | None = position.new_decision()

    @property
    def state(self) -> Any:
        """The position as bots see it. It moves on with the game."""
        return self._position.state

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        return self._position.outcome

    @property
    def position(self) -> Position:
        """A copy of the position. It holds no seed, so it gives away no dice."""
        return self._position.copy()

    @property
    def starter(self) -> int:
        """The seat that has the first turn of each round."""
        return self._position.first

    def play(self, index: SupportsIndex) -> None:
        """Make the legal move at `index`, and play on to the next decision."""
        position = self._position
        position.apply_move(position.checked_move(index))
        position.roll_on(self.seed)
        self.decision = position.new_decision()

    def forfeit(self) -> None:
        """The player who is being asked gives up."""
        self._position.forfeit()
        self._position.roll_on(self.seed)
        self.decision = self._position.new_decision()

    def __reduce__(self) -> tuple[Any, ...]:
        # It serves `copy` and `deepcopy` as well as `pickle`.
        return Game, (self.position, self.seed)
