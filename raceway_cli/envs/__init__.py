"""Environments for reinforcement learning. They need the extra `rl`; `choose_with` does not."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import DEFAULT_RULES
from raceway_cli.engine.setup import Setup
from raceway_cli.envs.encoding import choose_with
from raceway_cli.errors import BadInput, MachineError
from raceway_cli.players.wire import Limits

if TYPE_CHECKING:
    from raceway_cli.envs.aec import AecEnv
    from raceway_cli.envs.solo import GymEnv

__all__ = ["choose_with", "env", "gym_env"]


def env(
    rules: str | Path | Setup = DEFAULT_RULES,
    players: int | None = None,
    *,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "AecEnv":
    """A PettingZoo environment in which the agents `seat_0`, `seat_1` and so on take turns."""
    with _needing_the_extra():
        from raceway_cli.envs.aec import AecEnv

    setup = _setup(rules, board, overrides)
    return AecEnv(setup, setup.usual_players if players is None else players, render_mode)


def gym_env(
    rules: str | Path | Setup = DEFAULT_RULES,
    opponents: Sequence[str] | None = None,
    *,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    seat: int | None = None,
    render_mode: str | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    home: str | Path | None = None,
) -> "GymEnv":
    """A Gymnasium environment for one agent among named bots, in a `seat` or a random one."""
    with _needing_the_extra():
        from raceway_cli.envs.solo import GymEnv, Opponents

    setup = _setup(rules, board, overrides)
    return GymEnv(setup, Opponents(setup, opponents, limits, sandbox, home), seat, render_mode)


def _setup(
    rules: str | Path | Setup, board: str | Path | None, overrides: Mapping[str, Any] | None
) -> Setup:
    if not isinstance(rules, Setup):
        return load_rules(rules, board, overrides)
    if board or overrides:
        raise BadInput("a Setup cannot be changed; give `board` and `overrides` to load_rules")
    return rules


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise MachineError(
            f"this environment needs {error.name}; in a clone of raceway, run: pip install '.[rl]'"
        ) from None
