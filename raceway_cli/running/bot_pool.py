"""The players of one worker, and the processes that wait there between tables and blocks.

No process may see a deal twice, so each serves one seating. A bot that starts quickly gets a new
process for each block. One that is slow to start keeps its process for the seating's next block.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import Player
from raceway_cli.results.deals import DealSeeds, Table
from raceway_cli.system.machine import is_short_of_memory, room_for_bots

SLOW_START = 0.5  # seconds
_MOST_LIVE_BOTS = 64
_USUAL_BOT_MB = 256

_Key = tuple[str, int]
"""A bot's label, and a seating."""


class BotPool:
    """Starts bots for blocks. Their processes wait here, as far as there is room."""

    def __init__(self, make: Callable[[str], Player], memory_mb: int | None) -> None:
        self.players: dict[str, Player] = {}
        """Those of the block in hand, by label."""
        self._make = make
        self._memory_mb = memory_mb or _USUAL_BOT_MB
        self._live: dict[_Key, ExternalBot] = {}  # longest idle first
        self._last_deals: dict[_Key, dict[str, int]] = {}  # by a table's dice
        self._last_table: dict[str, int] = {}
        self._seating, self._watched = 0, True

    @contextmanager
    def block(
        self, seating: int, seeds: DealSeeds, deals: list[tuple[Table, list[int]]], watched: bool
    ) -> Iterator[None]:
        """Serve one block. An exception ends every process at once."""
        self.players, self._seating, self._watched = {}, seating, watched
        self._last_table = {bot: index for index, (table, _) in enumerate(deals) for bot in table}
        try:
            for table, numbers in deals:
                self._note_dice(table, seeds.of(",".join(table), 0), numbers)
            yield
            is_short = bool(self._live) and is_short_of_memory()
            self._stop([key for key, bot in self._live.items() if is_short or not _is_slow(bot)])
            self._last_deals = {key: self._last_deals.get(key, {}) for key in self._live}
        except BaseException:
            with running(self._take(list(self._live))):
                raise

    def _note_dice(self, table: Table, dice: str, numbers: list[int]) -> None:
        """Stop any process that may have seen these deals, as where two tables share their dice."""
        for key in ((bot, self._seating) for bot in table):
            last = self._last_deals.setdefault(key, {})
            if key in self._live and min(numbers) <= last.get(dice, 0):
                self._stop([key])
            last[dice] = max(last.get(dice, 0), *numbers)

    def seat(self, bots: list[str], table: int) -> None:
        """Have `players` hold these bots, started and greeted, for the table of that index."""
        starting = []
        for bot in bots:
            key = bot, self._seating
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
        surplus = len(self._live) - max(self._room, seated) if len(self._live) > seated else 0
        self._stop(
            [
                key
                for place, (key, bot) in enumerate(self._live.items())
                if place < surplus
                or (not _is_slow(bot) and self._last_table.get(key[0], -1) < table)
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
