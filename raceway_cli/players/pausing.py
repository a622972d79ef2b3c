"""Keeping a bot from taking the CPU while it is another's turn.

To pause every bot between its turns would cost more than a quick answer takes. So bots are only
watched, for a hundredth of the time. One that has used more CPU than its turns took is caught: it
is kept to its worker's share of the cores, and paused between its turns. The pausing is for a
term, which grows each time, since a compiler such as Java's is busy only at first.
"""

from threading import get_ident
from time import monotonic, thread_time
from typing import TYPE_CHECKING, Final

from raceway_cli.system.group import TIMER_SLACK

if TYPE_CHECKING:
    from raceway_cli.system.family import Family

_FREE_SHARE: Final = 0.03
"""How much of a core a bot may use outside its turns."""
_FREE_SECONDS: Final = 0.004 + 2 * TIMER_SLACK
"""How much it may use beyond that, in a burst."""
_WATCHING_SHARE: Final = 0.01
_FIRST_TERM: Final = 1.0


class Pauser:
    """Watches the processes of one bot, from its first answer until `close`."""

    def __init__(self, family: "Family", watched: bool) -> None:
        self.times_caught = 0
        self._family = family
        self._thread = get_ident()  # another might pause the bot just as its turn begins
        self._on_turn = True
        self._pausing = False
        self._term_ends = 0.0
        self._turns_took = 0.0  # since the last look
        self._excess = 0.0
        self._cpu = 0.0
        self._last_look = 0.0
        self._next_look = 0.0
        self._watching_since = 0.0
        if watched:
            _pausers.append(self)

    def begin_turn(self) -> None:
        self._on_turn = True
        if self.times_caught:
            self._family.resume()

    def end_turn(self, seconds_awake: float) -> None:
        self._on_turn = False
        self._turns_took += seconds_awake
        if self._pausing:
            self._family.pause()

    def close(self) -> None:
        self._on_turn = True
        if self in _pausers:
            _pausers.remove(self)

    def look(self, now: float) -> None:
        """Measure the bot, if that is due, and begin or end its term."""
        if self._on_turn or now < self._next_look or self._thread != get_ident():
            return
        began = thread_time()
        cpu = self._family.measure()
        if not self._last_look:
            self._watching_since = now
        elif not self._pausing:
            allowed = self._turns_took + _FREE_SHARE * (now - self._last_look)
            self._excess = max(self._excess + cpu - self._cpu - allowed, 0.0)
        self._cpu, self._last_look, self._turns_took = cpu, now, 0.0

        if self._excess > _FREE_SECONDS:
            self._term_ends = now + _FIRST_TERM * 10.0**self.times_caught
            self._pausing, self._excess = True, 0.0
            self.times_caught += 1
        elif self._pausing and now > self._term_ends:
            self._pausing, self._watching_since = False, now  # it wakes with its next turn
        # The first looks come in quick succession, so that a bot is caught before it has done harm.
        affordable = (thread_time() - began) * len(_pausers) / _WATCHING_SHARE
        self._next_look = now + min(affordable, now - self._watching_since)
        if self._pausing:  # with any processes and threads that it has started since
            self._family.pause()
            self._family.keep_to_our_cores()


_pausers: Final[list[Pauser]] = []


def watch_waiting_bots() -> None:
    """Look at the bots whose turn it is not. Call it often: it costs nothing until one is due."""
    if _pausers:
        now = monotonic()
        for pauser in _pausers.copy():
            pauser.look(now)
