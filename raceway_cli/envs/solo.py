"""The Gymnasium environment: one agent among bots."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from raceway_cli.analysis.evaluators import usual_opponent
from raceway_cli.bots.finding import find_bot, with_distinct_names
from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import ready, seat_bot
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.setup import Setup
from raceway_cli.envs.encoding import Encoding, Observation
from raceway_cli.envs.episode import RENDER_MODES, Episode, check_render_mode, first_with_a_decision
from raceway_cli.errors import BadInput
from raceway_cli.players.external import running
from raceway_cli.players.player import BotFault, Player
from raceway_cli.players.wire import Limits
from raceway_cli.reporter import warn


class Opponents:
    """The bots in the other seats, in the order of play from the agent on."""

    def __init__(
        self,
        setup: Setup,
        named: Sequence[str] | None,
        limits: Limits | None,
        sandbox: bool,
        home: str | Path | None,
    ) -> None:
        if named is None:
            named = [usual_opponent(setup)] * (setup.usual_players - 1)
        texts = [named] if isinstance(named, str) else named
        bots = with_distinct_names(find_bot(text, Home(home)) for text in texts)
        self.seats = len(bots) + 1
        setup.check_players(self.seats)
        self._players = [
            seat_bot(bot, setup, self.seats, limits or Limits(), Home(home), sandbox)
            for bot in bots
        ]
        self._names = dict(zip(self._players, (bot.name for bot in bots), strict=True))
        self._seated: dict[int, Player] = {}
        self._running: ExitStack | None = None

    def start(self, agents_seat: int, seed: str) -> list[int]:
        """Seat the bots for a game, and return the seats of those that cannot start it."""
        if self._running is None:
            self._running = ExitStack()
            self._running.enter_context(running(self._players))
            ready(self._players, list(self._names.values()))
        self._seated = {(agents_seat + on) % self.seats: p for on, p in enumerate(self._players, 1)}
        absent = []
        for seat, player in self._seated.items():
            try:
                player.start(seat, bot_seed(seed, seat))
            except BotFault as fault:
                self._warn(player, fault)
                absent.append(seat)
        return absent

    def play(self, episode: Episode) -> None:
        """Make the bots' moves, until the agent is asked or the game is over."""
        position = episode.position
        while position.outcome is None and (player := self._seated.get(position.seat)):
            try:
                position.play(player.choose(position))
            except BotFault as fault:
                self._warn(player, fault)
                position.forfeit()
            position.roll_on(episode.seed)
        episode.go_on()
        for seat, player in self._seated.items():
            if position.outcome and not position.is_out(seat):
                player.end(position)

    def _warn(self, player: Player, fault: BotFault) -> None:
        warn(f"{self._names[player]} forfeits a game: {fault.told()}")

    def stop(self) -> None:
        """End the bots' processes. They start again if there is another game."""
        if self._running is not None:
            self._running.close()
            self._running = None


class GymEnv(gymnasium.Env):  # type: ignore[misc]
    """The agent is rewarded at the end with its win share."""

    def __init__(
        self, setup: Setup, opponents: Opponents, seat: int | None, render_mode: str | None
    ) -> None:
        if seat is not None and seat not in range(opponents.seats):
            raise BadInput(f"seat is from 0 to {opponents.seats - 1} or None, not {seat!r}")
        self.metadata = {"render_modes": RENDER_MODES, "render_fps": 2}
        self.render_mode = check_render_mode(render_mode)
        self._setup, self._opponents, self._fixed_seat = setup, opponents, seat
        self._encoding = encoding = Encoding(setup, opponents.seats)
        self.observation_space = gymnasium.spaces.Box(
            0, 1, (encoding.observation_size,), np.float32
        )
        self.action_space = gymnasium.spaces.Discrete(encoding.actions.size)

    def reset(
        self, *, seed: int | None = None, options: object = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = first_with_a_decision(self._deal, self.np_random)
        return self._observe()

    def _deal(self, dice: str) -> Episode:
        seats, fixed = self._opponents.seats, self._fixed_seat
        self._seat = int(self.np_random.integers(seats)) if fixed is None else fixed
        absent = self._opponents.start(self._seat, dice)
        episode = Episode(self._encoding, self._setup.opening(seats, absent), dice)
        self._opponents.play(episode)
        return episode

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode, position = self._episode, self._episode.position
        is_legal = episode.step(action)
        if position.outcome or position.seat != self._seat:
            self._opponents.play(episode)
        observation, info = self._observe()
        if not is_legal:
            info["illegal_action"] = True
        reward = position.win_shares()[self._seat] if position.outcome else 0.0
        return observation, reward, position.outcome is not None, False, info

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        choice, seat = self._episode.choice, self._seat
        return choice.observation(seat), {"action_mask": choice.mask(seat), "seat": seat}

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, as sb3-contrib's maskable policies ask for it."""
        return self._episode.choice.mask(self._seat).astype(np.bool_)

    def render(self) -> str | None:
        return self._episode.render(self.render_mode)

    def close(self) -> None:
        self._opponents.stop()
