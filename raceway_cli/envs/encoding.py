"""Positions as observations and masks, and actions as moves."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from raceway_cli.engine.features import saturated
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput

MAX_ACTIONS = 200_000

Observation = NDArray[np.float32]
Mask = NDArray[np.int8]


class Encoding:
    """The observations and actions of one set-up and seat count. Raises BadInput if it has none."""

    def __init__(self, setup: Setup, players: int) -> None:
        setup.check_players(players)
        features, actions = setup.features(players), setup.actions(players)
        if features is None or actions is None:
            lacking = "features" if features is None else "numbered actions"
            raise BadInput(f"{setup.game} has no {lacking}, which an environment needs")
        if actions.size > MAX_ACTIONS:
            raise BadInput(
                f"{setup.title} would have {actions.size:,} actions, over an environment's limit "
                f"of {MAX_ACTIONS:,}"
            )
        self.features, self.actions = features, actions
        self.observation_size = features.size + actions.parts


class Choice:
    """What is being decided at a position, one action after another until they make a move."""

    def __init__(self, encoding: Encoding, position: Position) -> None:
        self._encoding, self._position = encoding, position
        self._taken: Counter[int] = Counter()
        moves = encoding.actions.of_moves(position) if position.choices else []
        self._lacking = dict(enumerate(moves))  # for each move still possible, its actions to come

    def observation(self, seat: int) -> Observation:
        """The position from a seat's side, and then how often each part of a move was taken."""
        actions = self._encoding.actions
        parts = range(actions.size - actions.parts, actions.size)
        taken = np.array([saturated(self._taken[part], 2) for part in parts], np.float32)
        return np.concatenate([self._encoding.features.array(self._position, seat), taken])

    def mask(self, seat: int) -> Mask:
        """1 for each action that the seat may take now."""
        mask = np.zeros(self._encoding.actions.size, np.int8)
        if seat == self._position.seat:
            mask[[action for actions in self._lacking.values() for action in actions]] = 1
        return mask

    def allows(self, action: int) -> bool:
        """Whether the action is legal."""
        return any(action in actions for actions in self._lacking.values())

    def take(self, action: int) -> int | None:
        """Take a legal action. Returns the index of the move, once no other is possible."""
        self._taken[action] += 1
        self._lacking = {
            index: _without(actions, action)
            for index, actions in self._lacking.items()
            if action in actions
        }
        return next(iter(self._lacking)) if len(self._lacking) == 1 else None


def _without(actions: tuple[int, ...], action: int) -> tuple[int, ...]:
    at = actions.index(action)
    return actions[:at] + actions[at + 1 :]


def choose_with(policy: Callable[[Observation, Mask], SupportsIndex]) -> Callable[[Position], int]:
    """Turn a policy, from an observation and a mask to an action, into a function for `serve`."""
    encoding_of = lru_cache(4)(Encoding)

    def choose(position: Position) -> int:
        choice = Choice(encoding_of(position.setup, position.players), position)
        seat = position.seat
        while True:
            action = int(policy(choice.observation(seat), choice.mask(seat)))
            if not choice.allows(action):
                raise ValueError(f"the policy took action {action}, which its mask forbids")
            if (index := choice.take(action)) is not None:
                return index

    return choose
