"""The players of one worker, and the processes that wait there between tables and blocks.

No process may see a deal twice, so each serves one seating. A bot that starts quickly gets a new
process for each block. One that is slow to start keeps its process for the seating's next block.

A block may span many tables. A bot's process then waits between its tables, as far as descriptors
and memory allow, which is what makes large fields practical.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import Player
from raceway_cli.results.deals import DealSeeds, Table, name_of
from raceway_cli.system.machine import is_short_of_memory, room_for_bots

SLOW_START = 0.5  # seconds
_MOST_LIVE_BOTS = 64
_USUAL_BOT_MB = 256

_Key = tuple[str, int, Table]
"""A bot's label, a seating, and those at the table who share their dice with other bots."""


class BotPool:
    """Starts bots for blocks. Their processes wait here, as far as there is room."""

    def __init__(self, make: Callable[[str], Player], memory_mb: int | None) -> None:
        self.players: dict[str, Player] = {}
        """Those of the block in hand, by label."""
        self._make = make
        self._memory_mb = memory_mb or _USUAL_BOT_MB
        self._live: dict[_Key, ExternalBot] = {}  # longest idle first
        self._last_deals: dict[_Key, dict[Table, int]] = {}
        self._last_table: dict[str, int] = {}
        self._role: tuple[int, Table] = 0, ()  # the rest of this block's keys
        self._watched = True

    @contextmanager
    def block(
        self, seating: int, seeds: DealSeeds, deals: list[tuple[Table, list[int]]], watched: bool
    ) -> Iterator[None]:
        """Serve one block. An exception ends every process at once."""
        sharing = tuple(bot for bot in deals[0][0] if name_of(bot) in seeds.dice_names)
        self.players, self._role, self._watched = {}, (seating, sharing), watched
        self._last_table = {bot: index for index, (table, _) in enumerate(deals) for bot in table}
        try:
            self._stop_those_that_saw(deals)
            yield
            self._stop_all_but_slow_starters()
        except BaseException:
            with running(self._take(list(self._live))):
                raise

    def _stop_those_that_saw(self, deals: list[tuple[Table, list[int]]]) -> None:
        """A cluster's worker may be sent again what it has played, if its report was lost."""
        seats = [((bot, *self._role), table, numbers) for table, numbers in deals for bot in table]
        for key, table, numbers in seats:
            if key in self._live and min(numbers) <= self._last_deals[key].get(table, 0):
                self._stop([key])
        self._last_deals = {key: self._last_deals[key] for key in self._live}
        for key, table, numbers in seats:
            self._last_deals.setdefault(key, {})[table] = max(numbers)

    def _stop_all_but_slow_starters(self) -> None:
        slow = [key for key, bot in self._live.items() if _is_slow(bot)]
        # Memory is measured, since a limit says little of what a waiting process holds.
        most = 0 if not slow or is_short_of_memory() else room_for_bots(1) - self._room
        kept = slow[::-1][: max(min(most, _MOST_LIVE_BOTS), 0)]
        self._stop([key for key in self._live if key not in kept])

    def seat(self, bots: list[str], table: int) -> None:
        """Have `players` hold these bots, started and greeted, for the table of that index."""
        starting = []
        for bot in bots:
            key = bot, *self._role
            player = self._live.pop(key, None) or self.players.get(bot) or self._make(bot)
            self.players[bot] = player
            if isinstance(player, ExternalBot):
                player.watched, self._live[key] = self._watched, player
                starting.append(player)
        self._stop_idle_bots(len(starting), table)
        for external in starting:
            external.launch()
        for external in starting:
            external.greet()

    def _stop_idle_bots(self, seated: int, table: int) -> None:
        """Stop the quick ones that have no table left, and the longest idle of too many."""
        own = [key for key in self._live if key[1:] == self._role]
        surplus = len(own) - max(self._room, seated) if len(own) > seated else 0
        for_later = [key for key in own if self._last_table.get(key[0], -1) >= table]
        self._stop(
            [
                key
                for place, key in enumerate(own)
                if place < surplus or not (key in for_later or _is_slow(self._live[key]))
            ]
        )

    @property
    def is_empty(self) -> bool:
        return not self._live

    def close(self) -> None:
        """Let every process save its files and exit."""
        self._stop(list(self._live))

    def _stop(self, keys: list[_Key]) -> None:
        with running(self._take(keys)):
            pass  # the end of this stops them side by side

    def _take(self, keys: list[_Key]) -> list[ExternalBot]:
        return [self._live.pop(key) for key in keys]

    @cached_property
    def _room(self) -> int:
        return min(_MOST_LIVE_BOTS, room_for_bots(self._memory_mb))


def _is_slow(bot: ExternalBot) -> bool:
    return bot.process is not None and bot.took_to_start >= SLOW_START
