"""The PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from raceway_cli.engine.setup import Setup
from raceway_cli.envs.encoding import Encoding
from raceway_cli.envs.episode import Dealer, Episode
from raceway_cli.envs.rendering import RENDER_MODES, check_render_mode, render


class AecEnv(AECEnv):  # type: ignore[misc]
    """Each agent is a seat, and is rewarded at the end with its win share."""

    def __init__(self, setup: Setup, players: int, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": "raceway",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.render_mode = check_render_mode(render_mode)
        self.possible_agents = [f"seat_{seat}" for seat in range(players)]
        self._setup, self._encoding = setup, Encoding(setup, players)
        self._dealer = Dealer(np.random.default_rng())
        features, actions = self._encoding.observation_size, self._encoding.actions.size
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (features,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        if seed is not None:
            self._dealer = Dealer(np.random.default_rng(seed))
        self.agents = list(self.possible_agents)
        self._episode = self._dealer.first_with_a_decision(self._deal)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._episode.position.seat]

    def _deal(self, dice: str) -> Episode:
        return Episode(self._encoding, self._setup.start(len(self.agents)), dice)

    def observe(self, agent: str) -> dict[str, Any]:
        seat, choice = self.possible_agents.index(agent), self._episode.choice
        return {"observation": choice.observation(seat), "action_mask": choice.mask(seat)}

    def step(self, action: Any) -> None:
        agent, position = self.agent_selection, self._episode.position
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if not self._episode.step(action):
            self.infos[agent] = {"illegal_action": True}
        if position.outcome:
            self.rewards = dict(zip(self.agents, position.win_shares(), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        self.agent_selection = self.possible_agents[position.seat]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return render(self._episode.position, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
