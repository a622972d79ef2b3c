"""A bot's process, as lines in and lines out against the clock.

Nothing that the bot does can block us or fill our memory: writes do not block, a line has a
limit, and only the end of its stderr is kept.
"""

from codecs import BOM_UTF8
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, sleep
from typing import Final

from raceway_cli.players.clock import Stopwatch, first_wait_ms, time_watched
from raceway_cli.players.pausing import Pauser, watch_waiting_bots
from raceway_cli.players.player import BotFault
from raceway_cli.system.group import heed_stop_flag, start_group
from raceway_cli.system.sandbox import Program
from raceway_cli.text import quoted

MAX_LINE: Final = 1 << 20
STDERR_TAIL: Final = 2000
GRACE: Final = 1.0
"""Seconds that a bot has to exit once its input ends."""

_BLANK: Final = b" \t\r\n" + BOM_UTF8

Tap = Callable[[str, bytes], None]
"""Hears all traffic: `>` to the bot, `<` from it, and `!` from its stderr."""


class BotProcess:
    def __init__(
        self, program: Program, memory_mb: int | None, tap: Tap | None = None, watched: bool = True
    ) -> None:
        self.group = start_group(program, memory_mb)
        self.pauser = Pauser(self.group.family, watched)
        self.elapsed = 0.0
        """The seconds that the bot was charged for its last answer, or until it timed out."""
        self.waited_for_cores = 0.0
        """The seconds, over all its answers, for which it waited for a core."""
        self._tap = tap
        self._stderr = b""
        self._hung_up_at: float | None = None

    def exchange(self, data: bytes, allowed: float) -> bytes:
        """Send `data`, and return the next line that is not blank within `allowed` seconds.

        Raises BotFault. Most answers come whole after one wait, and this is all that they cost.
        """
        group = self.group
        if self._tap is not None:
            self._tap(">", data)
        wait_ms = 0 if group.stdout else first_wait_ms(allowed)
        self.pauser.begin_turn()
        began = monotonic()
        group.write(data)
        group.wait(wait_ms)
        if not group.writing and not group.stderr:
            line = self._take_line()
            if line:
                seconds = monotonic() - began
                self.elapsed = time_watched(seconds, wait_ms)
                self.pauser.end_turn(seconds)
                return line
        return self._keep_waiting(began, allowed, wait_ms, needs_answer=True)

    def send(self, data: bytes, allowed: float) -> None:
        """Send messages that need no answer, within `allowed` seconds. Raises BotFault."""
        if self._tap is not None:
            self._tap(">", data)
        if data:
            self.pauser.begin_turn()
            began = monotonic()
            self.group.write(data)
            self._keep_waiting(began, allowed, 0, needs_answer=False)
            self.pauser.end_turn(monotonic() - began)

    def _keep_waiting(
        self, began: float, allowed: float, wait_ms: int, needs_answer: bool
    ) -> bytes:
        group = self.group
        stopwatch = Stopwatch(group.family, began, allowed)
        exited = out_of_time = False
        while True:
            self._take_stderr()
            if not group.writing and not needs_answer:
                return b""
            line = b"" if group.writing else self._take_line()
            stopwatch.lap(wait_ms, answered=bool(line))
            if line:
                self.elapsed = stopwatch.charged
                self.waited_for_cores += stopwatch.waited_for_cores
                self.pauser.end_turn(monotonic() - began - stopwatch.slept)
                return line
            if len(group.stdout) > MAX_LINE:
                raise _too_long()
            if exited or group.stdout_closed or group.stdin_closed:
                raise self._crash()
            if out_of_time:
                self.elapsed = stopwatch.charged
                self.waited_for_cores += stopwatch.waited_for_cores
                raise BotFault("timeout", self._why_late(), timing=stopwatch.describe())
            heed_stop_flag()
            watch_waiting_bots()
            # Either verdict comes only after one more read, in case the answer is in the pipe.
            exited = group.exit_status() is not None
            out_of_time = stopwatch.charged >= allowed
            wait_ms = 0 if exited else stopwatch.next_wait_ms()
            group.wait(wait_ms)

    def _take_line(self) -> bytes:
        # Blank lines stay until a reply follows them, so that endless ones reach the limit.
        line, newline, rest = self.group.stdout.lstrip(_BLANK).partition(b"\n")
        if not newline:
            return b""
        if len(line) > MAX_LINE:
            raise _too_long()
        self.group.stdout = rest
        if self._tap is not None:
            self._tap("<", line)
        return line

    def _take_stderr(self) -> None:
        chunk, self.group.stderr = self.group.stderr, b""
        if chunk:
            self._stderr = (self._stderr + chunk)[-STDERR_TAIL:]
            if self._tap is not None:
                self._tap("!", chunk)

    def _why_late(self) -> str:
        if self.group.writing:
            return "it stopped reading its input"
        if self.group.stdout.strip():
            return "no whole answer in time; end each reply with a newline"
        return "no answer in time; if it did answer, flush stdout each time"

    def _crash(self) -> BotFault:
        """The fault of a bot that has exited or closed a pipe."""
        status = self._await_exit(monotonic(), 0.3)
        if status is not None:
            detail = f"it {self.group.tell_exit(status)}"
            last_lines = self.stderr_tail().strip().splitlines()
            if last_lines and not self.group.family.exceeded_mb:
                detail += f"; its stderr ends {quoted(last_lines[-1], 200)}"
            return BotFault("crash", detail, exit_status=status)
        if self.group.stdout_closed:
            return BotFault("crash", "it closed its output")
        return BotFault("timeout", "it closed its input")

    def _await_exit(self, since: float, allowed: float) -> int | None:
        """The exit status, if the bot exits in time. Only its own time counts."""
        group = self.group
        stopwatch = Stopwatch(group.family, monotonic(), max(since + allowed - monotonic(), 0.05))
        while (status := group.exit_status()) is None and stopwatch.next_wait_ms():
            if not self._read_waiting():
                sleep(0.0005)
            group.stdout = group.stdout[:MAX_LINE]
            stopwatch.lap(1, answered=False)
        return status

    def _read_waiting(self) -> bool:
        """Read what is in the pipes now, and say whether there was anything."""
        found = self.group.wait(0)
        self._take_stderr()
        return found

    def stderr_tail(self) -> str:
        """The end of what the bot has written to stderr."""
        for _ in range(32):
            if not self._read_waiting():
                break
        return self._stderr.decode(errors="replace")

    def hang_up(self, last_messages: bytes = b"") -> None:
        """Send the last messages and end the bot's input. Its time to exit runs from here."""
        with suppress(BotFault):
            self.send(last_messages, GRACE)
        self.pauser.begin_turn()
        self.group.family.measure()  # while its children can still be told by their parent
        self.group.close_stdin()
        self._hung_up_at = monotonic()

    def stop(self) -> bool:
        """Kill what is left, after the grace if we hung up. Says whether it had exited."""
        try:
            if self._hung_up_at is None:
                return False
            exited = self._await_exit(self._hung_up_at, GRACE) is not None
            self.stderr_tail()
            return exited
        finally:
            self.kill()

    def kill(self) -> None:
        self.pauser.close()
        self.group.kill()

    @property
    def unread(self) -> bytes:
        """What the bot wrote that no message asked for."""
        return self.group.stdout.strip()


def _too_long() -> BotFault:
    return BotFault("malformed", "over 1 MiB on stdout without a reply; write logs to stderr")
