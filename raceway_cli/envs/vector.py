"""Gymnasium's vector environment: many games at once, in one process."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from raceway_cli.envs.episode import Dealer
from raceway_cli.envs.rendering import RENDER_MODES, check_render_mode, render
from raceway_cli.envs.solo import spaces_of
from raceway_cli.envs.tables import AgentTable, AgentTables
from raceway_cli.envs.terms import Terms
from raceway_cli.errors import BadInput

MAX_PROCESSES = 64


class ManyGames(VectorEnv):  # type: ignore[misc]
    """Resets and steps as Gymnasium's `SyncVectorEnv` over so many of `gym_env` would."""

    def __init__(self, terms: Terms, num_envs: int, render_mode: str | None, copy: bool) -> None:
        if not isinstance(num_envs, int | np.integer) or num_envs < 1:
            raise BadInput(f"num_envs is a whole number of at least 1, not {num_envs!r}")
        if (processes := num_envs * terms.programs) > MAX_PROCESSES:
            raise BadInput(
                f"an external opponent is a process for each game, and {processes:,} are over the "
                f"limit of {MAX_PROCESSES}; lower num_envs, or give the opponent as a function"
            )
        self.metadata = {"render_modes": RENDER_MODES, "autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs, self.render_mode = int(num_envs), check_render_mode(render_mode)
        self.single_observation_space, self.single_action_space = spaces_of(terms.encoding)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._by_moves, self._copy = terms.encoding.by_moves, copy
        self._all = AgentTables([AgentTable(terms, None) for _ in range(num_envs)])

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        seeds = self._seeds(seed)
        chosen = (options or {}).get("reset_mask", [True] * self.num_envs)
        self._check_count(chosen, "flag in reset_mask")
        for table, own, is_chosen in zip(self._all.tables, seeds, chosen, strict=True):
            if is_chosen:
                if own is not None or table.dealer.rng is None:
                    table.dealer = Dealer(seeding.np_random(own if own is None else int(own))[0])
                table.deal()
        return self._observe()

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            return range(seed, seed + self.num_envs)
        self._check_count(seed, "seed")
        return seed

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        self._check_count(actions, "action")
        whole_numbers = np.asarray(actions).astype(np.int64, casting="same_kind")
        rewards, ended = self._all.step(whole_numbers.tolist())
        observations, info = self._observe()
        if any(illegal := self._all.illegal()):
            info |= {"illegal_action": np.array(illegal), "_illegal_action": np.array(illegal)}
        return observations, np.array(rewards), np.array(ended), np.zeros(self.num_envs, bool), info

    def _check_count(self, given: Any, what: str) -> None:
        if np.shape(given) != (self.num_envs,):
            raise ValueError(
                f"expected one {what} for each of {self.num_envs} games, not {np.shape(given)}"
            )

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        self._all.write(new_arrays=self._copy)
        observations = self._all.observations
        if self._by_moves:
            moves = tuple(table.episode.choice.moves(table.seat) for table in self._all.tables)
            observations = {"observation": observations, "moves": moves}
        info = {"action_mask": self._all.masks, "seat": np.array(self._all.seats())}
        # By Gymnasium's convention, `_key` says which games have `key`.
        return observations, info | {f"_{key}": np.ones(self.num_envs, bool) for key in info}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, in each game."""
        masks = [table.episode.choice.mask(table.seat) for table in self._all.tables]
        return np.array(masks, np.bool_)

    def render(self) -> tuple[str | None, ...]:
        return tuple(render(table.episode.position, self.render_mode) for table in self._all.tables)

    def close_extras(self, **_: object) -> None:
        with ExitStack() as stack:
            for table in self._all.tables:
                stack.callback(table.close)
