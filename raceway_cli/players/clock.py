"""A seat's clock: so long for each move, and a bank for the whole game."""

from math import inf

from raceway_cli.players.wire import Limits


class Clock:
    """Times are in seconds, and infinite with the clock off. `time_ms` is as a bot is told it."""

    def __init__(self, limits: Limits) -> None:
        self.free = inf if limits.move_ms is None else limits.move_ms / 1000
        self._full_ms = None if limits.move_ms is None else limits.move_ms + (limits.bank_ms or 0)
        self.refill()

    def refill(self) -> None:
        self.time_ms = self._full_ms
        self.allowed = inf if self._full_ms is None else self._full_ms / 1000

    def charge(self, elapsed: float) -> None:
        """Take from the bank what an answer took beyond the free time."""
        self.allowed = max(self.allowed - (elapsed - self.free), self.free)
        self.time_ms = round(self.allowed * 1000)
