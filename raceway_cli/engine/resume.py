"""Checks that games share when they take a position from a `turn` message."""

from typing import Any

from raceway_cli.config.nodes import Key, Problem


def require(holds: object, cause: str, *path: Key) -> None:
    """Raise Problem unless something holds of the value at `path` in the state."""
    if not holds:
        raise Problem(cause, *path)


def require_within(value: int, least: int, most: int, *path: Key) -> None:
    """Raise Problem unless the number at `path` in the state is in its range."""
    if not least <= value <= most:
        raise Problem(f"must be from {least:,} to {most:,}, not {value:,}", *path)


def check_race(state: Any, max_rounds: int) -> None:
    """Check what the states of all races have: a round, a mover, and cars that may be out."""
    require_within(state.round, 1, max_rounds, "round")
    require_within(state.turn, 0, len(state.cars) - 1, "turn")
    require(not state.cars[state.turn].out, "that car has forfeited", "turn")
    racing = sum(not car.out for car in state.cars)
    require(racing > 1 or len(state.cars) == 1, "forfeits have ended this game", "cars")
