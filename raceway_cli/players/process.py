"""A bot's process, as lines in and lines out against the clock.

Nothing that the bot does can block us or fill our memory: writes do not block, a line has a
limit, and only the end of its stderr is kept.
"""

import os
import select
from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep

from raceway_cli.errors import quoted
from raceway_cli.players.group import Group, heed_stop_flag, tell_exit
from raceway_cli.players.player import BotFault
from raceway_cli.players.sandbox import Program

MAX_LINE = 1 << 20
STDERR_TAIL = 2000
GRACE = 1.0
"""Seconds that a bot has to exit once its input ends."""

_CHUNK = 1 << 16
_BLANK = b" \t\r\n" + BOM_UTF8
# We look up from a wait this often, to see whether the bot is alive. One wait never counts for
# much longer than that, so a referee that is stalled does not charge the bot for it.
_SLICE = 0.05
_SLICE_MS = 50
_LONGEST_WAIT = 1.5 * _SLICE

Tap = Callable[[str, bytes], None]
"""Hears all traffic: `>` to the bot, `<` from it, and `!` from its stderr."""


class BotProcess:
    def __init__(self, program: Program, memory_mb: int | None, tap: Tap | None = None) -> None:
        self.group = Group(program, memory_mb)
        self.elapsed = 0.0
        """The seconds that the last exchange took."""
        self._stdin, self._stdout = self.group.stdin, self.group.stdout
        self._sandboxed = program.sandbox is not None
        self._tap = tap
        self._output = b""
        self._stderr = b""
        self._deaf = self._mute = False
        self._exit_by: float | None = None
        self._poll = select.poll()
        self._poll.register(self._stdout, select.POLLIN)
        self._poll.register(self.group.stderr, select.POLLIN)

    def exchange(self, data: bytes, allowed: float, answered: bool = True) -> bytes:
        """Send `data` and return the next line that is not blank, within `allowed` seconds.

        With `answered` false, only send. Raises BotFault.
        """
        if self._tap:
            self._tap(">", data)
        last = monotonic()
        unsent = self._write(data)
        elapsed, dead = 0.0, False
        wait_ms = _SLICE_MS if allowed >= _SLICE and answered and not self._output else 0.0
        while True:
            if unsent:
                unsent = self._write_more(unsent, wait_ms)
            else:
                self._read(wait_ms)
            now = monotonic()
            elapsed += now - last if now - last < _LONGEST_WAIT else _LONGEST_WAIT
            last = now

            if not unsent and not answered:
                return b""
            if not unsent and (line := self._take_line()):
                self.elapsed = elapsed
                return line
            if len(self._output) > MAX_LINE:
                raise _too_long()
            # Each verdict comes after one more look, in case the answer is already waiting.
            if dead or self._mute or self._deaf:
                raise self._gone()
            if elapsed >= allowed and not wait_ms:
                raise self._timeout(bool(unsent))
            heed_stop_flag()
            dead = self.group.exit_status() is not None
            wait_ms = 0 if dead else max(0, min((allowed - elapsed) * 1000, _SLICE_MS))

    def _write(self, data: bytes) -> bytes:
        """Write what the pipe takes, and return the rest."""
        try:
            return data[os.write(self._stdin, data) :]
        except BlockingIOError:
            return data
        except BrokenPipeError:
            self._deaf = True
            return b""

    def _write_more(self, unsent: bytes, wait_ms: float) -> bytes:
        self._poll.register(self._stdin, select.POLLOUT)
        self._read(wait_ms)
        self._poll.unregister(self._stdin)
        return self._write(unsent)

    def _read(self, wait_ms: float) -> bool:
        """Take in what the bot has written, and say whether there was anything."""
        ready = self._poll.poll(wait_ms)
        for descriptor, _ in ready:
            if descriptor == self._stdout and (chunk := os.read(descriptor, _CHUNK)):
                self._output += chunk
            elif descriptor == self.group.stderr and (chunk := os.read(descriptor, _CHUNK)):
                self._stderr = (self._stderr + chunk)[-STDERR_TAIL:]
                if self._tap:
                    self._tap("!", chunk)
            elif descriptor != self._stdin:  # that pipe has ended
                self._poll.unregister(descriptor)
                self._mute |= descriptor == self._stdout
        return ready != []

    def _take_line(self) -> bytes:
        # Blank lines stay until a reply follows them, so that endless ones reach the limit.
        line, newline, rest = self._output.lstrip(_BLANK).partition(b"\n")
        if not newline:
            return b""
        if len(line) > MAX_LINE:
            raise _too_long()
        self._output = rest
        if self._tap:
            self._tap("<", line)
        return line

    def _timeout(self, unsent: bool) -> BotFault:
        if unsent:
            return BotFault("timeout", "it stopped reading its input")
        if self._output.strip():
            return BotFault("timeout", "no whole answer in time; end each reply with a newline")
        return BotFault("timeout", "no answer in time; if it did answer, flush stdout each time")

    def _gone(self) -> BotFault:
        status = self._await_exit(monotonic() + 0.3)
        if status is not None:
            words = self.stderr_tail().strip().splitlines()[-1:]
            ending = "".join(f"; its stderr ends {quoted(line, 200)}" for line in words)
            return BotFault("crash", f"it {tell_exit(status)}{ending}", exit_status=status)
        if self._mute:
            return BotFault("crash", "it closed its output")
        return BotFault("timeout", "it closed its input")

    def _await_exit(self, deadline: float) -> int | None:
        while (status := self.group.exit_status()) is None and monotonic() < deadline:
            if not self._read(0):
                sleep(0.0005)
            self._output = self._output[:_CHUNK]
        return status

    def stderr_tail(self) -> str:
        """The end of what the bot has written to stderr."""
        for _ in range(32):
            if not self._read(0):
                break
        return self._stderr.decode(errors="replace")

    def hang_up(self, farewell: bytes = b"") -> None:
        """Send the last messages and end the bot's input. Its time to exit runs from here."""
        with suppress(BotFault):
            self.exchange(farewell, GRACE, answered=False)
        if self._sandboxed:
            self.group.count_cpu()
        self.group.close_input()
        self._exit_by = monotonic() + GRACE

    def stop(self) -> bool:
        """Kill what is left, after the grace if we hung up. Says whether it had exited."""
        try:
            if self._exit_by is None:
                return False
            exited = self._await_exit(self._exit_by) is not None
            self.stderr_tail()
            return exited
        finally:
            self.group.kill()

    @property
    def unread(self) -> bytes:
        """What the bot wrote that no message asked for."""
        return self._output.strip()


def _too_long() -> BotFault:
    return BotFault("malformed", "over 1 MiB on stdout without a reply; write logs to stderr")
