"""Environments for reinforcement learning, and what a bot needs to play by what it has learnt.

The environments need the extra `rl`; `choose_with` and `move_features` do not.
"""

import operator
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import DEFAULT_RULES
from raceway_cli.engine.setup import Setup
from raceway_cli.envs.policies import choose_with, move_features
from raceway_cli.errors import BadInput, MachineError
from raceway_cli.players.wire import Limits

if TYPE_CHECKING:
    from raceway_cli.envs.aec import AecEnv
    from raceway_cli.envs.solo import GymEnv
    from raceway_cli.envs.terms import Opponent
    from raceway_cli.envs.vector import ManyGames

__all__ = ["choose_with", "env", "gym_env", "move_features", "vector_env"]

_IDS = {"Monza": "monza", "MonzaPro": "monza-pro", "RollingRaceway": "rolling-raceway"}


def env(
    rules: str | Path | Setup = DEFAULT_RULES,
    players: int | None = None,
    *,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "AecEnv":
    """A PettingZoo environment in which the agents `seat_0`, `seat_1` and so on take turns.

    There are two agents, unless you give `players`. An agent's mask is
    `observation["action_mask"]`. `board`, `overrides` and `render_mode` are as for `gym_env`.
    """
    with _needing_the_extra():
        from raceway_cli.envs.aec import AecEnv

    setup = _setup(rules, board, overrides)
    players = setup.usual_players if players is None else operator.index(players)
    return AecEnv(setup, players, render_mode)


def gym_env(
    rules: str | Path | Setup = DEFAULT_RULES,
    opponents: "Sequence[Opponent] | None" = None,
    *,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    seat: int | None = None,
    actions: Literal["fixed", "moves"] = "fixed",
    reward: Literal["win", "advantage"] = "win",
    weights: str | Path | None = None,
    render_mode: str | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    home: str | Path | None = None,
) -> "GymEnv":
    """A Gymnasium environment for one agent among bots.

    - `rules`, `board`, `overrides`: as for `load_rules`. `rules` may also be a `Setup`, without
      the other two.
    - `opponents`: who sits in the other seats, in the order of play after the agent. By default
      it is `greedy`. One that faults forfeits the game, with a warning. `pickle` cannot take a
      lambda as an opponent.
    - `seat`: the agent's. By default each game draws one, and gives it in `info["seat"]`.
    - `actions`: with "moves", the action space is as large as a list of legal moves can be, which
      is 5,000 in Rolling Raceway. A game that is over has one row of `moves`, its last position.
    - `reward`, `weights`: `weights` names trained weights by which to judge the "advantage".
    - `render_mode`: "ansi" makes `render()` return the board as text, and "human" prints it at
      each step.
    - `limits`, `sandbox`, `home`: as for `raceway_cli.play`.

    The mask is `info["action_mask"]`, or `unwrapped.action_masks()`. An action that it forbids
    forfeits the game, and `info` then has `illegal_action`. Where no action is due, as at the end,
    the mask allows only action 0. A game that ends before the agent is asked anything is dealt
    again.
    """
    with _needing_the_extra():
        from raceway_cli.envs.solo import GymEnv
        from raceway_cli.envs.terms import Terms

    setup = _setup(rules, board, overrides)
    terms = Terms(setup, opponents, seat, actions, reward, weights, limits, sandbox, home)
    return GymEnv(terms, render_mode)


def vector_env(
    rules: str | Path | Setup = DEFAULT_RULES,
    num_envs: int = 256,
    opponents: "Sequence[Opponent] | None" = None,
    *,
    board: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    seat: int | None = None,
    actions: Literal["fixed", "moves"] = "fixed",
    reward: Literal["win", "advantage"] = "win",
    weights: str | Path | None = None,
    render_mode: str | None = None,
    limits: Limits | None = None,
    sandbox: bool = False,
    home: str | Path | None = None,
    copy: bool = True,
) -> "ManyGames":
    """A Gymnasium `VectorEnv` that plays `num_envs` games of `gym_env` at once.

    It resets and steps as Gymnasium's `SyncVectorEnv` would. So game N has the seed `seed + N`,
    and the step after a game's end ignores the action and begins the next game. With
    `actions="moves"`, the observation's `moves` is a tuple with an array for each game.

    Without `copy`, each step writes its observations and masks into the same arrays.
    """
    with _needing_the_extra():
        from raceway_cli.envs.terms import Terms
        from raceway_cli.envs.vector import ManyGames

    setup = _setup(rules, board, overrides)
    terms = Terms(setup, opponents, seat, actions, reward, weights, limits, sandbox, home)
    return ManyGames(terms, num_envs, render_mode, copy)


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


def _register() -> None:
    """Give the built-in rules ids for `gymnasium.make` and `make_vec`."""
    import gymnasium

    for name, rules in _IDS.items():
        gymnasium.register(
            f"raceway/{name}-v0",
            entry_point=f"{__name__}:gym_env",
            vector_entry_point=f"{__name__}:vector_env",
            kwargs={"rules": rules},
        )


with suppress(ModuleNotFoundError):
    _register()
