"""The Gymnasium environment: one agent among bots."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from raceway_cli.envs.encoding import Encoding
from raceway_cli.envs.episode import Dealer
from raceway_cli.envs.rendering import RENDER_MODES, check_render_mode, render
from raceway_cli.envs.tables import AgentTable
from raceway_cli.envs.terms import Terms


def spaces_of(encoding: Encoding) -> tuple[Any, Any]:
    """The observation space and the action space of one game."""
    observed = spaces.Box(0, 1, (encoding.observation_size,), np.float32)
    if encoding.by_moves:
        observed = spaces.Dict(observation=observed, moves=spaces.Sequence(observed, stack=True))
    return observed, spaces.Discrete(encoding.actions.size)


class GymEnv(gymnasium.Env):  # type: ignore[misc]
    """One game at a time."""

    def __init__(self, terms: Terms, render_mode: str | None) -> None:
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 2}
        self.render_mode = check_render_mode(render_mode)
        self.observation_space, self.action_space = spaces_of(terms.encoding)
        self._table = AgentTable(terms, None)

    def reset(
        self, *, seed: int | None = None, options: object = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if self._table.dealer.rng is not self.np_random:
            self._table.dealer = Dealer(self.np_random)
        self._table.deal()
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        reward = self._table.step(action)
        observation, info = self._observe()
        if not self._table.was_legal:
            info["illegal_action"] = True
        return observation, reward, self._table.episode.position.outcome is not None, False, info

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        choice, seat = self._table.episode.choice, self._table.seat
        observation: Any = choice.observation(seat)
        if self._table.terms.encoding.by_moves:
            observation = {"observation": observation, "moves": choice.moves(seat)}
        return observation, {"action_mask": choice.mask(seat), "seat": seat}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, as sb3-contrib's maskable policies ask for it."""
        return self._table.episode.choice.mask(self._table.seat).astype(np.bool_)

    def render(self) -> str | None:
        return render(self._table.episode.position, self.render_mode)

    def close(self) -> None:
        self._table.close()
