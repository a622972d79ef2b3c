"""Monza's rules and board, put together."""

from collections.abc import Collection, Sequence
from typing import ClassVar, Self

from msgspec import Struct, structs

from raceway_cli.files.convert import convert
from raceway_cli.files.nodes import Node
from raceway_cli.games.events import counted, listed
from raceway_cli.games.game import Observer
from raceway_cli.games.monza.board import MonzaBoard, MonzaBoardFile, as_file, lay_out
from raceway_cli.games.monza.events import where
from raceway_cli.games.monza.game import Monza
from raceway_cli.games.monza.move_count import check_move_count
from raceway_cli.games.monza.rules import MonzaRules, resolve
from raceway_cli.games.monza.state import Drive, MonzaState, Reroll
from raceway_cli.games.monza.track import Track
from raceway_cli.games.setup import Setup, check_name


class MonzaSetup(Setup):
    game = "monza"
    rules_type = MonzaRules
    board_file_type = MonzaBoardFile
    board_type = MonzaBoard
    state_type = MonzaState
    move_types: ClassVar[dict[str, type[Struct]]] = {
        "reroll": Reroll,
        "move": Drive,
        "turbo": Drive,
        "bonus": Drive,
    }

    rules: MonzaRules
    board: MonzaBoard

    def __init__(self, rules: MonzaRules, board: MonzaBoard) -> None:
        self.rules = structs.replace(rules, board=board.name)
        self.board = board
        self.board_file = as_file(board)
        self.track = Track(rules, board)

    @classmethod
    def read(cls, rules: Node, board: Node) -> Self:
        with rules.locating():
            resolved = resolve(convert(rules, MonzaRules))
        with board.locating():
            file = convert(board, MonzaBoardFile)
            file = structs.replace(file, name=check_name(file.name, "name"))
            laid_out = lay_out(file, resolved.colors)
            check_move_count(laid_out, resolved)
        return cls(resolved, laid_out)

    @classmethod
    def board_file_of(cls, board: MonzaBoard) -> MonzaBoardFile:
        return as_file(board)

    def _new_game(
        self, players: int, seed: str, absent: Collection[int], watch: Observer | None
    ) -> Monza:
        return Monza(self.rules, self.track, players, seed, absent, watch)

    def car_color(self, seat: int) -> str:
        return self.rules.colors[seat]

    def describe(self, move: Drive | Reroll, names: Sequence[str]) -> str:
        if isinstance(move, Reroll):
            return f"reroll {listed(move.reroll)}" if move.reroll else "keep the dice"
        if not move.path:
            text = f"stay on {where(self.board.spaces[move.to])}"
        else:
            text = f"{counted(len(move.path), 'step')} to {where(self.board.spaces[move.to])}"
        if move.tiles:
            text += f", spending {listed(move.tiles)}"
        return text if move.bumps is None else f"{text}, bumping {names[move.bumps]}"
