"""The loop of the Gymnasium environments: an agent among its opponents, at one table or many."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from raceway_cli.bots.seating import ready
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.features import as_numpy, zeros
from raceway_cli.envs.encoding import ILLEGAL, UNFINISHED
from raceway_cli.envs.episode import Dealer, Episode
from raceway_cli.envs.terms import Terms
from raceway_cli.players.builtin import RandomBot
from raceway_cli.players.external import running
from raceway_cli.players.player import BotFault, Player
from raceway_cli.reporter import warn


class AgentTable:
    """One game after another, each of which waits for the agent or is over."""

    def __init__(self, terms: Terms, rng: Any) -> None:
        self.terms = terms
        self.dealer = Dealer(rng)
        self.judge: Evaluator | None = terms.judges.best() if terms.judges else None
        self.seat = 0
        self.values: Sequence[float] | None = None  # of the moves that the agent has now
        self.was_legal = True  # the last action
        self._episode: Episode | None = None
        self._opponents = terms.opponents()
        self._running: ExitStack | None = None

    @property
    def episode(self) -> Episode:
        if self._episode is None:
            raise ValueError("no game has begun; call `reset` first")
        return self._episode

    def deal(self) -> None:
        """Begin the next game."""
        self._episode = None  # in case an opponent raises
        self._episode = self.dealer.first_with_a_decision(self._begin)
        self.values, self.was_legal = None, True

    def step(self, action: Any) -> float:
        """Take the agent's action, play on until it is asked again, and return its reward."""
        episode = self.episode
        position = episode.position
        if position.choices and position.seat != self.seat:
            raise ValueError("an opponent's turn was interrupted; call `reset` for a new game")
        if self.judge is not None and self.values is None and position.choices:
            self.values = self.judge.move_values(position)
        self.was_legal = episode.step(action)
        if episode.move == UNFINISHED:
            return 0.0
        values, self.values = self.values, None
        if self._running is None:
            self._rejoin(episode)
        self._play_opponents(episode)
        if values is not None:
            return (values[episode.move] if self.was_legal else 0.0) - max(values)
        return 0.0 if position.outcome is None else position.win_shares()[self.seat]

    def _begin(self, dice: str) -> Episode:
        terms = self.terms
        self.seat = self.dealer.seat(terms.seats) if terms.seat is None else terms.seat
        self._run_opponents()
        absent = [seat for seat in self._rivals() if not self._starts(seat, dice)]
        episode = Episode(terms.encoding, terms.setup.opening(terms.seats, absent), dice)
        self._play_opponents(episode)
        return episode

    def _play_opponents(self, episode: Episode) -> None:
        position = episode.position
        while position.outcome is None and position.seat != self.seat:
            try:
                move = position.checked_move(self._player(position.seat).choose(position))
            except BotFault as fault:
                self._warn(position.seat, fault)
                move = ILLEGAL
            episode.play(move)
        if position.outcome is not None:
            for seat in self._rivals():
                if not position.is_out(seat):
                    self._player(seat).end(position)

    def _rivals(self) -> list[int]:
        seats: int = self.terms.seats
        return [(self.seat + on) % seats for on in range(1, seats)]

    def _player(self, seat: int) -> Player:
        return self._opponents[(seat - self.seat) % (len(self._opponents) + 1) - 1]

    def _starts(self, seat: int, dice: str) -> bool:
        try:
            self._player(seat).start(seat, bot_seed(dice, seat))
        except BotFault as fault:
            self._warn(seat, fault)
            return False
        return True

    def _warn(self, seat: int, fault: BotFault) -> None:
        name = self.terms.names[self._opponents.index(self._player(seat))]
        warn(f"{name} forfeits a game: {fault.told()}")

    def _run_opponents(self) -> None:
        if self._running is None:
            self._running = ExitStack()
            self._running.enter_context(running(self._opponents))
            ready(self._opponents, self.terms.names)

    def _rejoin(self, episode: Episode) -> None:
        """Bring new processes into a game that was copied, or closed, half-way."""
        self._run_opponents()
        for seat in self._rivals():
            player = self._player(seat)
            if not isinstance(player, RandomBot) and not episode.position.is_out(seat):
                player.start(seat, bot_seed(episode.seed, seat))

    def close(self) -> None:
        """End the opponents' processes. They start again if play goes on."""
        if self._running is not None:
            self._running.close()
            self._running = None

    def __reduce__(self) -> tuple[Any, ...]:
        # Of the opponents, only `random` has something to remember that can be copied.
        randoms = [each if isinstance(each, RandomBot) else None for each in self._opponents]
        state = self.dealer, self.seat, self._episode, randoms
        return AgentTable, (self.terms, None), state

    def __setstate__(self, state: Any) -> None:
        self.dealer, self.seat, self._episode, randoms = state
        self._opponents = [kept or new for kept, new in zip(randoms, self._opponents, strict=True)]


class AgentTables:
    """Many tables that step together, and write what the agent sees into two arrays."""

    def __init__(self, tables: list[AgentTable]) -> None:
        self.tables = tables
        self._width: int = tables[0].terms.encoding.observation_size
        self._actions: int = tables[0].terms.encoding.actions.size
        self._make_arrays()

    def _make_arrays(self) -> None:
        count = len(self.tables)
        self._features = zeros(count * self._width)
        self.observations: Any = as_numpy(self._features).reshape(count, -1)
        self.masks: Any = np.zeros((count, self._actions), np.int8)
        self._ones: Any = []  # of the masks, which are too large to clear as a whole

    def step(self, actions: list[int]) -> tuple[list[float], list[bool]]:
        """Each table's reward, and whether its game ended. One that had ended is dealt again."""
        self._judge_together()
        rewards, ended = [], []
        for index, table in enumerate(self.tables):
            if table.episode.position.outcome is None:
                rewards.append(table.step(actions[index]))
            else:
                table.deal()
                rewards.append(0.0)
            ended.append(table.episode.position.outcome is not None)
        return rewards, ended

    def _judge_together(self) -> None:
        if judge := self.tables[0].judge:
            due = [t for t in self.tables if t.values is None and t.episode.position.choices]
            judged = judge.each_move_values([table.episode.position for table in due])
            for table, values in zip(due, judged, strict=True):
                table.values = values

    def write(self, new_arrays: bool) -> None:
        """Bring the observations and the masks up to date, in new arrays or in the same."""
        if new_arrays:
            self._make_arrays()
        else:
            self.observations.fill(0)
            self.masks.put(self._ones, 0)
        allowed: list[int] = []
        counts: list[int] = []
        for index, table in enumerate(self.tables):
            choice = table.episode.choice
            choice.write(table.seat, self._features, index * self._width)
            allowed.extend(choice.allowed(table.seat))
            counts.append(len(choice.allowed(table.seat)))
        rows = np.arange(0, self.masks.size, self._actions).repeat(counts)
        self._ones = rows + np.fromiter(allowed, np.intp, len(allowed))
        self.masks.put(self._ones, 1)

    def seats(self) -> list[int]:
        return [table.seat for table in self.tables]

    def illegal(self) -> list[bool]:
        """Whether each table's last action forfeited."""
        return [not table.was_legal for table in self.tables]

    def __reduce__(self) -> tuple[Any, ...]:
        return AgentTables, (self.tables,)
