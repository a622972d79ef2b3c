"""One check for every game: that its positions behave as search, bots and records expect."""

import pickle
from itertools import islice
from math import isclose
from operator import methodcaller
from random import Random
from typing import Any

import msgspec

from raceway_cli.engine.decision import to_json
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup

_MOST_OUTCOMES = 10_000
_MOST_STEPS = 1_000_000


def check_game(setup: Setup, games: int = 10, seed: object = 0) -> None:
    """Play random games at every seat count. Raises AssertionError for the first thing amiss.

    It checks that games end, that copies stay apart, that probabilities sum to 1, that no two
    rolls share their dice, and that each decision resumes from its JSON. Some games have a forfeit.
    """
    rng, seats = Random(str(seed)), setup.rules.players
    for players in range(seats.min, seats.max + 1):
        for game in range(games):
            _check_one_game(setup.start(players), rng, forfeits=game % 3 == 2)


def _check_one_game(position: Position, rng: Random, forfeits: bool) -> None:
    keys: set[tuple[int, ...]] = set()
    for _ in range(_MOST_STEPS):
        before, twin = _shown(position), position.copy()
        _expect(_shown(twin) == before, "a copy differs from its original", position)
        ours, theirs = _changeable_parts(position), _changeable_parts(twin)
        is_apart = ours.keys().isdisjoint(theirs)
        _expect(is_apart, "a copy shares a part that can change with its original", position)
        _expect(_shown(pickle.loads(pickle.dumps(position))) == before, "pickle alters", position)
        if position.outcome:
            return
        if not position.decision:
            _check_dice(position, keys)
            outcome = position.outcome_of(rng.randrange(position.rolls()))
            step = methodcaller("roll", outcome)
        elif forfeits and rng.random() < 0.1:
            step = methodcaller("forfeit")
        else:
            twin = _resumed(position)
            step = methodcaller("play", rng.randrange(position.choices))
        copy = position.copy()
        step(copy)
        _expect(_shown(position) == before, "stepping a copy moves its original", position)
        step(position)
        step(twin)
        same = _shown(position) == _shown(copy) == _shown(twin)
        _expect(same, "the state does not hold all that decides the next step", position)
    _expect(False, f"a game is not over after {_MOST_STEPS:,} steps", position)


def _resumed(position: Position) -> Position:
    _expect(not position.is_out(position.seat), "a seat that has forfeited is asked", position)
    move_type = position.setup.move_types.get(position.kind, ())
    typed = all(isinstance(move, move_type) for move in position.legal)
    _expect(typed, "a legal move is not of its decision's type in `move_types`", position)
    resumed: Position = position.setup.position(msgspec.json.decode(to_json(position.decision)))
    _expect(_shown(resumed) == _shown(position), "it resumes from JSON as another", position)
    return resumed


def _check_dice(position: Position, keys: set[tuple[int, ...]]) -> None:
    chances = list(islice(position.chances(), _MOST_OUTCOMES))
    _expect(len(dict(chances)) == len(chances), "an outcome is listed twice", position)
    _expect(all(chance > 0 for _, chance in chances), "an outcome has no chance", position)
    if len(chances) < _MOST_OUTCOMES:
        total = sum(chance for _, chance in chances)
        _expect(isclose(total, 1), f"the probabilities sum to {total}", position)
    if position.round and position.rolls() > 1:
        # Two keys give the same numbers under so many seeds only if they are the same key.
        key = tuple(position.keyed_roll(str(seed)) for seed in range(48))
        _expect(key not in keys, "two rolls of a seat in one round have one purpose", position)
        keys.add(key)


def _changeable_parts(position: Position) -> dict[int, object]:
    """The lists, mappings and Structs that can be changed in its state and legal moves, by id."""
    parts: dict[int, object] = {}
    waiting: list[Any] = [position.state, position.legal]
    while waiting:
        part = waiting.pop()
        if isinstance(part, msgspec.Struct):
            waiting += msgspec.structs.astuple(part)
            if not part.__struct_config__.frozen:
                parts[id(part)] = part
        elif isinstance(part, list | tuple | dict):
            waiting += part.values() if isinstance(part, dict) else part
            if not isinstance(part, tuple):
                parts[id(part)] = part
    return parts


def _shown(position: Position) -> tuple[object, ...]:
    return to_json(position.state), to_json(position.decision), position.outcome


def _expect(holds: bool, complaint: str, position: Position) -> None:
    if not holds:
        raise AssertionError(f"{complaint}: {position!r}, with the state {to_json(position.state)}")
