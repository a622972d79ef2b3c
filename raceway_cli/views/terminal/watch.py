"""A race shown as it is played."""

import time
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, TextIO

from rich.text import Text

from raceway_cli.engine.events import Event, TurnBegan
from raceway_cli.engine.record import Fault, Record
from raceway_cli.engine.setup import Setup, view_of
from raceway_cli.engine.view import Piece
from raceway_cli.views.story import Story
from raceway_cli.views.terminal.board import TextBoard
from raceway_cli.views.terminal.styled import (
    PLAIN_WIDTH,
    rendered,
    screen_size,
    wrapped,
)

_HOME, _ERASE_LINE, _ERASE_BELOW = "\x1b[H", "\x1b[2K", "\x1b[J"
_LEAST_COMMENTARY, _MOST_COMMENTARY = 3, 10


class Watcher:
    """Tells a game as `Story` does, with the board: animated on a terminal, else once a round.

    A frame paints the whole screen from its corner, so it does not matter what was printed
    since the last. No mode of the terminal is ever changed, so there is none to restore.
    """

    def __init__(
        self, setup: Setup, names: Sequence[str], out: TextIO, *, color: bool, delay: float
    ) -> None:
        self._out = out
        self._animated = screen_size(out) is not None
        self._color = color and self._animated
        self._delay = delay
        self._story = Story(setup, names, self._say)
        self._board = TextBoard(view_of(setup), PLAIN_WIDTH, names)
        self._commentary: deque[str] = deque(maxlen=_MOST_COMMENTARY)
        self._racing = False
        self._state: Any = None
        self._round = 0
        self._dice: list[Piece] = []
        self._faults: list[Fault] = []
        self._seed = ""

    def begin(self, seed: str) -> None:
        self._seed = seed
        self._story.begin(seed)
        size = screen_size(self._out)
        self._board.resize(size.columns if size else PLAIN_WIDTH)
        self._print(self._board.legend())
        if size:
            # What is on the screen goes into the scrollback, where frames cannot paint over it.
            self._out.write("\n" * size.lines)
            self._racing = True

    def watch(self, event: Event, state: Any) -> None:
        self._state = state
        new_turn = isinstance(event, TurnBegan)
        if not self._animated:
            if new_turn and self._round and state.round != self._round:
                self._print_position()
            self._round = state.round
            self._story.watch(event, state)
            return

        view = self._board.view
        self._dice = view.dice(state, event) or ([] if new_turn else self._dice)
        if new_turn:
            self._paint(event.seat, pause=0)
            return
        self._story.watch(event, state)
        on_the_way = view.route(event)[1:-1]
        for location in on_the_way:
            self._paint(event.seat, min(1 / 4, 1 / len(on_the_way)), {event.seat: location})
        self._paint(event.seat, pause=1)

    def listen(self, seat: int, news: Fault | str) -> None:
        if isinstance(news, Fault):
            self._faults.append(news)
        self._story.listen(seat, news)

    def end(self, record: Record) -> None:
        if not self._animated:
            self._print_position()
        else:
            self._paint(record.outcome.ranks.index(min(record.outcome.ranks)), pause=0)
            self._racing = False
            # The commentary has moved on, but a bot's author needs these.
            for fault in self._faults:
                self._story.listen(fault.seat, fault)
        self._story.end(record)
        if self._animated:
            self._print(wrapped(f"Seed {self._seed}", self._board.width, "dim"))

    def make_room(self) -> None:
        """Leave only the last of the commentary on the screen, for a prompt to follow."""
        if self._animated:
            self._out.write(_HOME + _ERASE_BELOW)
            self._print(self._latest_commentary(_LEAST_COMMENTARY))

    def _say(self, line: str) -> None:
        if not self._racing:
            print(line, file=self._out, flush=True)
        elif line:
            self._commentary.append(line.strip())

    def _print(self, lines: list[Text]) -> None:
        for line in rendered(lines, self._board.width, self._color):
            print(line, file=self._out, flush=True)

    def _print_position(self) -> None:
        if state := self._state:
            self._print(
                [Text(), *self._board.track(state), Text(), *self._board.cars(state, False)]
            )

    def _latest_commentary(self, height: int) -> list[Text]:
        lines: list[Text] = []
        for age, said in enumerate(reversed(self._commentary)):
            lines[:0] = wrapped(said, self._board.width, "dim" if age else "")[:height]
        return lines[-height:]

    def _paint(self, follow: int, pause: float, passing: Mapping[int, int] | None = None) -> None:
        """Show a frame for `pause` times the delay."""
        state, size = self._state, screen_size(self._out)
        if state is None or size is None:
            return
        self._board.resize(size.columns)
        # The cursor takes the last line: going past it would scroll the frame.
        board, height = self._board, size.lines - 1
        table = board.cars(state) + (board.dice(self._dice)[:2] or [Text()])
        room = height - 1 - len(table) - _LEAST_COMMENTARY
        lines = [board.heading(state), *board.track(state, room, follow, passing), *table]
        if height - len(lines) > _LEAST_COMMENTARY + 2:
            lines.insert(-len(table), Text())
            lines.append(Text())
        lines += self._latest_commentary(max(min(height - len(lines), _MOST_COMMENTARY), 1))

        frame = rendered(lines[:height], size.columns, self._color)
        self._out.write(_HOME + "".join(f"{_ERASE_LINE}{line}\n" for line in frame) + _ERASE_BELOW)
        self._out.flush()
        if pause and self._delay:
            time.sleep(pause * self._delay)
