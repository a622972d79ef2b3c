"""Positions as observations and masks, and actions as moves."""

from functools import lru_cache
from typing import Any, Final, TypeAlias

import numpy as np
from mypy_extensions import mypyc_attr
from numpy.typing import NDArray

from raceway_cli.engine.actions import Actions, IndexActions
from raceway_cli.engine.features import Features, as_numpy, saturated, zeros
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput

MAX_ACTIONS: Final = 200_000
# What an action comes to, if not to the index of a move.
ILLEGAL: Final = -1
UNFINISHED: Final = -2
# Where no action is due, the mask still allows one, since a policy cannot choose among none.
_IDLE: Final = [0]

Observation: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.int8]


class Encoding:
    """The observations and actions of one set-up and seat count. Raises BadInput if it has none.

    With `by_moves`, an action is an index into the legal moves.
    """

    def __init__(self, setup: Setup, players: int, by_moves: bool = False) -> None:
        setup.check_players(players)
        self.setup, self.players, self.by_moves = setup, players, by_moves
        self.features: Features = setup.needed_features(players, "an environment")
        actions = IndexActions(setup.most_moves(players)) if by_moves else setup.actions(players)
        if actions is None:
            raise BadInput(f'{setup.game} has no numbered actions; actions="moves" needs none')
        if actions.size > MAX_ACTIONS:
            raise BadInput(
                f"{setup.title} would have {actions.size:,} actions, over an environment's limit "
                f"of {MAX_ACTIONS:,}"
            )
        self.actions: Actions = actions
        self.observation_size: int = self.features.size + actions.parts

    def __reduce__(self) -> tuple[Any, ...]:
        return encoding_of, (self.setup, self.players, self.by_moves)


@lru_cache(4)
def encoding_of(setup: Setup, players: int, by_moves: bool) -> Encoding:
    """An `Encoding` that others may share."""
    return Encoding(setup, players, by_moves)


@mypyc_attr(serializable=True)
class Choice:
    """What is being decided at a position, one action after another until they make a move."""

    def __init__(self, encoding: Encoding, position: Position) -> None:
        self._encoding, self._position = encoding, position
        self._allowed: list[int] = _IDLE
        # For moves that are made of parts: those taken, and those that each possible move lacks.
        self._taken: list[int] = []
        self._lacking: dict[int, list[int]] | None = None
        if position.choices:
            parts = encoding.actions.parts_of_moves(position)
            if parts is None:
                self._allowed = encoding.actions.of_moves(position)
            else:
                self._expect(dict(enumerate(parts)))

    def allowed(self, seat: int) -> list[int]:
        """The actions of a seat's mask."""
        return self._allowed if seat == self._position.seat else _IDLE

    def take(self, action: int) -> int:
        """Take an action. Returns the index of the move, or ILLEGAL, or UNFINISHED."""
        try:
            index = self._allowed.index(action)
        except ValueError:
            return ILLEGAL
        if self._lacking is None:
            return index
        self._taken.append(action)
        possible = {move: parts for move, parts in self._lacking.items() if action in parts}
        for parts in possible.values():
            parts.remove(action)
        self._expect(possible)
        return next(iter(possible)) if len(possible) == 1 else UNFINISHED

    def _expect(self, lacking: dict[int, list[int]]) -> None:
        self._lacking = lacking
        self._allowed = sorted({action for parts in lacking.values() for action in parts})

    def write(self, seat: int, row: Any, at: int) -> None:
        """Write the position from a seat's side, and then how often each part was taken."""
        encoding = self._encoding
        encoding.features.write(self._position, seat, row, at)
        at += encoding.observation_size - encoding.actions.size  # the parts come last in both
        for part in self._taken:
            row[at + part] = saturated(self._taken.count(part), 2)

    def observation(self, seat: int) -> Observation:
        """What `write` gives, as a new array."""
        row = zeros(self._encoding.observation_size)
        self.write(seat, row, 0)
        return as_numpy(row)

    def mask(self, seat: int) -> Mask:
        """1 for each action that is `allowed`."""
        mask = np.zeros(self._encoding.actions.size, np.int8)
        mask.put(self.allowed(seat), 1)
        return mask

    def moves(self, seat: int) -> Observation:
        """The features after each legal move. With no move due, the position is the only row."""
        features, position = self._encoding.features, self._position
        if position.choices:
            return features.after_moves(position)
        return features.array(position, seat).reshape(1, -1)
