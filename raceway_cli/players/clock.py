"""A seat's clock, and the stopwatch that decides how much of a slow answer's time is the bot's."""

from math import ceil, inf
from time import monotonic
from typing import TYPE_CHECKING, Final

from raceway_cli.players.wire import Limits
from raceway_cli.system.group import TIMER_SLACK

if TYPE_CHECKING:
    from raceway_cli.system.family import Family

MAX_SLOWDOWN: Final = 20
"""However long a bot waits for a core, one part in so many of the time counts."""


class Clock:
    """So long for each move, and a bank for the whole game.

    Times are in seconds, and infinite with the clock off. `time_ms` is as a bot is told it.
    """

    def __init__(self, limits: Limits) -> None:
        self.free = inf if limits.move_ms is None else limits.move_ms / 1000
        self._full_ms = None if limits.move_ms is None else limits.move_ms + (limits.bank_ms or 0)
        self.refill()

    def refill(self) -> None:
        self.time_ms = self._full_ms
        self.allowed = inf if self._full_ms is None else self._full_ms / 1000

    def set(self, time_ms: int) -> None:
        """Have the next answer take so long at most, as it could in a recorded game."""
        self.time_ms, self.allowed = time_ms, time_ms / 1000

    def charge(self, elapsed: float) -> None:
        """Take from the bank what an answer took beyond the free time."""
        self.allowed = max(self.allowed - (elapsed - self.free), self.free)
        self.time_ms = round(self.allowed * 1000)


def first_wait_ms(allowed: float) -> int:
    """How long to wait for an answer before we begin to measure the bot, which costs time."""
    return 10 if allowed >= 0.08 else ceil(allowed * 125)


def time_watched(seconds: float, asked_ms: int) -> float:
    """What a wait counts for. If it ran over, the referee was held up, which is no bot's doing."""
    asked = asked_ms / 1000
    return seconds if seconds <= asked + TIMER_SLACK else asked


class Stopwatch:
    """Times one answer. The bot is charged for computing and sleeping, not for waiting for a core.

    We wait in short spells. Between them the bot is sampled: if it wanted a core at either end of
    a spell, it is charged the CPU time that it got, and otherwise the whole spell.
    """

    def __init__(self, family: "Family", began: float, allowed: float) -> None:
        self.charged = 0.0
        self.waited_for_cores = 0.0
        """The time that was not charged because the bot was waiting for a core."""
        self.slept = 0.0
        self._family = family
        self._allowed = allowed
        self._began = self._last_lap = began
        self._watched = 0.0  # the time so far, less that for which the referee was held up
        self._next_sample = first_wait_ms(allowed) / 1000
        self._first_cpu: float | None = None
        self._cpu = 0.0
        self._sampled_at = self._got_cpu_at = 0.0  # both by `_watched`
        self._wanted_core = False
        self._unsampled = 0.0

    def next_wait_ms(self) -> int:
        """How long to wait for the next spell; 0 once the time is up."""
        if self.charged >= self._allowed:
            return 0
        return max(ceil((self._next_sample - self._watched) * 1000), 1)

    def lap(self, waited_ms: int, answered: bool) -> None:
        """Account for the time since the last lap, in which we meant to wait so long at most."""
        now = monotonic()
        self._watched += time_watched(now - self._last_lap, waited_ms)
        self._last_lap = now
        if self._first_cpu is None:
            self.charged = self._watched
            if not answered and self._watched >= self._next_sample:
                self._take_first_sample()
        elif answered or self._watched >= self._next_sample:
            self._take_sample(self._first_cpu, now - self._began)

    def _take_first_sample(self) -> None:
        self._first_cpu = self._cpu = self._family.measure()
        self._unsampled = self._got_cpu_at = self._watched
        self._wanted_core = self._family.wants_a_core(0.0)
        self._plan_next_sample()

    def _take_sample(self, first_cpu: float, wall: float) -> None:
        cpu = self._family.measure()
        if cpu > self._cpu:
            self._got_cpu_at = self._watched
        wants_core = self._family.wants_a_core(self._watched - self._got_cpu_at)
        if not wants_core and not self._wanted_core:
            asleep = (self._watched - self._sampled_at) - (cpu - self._cpu)
            self.slept += max(asleep, 0.0)
        self._cpu, self._wanted_core = cpu, wants_core
        own = self._unsampled + self.slept + cpu - first_cpu
        self.charged = min(max(own, self._watched / MAX_SLOWDOWN), wall)
        self.waited_for_cores = max(self._watched - self.charged, 0.0)
        self._plan_next_sample()

    def _plan_next_sample(self) -> None:
        spell = min(self._allowed / 8, self._allowed - self.charged, 0.05)
        self._sampled_at = self._watched
        self._last_lap = monotonic()  # the time that sampling took is ours
        self._next_sample = self._watched + max(spell, 0.001)

    def describe(self) -> str:
        """The figures behind a timeout."""
        wall, cpu = self._last_lap - self._began, self._cpu - (self._first_cpu or 0.0)
        text = f"it took {wall * 1000:,.0f} ms and got about {cpu * 1000:,.0f} ms of CPU"
        if wall > 1.1 * self.charged + TIMER_SLACK:
            text += f"; as the machine was busy, only {self.charged * 1000:,.0f} ms counted"
        return f"{text}; it had {self._allowed * 1000:,.0f} ms"
