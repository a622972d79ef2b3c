"""What a bot needs to play by a model that was trained on the environments' numbers."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import SupportsIndex

from raceway_cli.engine.features import Features
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.envs.encoding import ILLEGAL, UNFINISHED, Choice, Mask, Observation, encoding_of

MaskedPolicy = Callable[[Observation, Mask], SupportsIndex]


def choose_with(policy: MaskedPolicy) -> Callable[[Position], int]:
    """Turn a policy, from an observation and a mask to an action, into a function for `serve`."""
    return partial(_choose, policy)  # which, unlike a closure, can be pickled


def _choose(policy: MaskedPolicy, position: Position) -> int:
    choice = Choice(encoding_of(position.setup, position.players, False), position)
    seat, move = position.seat, UNFINISHED
    while move == UNFINISHED:
        action = int(policy(choice.observation(seat), choice.mask(seat)))
        if (move := choice.take(action)) == ILLEGAL:
            raise ValueError(f"the policy took action {action}, which its mask forbids")
    return move


def move_features(position: Position) -> Observation:
    """A row for each legal move: the features of the position after it, from the mover's side."""
    if not isinstance(position, Position):
        raise TypeError("`move_features` takes a position; `setup.position(turn)` makes one")
    return _features_of(position.setup, position.players).after_moves(position)


@lru_cache(4)
def _features_of(setup: Setup, players: int) -> Features:
    return setup.needed_features(players, "`move_features`")
