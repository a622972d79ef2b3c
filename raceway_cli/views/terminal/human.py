"""A person at the table, who is asked at a prompt and has no clock."""

from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from raceway_cli.errors import quoted
from raceway_cli.files.words import fold
from raceway_cli.games.game import Decision
from raceway_cli.games.setup import Setup
from raceway_cli.players.player import Player
from raceway_cli.views.drawing.looks import look_of
from raceway_cli.views.terminal.bands import car_mark
from raceway_cli.views.terminal.board import Sketch
from raceway_cli.views.terminal.lines import (
    BOLD,
    DIM,
    PLAIN_WIDTH,
    Line,
    flowed,
    rendered,
    screen,
    span,
    words,
    wrapped,
)
from raceway_cli.views.terminal.menus import menu_of

_STORY_LINES = 3
_ROAD_AHEAD = 8
_FILLERS = {"play", "give", "reroll", "with", "and", "on", "card", "cards"}
_HELP = (
    "A number: that move of the list.",
    "A move in words, such as {examples}.",
    "all: list every legal move.",
    "hint: what a strong bot would do.",
    "board: the whole board, and what its marks mean.",
    "quit, Ctrl-C or Ctrl-D: leave the game.",
)


class Human(Player):
    """Reads moves from `ask`. `make_room`, if given, is called before each decision is shown."""

    def __init__(
        self,
        setup: Setup,
        names: Sequence[str],
        hint: Callable[[Decision], int],
        ask: TextIO,
        out: TextIO,
        *,
        color: bool,
        make_room: Callable[[], None] | None = None,
    ) -> None:
        self._setup = setup
        self._names = names
        self._hint = hint
        self._ask = ask
        self._out = out
        self._color = color
        self._make_room = make_room
        self._menu = menu_of(setup, names)
        self._sketch = Sketch(look_of(setup), PLAIN_WIDTH, names)

    def choose(self, decision: Decision) -> int:
        """Raises KeyboardInterrupt when the person leaves."""
        offered = self._menu.sensible(decision)
        # The offered moves take the first numbers, and a move keeps its number in every list.
        order = dict.fromkeys([*offered, *range(len(decision.legal))])
        numbers = {index: number for number, index in enumerate(order, 1)}
        self._show(decision, numbers, offered)
        while True:
            typed = self._read(decision)
            match fold(typed):
                case "all" | "list":
                    self._print(self._listing(decision, numbers, numbers))
                case "hint":
                    self._say("Hint:")
                    self._print(self._listing(decision, numbers, [self._hint(decision)]))
                case "board":
                    self._show(decision, numbers, offered, whole=True)
                case "help" | "?" | "":
                    for line in _HELP:
                        self._say(line.format(examples=self._examples(decision, offered)))
                case "quit" | "exit":
                    raise KeyboardInterrupt
                case _:
                    meant = self._meant(typed, decision, numbers)
                    if len(meant) == 1:
                        return meant[0]
                    self._ask_again(typed, decision, numbers, meant)

    def _meant(self, typed: str, decision: Decision, numbers: dict[int, int]) -> list[int]:
        """The moves that fit what was typed: word for word, or else in any order."""
        said = _words(typed)
        if len(said) == 1 and said[0].isdecimal():
            return [index for index in numbers if str(numbers[index]) == said[0].lstrip("0")]
        known = {
            index: [_words(way) for way in (*self._menu.spellings(move), self._describe(move))]
            for index, move in enumerate(decision.legal)
        }
        fitting = [index for index in numbers if said in known[index]]
        fitting = fitting or [i for i in numbers if sorted(said) in map(sorted, known[i])]
        return self._menu.narrowed(decision, fitting)

    def _ask_again(
        self, typed: str, decision: Decision, numbers: dict[int, int], meant: list[int]
    ) -> None:
        if meant:
            self._say(f"That fits {len(meant)} moves. Which number?")
            self._print(self._listing(decision, numbers, meant))
        else:
            self._say(f"{quoted(typed, 24)} is no legal move. Type 1 to {len(numbers)}, or help.")

    def _show(
        self, decision: Decision, numbers: dict[int, int], offered: list[int], whole: bool = False
    ) -> None:
        size = screen(self._out)
        self._sketch.resize(size.columns if size else PLAIN_WIDTH)
        sketch, state = self._sketch, decision.state
        everything = f"all ({len(numbers)} moves), " * (len(numbers) > len(offered))
        example = self._examples(decision, offered, 1)
        ways = f"Type a number, a move like {example}, {everything}hint, board or help."
        below = [
            *sketch.cars(state),
            *sketch.dice(sketch.look.dice(state)),
            *self._listing(decision, numbers, offered),
            *wrapped(ways, sketch.width, DIM),
        ]
        if whole:
            self._print([[], *sketch.legend(), [], *sketch.track(state), [], *below])
            return
        if self._make_room:
            self._make_room()
        height = None
        if size:
            # The last lines of the story stay in view, unless that would hide the road ahead.
            room = size.lines - len(below) - 1
            height = max(room - _STORY_LINES - 1, min(room, _ROAD_AHEAD))
        self._print([[], *sketch.track(state, height, decision.seat), *below])

    def _listing(
        self, decision: Decision, numbers: dict[int, int], indices: Iterable[int]
    ) -> list[Line]:
        lines = []
        for index in indices:
            move = decision.legal[index]
            text = self._describe(move) + self._menu.remark(decision, move)
            number = [span(f"{numbers[index]:>4}.", BOLD)]
            lines += flowed([number, *words(text)], self._sketch.width, indent=6)
        return lines

    def _describe(self, move: object) -> str:
        return self._setup.describe(move, self._names)

    def _examples(self, decision: Decision, offered: list[int], most: int = 4) -> str:
        ways = (self._menu.spellings(decision.legal[index])[0] for index in offered)
        return ", ".join(f'"{way}"' for way in list(dict.fromkeys(ways))[:most])

    def _read(self, decision: Decision) -> str:
        seat, sketch = decision.seat, self._sketch
        asked = f" {self._names[seat]}, round {decision.state.round}, {decision.kind}:"
        prompt = [car_mark(sketch.look, seat), span(asked, BOLD)]
        print(*rendered([prompt], sketch.width, self._color), end=" ", file=self._out, flush=True)
        try:
            line = self._ask.readline()
        except UnicodeDecodeError:
            line = "\N{REPLACEMENT CHARACTER}\n"
        if not line or not self._ask.isatty():
            print(file=self._out)  # no Enter was echoed to end the prompt's line
        if not line:
            raise KeyboardInterrupt
        return line.strip()

    def _say(self, text: str) -> None:
        self._print(wrapped(text, self._sketch.width))

    def _print(self, lines: list[Line]) -> None:
        print(*rendered(lines, self._sketch.width, self._color), sep="\n", file=self._out)


def _words(text: str) -> list[str]:
    """What was said, without the words that say nothing, unless it has no others."""
    said = fold(text.replace(",", " ")).split("_")
    return [word for word in said if word not in _FILLERS] or said
