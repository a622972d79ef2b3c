"""A person at the table, who is asked at a prompt and has no clock."""

from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from rich.text import Text

from raceway_cli.engine.decision import Decision, to_json
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.engine.view import Menu
from raceway_cli.players.player import Player
from raceway_cli.text import fold, quoted
from raceway_cli.views.terminal.bands import car_mark
from raceway_cli.views.terminal.board import TextBoard
from raceway_cli.views.terminal.styled import (
    PLAIN_WIDTH,
    flowed,
    rendered,
    screen_size,
    styled,
    words,
    wrapped,
)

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
    """A player who types moves into `ask`. `make_room` is called before a decision is shown."""

    def __init__(
        self,
        setup: Setup,
        names: Sequence[str],
        hint: Callable[[Position], int],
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
        self._menu = setup.menu(names) or Menu()
        view = setup.view()
        self._board = TextBoard(view, PLAIN_WIDTH, names) if view else None
        self._width = PLAIN_WIDTH

    def choose(self, position: Position) -> int:
        """Ask until a legal move is typed. Raises KeyboardInterrupt when the person leaves."""
        decision = position.decision
        assert decision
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
                    self._print(self._listing(decision, numbers, [self._hint(position)]))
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
        size = screen_size(self._out)
        self._width = size.columns if size else PLAIN_WIDTH
        board, state = self._board, decision.state
        everything = f"all ({len(numbers)} moves), " if len(numbers) > len(offered) else ""
        example = self._examples(decision, offered, 1)
        ways = f"Type a number, a move like {example}, {everything}hint, board or help."
        moves = [*self._listing(decision, numbers, offered), *wrapped(ways, self._width, "dim")]
        if board is None:
            self._print([Text(), *wrapped(to_json(state).replace(",", ", "), self._width), *moves])
            return
        board.resize(self._width)
        below = [*board.cars(state), *board.dice(board.view.dice(state)), *moves]
        if whole:
            self._print([Text(), *board.legend(), Text(), *board.track(state), Text(), *below])
            return
        if self._make_room:
            self._make_room()
        height = None
        if size:
            # The last lines of the story stay in view, unless that would hide the road ahead.
            room = size.lines - len(below) - 1
            height = max(room - _STORY_LINES - 1, min(room, _ROAD_AHEAD))
        self._print([Text(), *board.track(state, height, decision.seat), *below])

    def _listing(
        self, decision: Decision, numbers: dict[int, int], indices: Iterable[int]
    ) -> list[Text]:
        lines = []
        for index in indices:
            move = decision.legal[index]
            text = self._describe(move) + self._menu.remark(decision, move)
            number = styled(f"{numbers[index]:>4}.", "bold")
            lines += flowed([number, *words(text)], self._width, indent=6)
        return lines

    def _describe(self, move: object) -> str:
        return self._setup.describe(move, self._names)

    def _examples(self, decision: Decision, offered: list[int], most: int = 4) -> str:
        moves = (decision.legal[index] for index in offered)
        ways = ([*self._menu.spellings(move), self._describe(move)][0] for move in moves)
        return ", ".join(f'"{way}"' for way in list(dict.fromkeys(ways))[:most])

    def _read(self, decision: Decision) -> str:
        seat = decision.seat
        asked = f" {self._names[seat]}, round {decision.state.round}, {decision.kind}:"
        mark = car_mark(self._board.view, seat) if self._board else styled(f"@{seat}")
        prompt = mark + styled(asked, "bold")
        print(*rendered([prompt], self._width, self._color), end=" ", file=self._out, flush=True)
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
        self._print(wrapped(text, self._width))

    def _print(self, lines: list[Text]) -> None:
        print(*rendered(lines, self._width, self._color), sep="\n", file=self._out)


def _words(text: str) -> list[str]:
    """The words that were typed, without fillers such as "play" unless there are no others."""
    said = fold(text.replace(",", " ")).split("_")
    return [word for word in said if word not in _FILLERS] or said
