"""Monza's rules and board, put together."""

from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec import Struct, structs

from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node
from raceway_cli.engine.decision import TurnKeys
from raceway_cli.engine.position import Policy, Position
from raceway_cli.engine.rules import check_name
from raceway_cli.engine.setup import Setup
from raceway_cli.games.monza.board import (
    MonzaBoard,
    MonzaBoardFile,
    as_file,
    check_move_count,
    lay_out,
    most_moves,
)
from raceway_cli.games.monza.events import where
from raceway_cli.games.monza.greedy import greedy
from raceway_cli.games.monza.position import Car, MonzaPosition
from raceway_cli.games.monza.resume import resume
from raceway_cli.games.monza.rules import MonzaRules, resolve
from raceway_cli.games.monza.state import Drive, MonzaState, Reroll
from raceway_cli.games.monza.track import Track
from raceway_cli.text import counted, listed

if TYPE_CHECKING:
    from raceway_cli.analysis.cache import TableCache
    from raceway_cli.analysis.learning.lookahead import Lookahead
    from raceway_cli.engine.actions import Actions
    from raceway_cli.engine.evaluator import Evaluator, Solver
    from raceway_cli.engine.features import Features
    from raceway_cli.engine.view import BoardUse, BoardView, Menu


class MonzaSetup(Setup):
    """Monza, as the rest of raceway sees it. Its optional parts are imported when asked for."""

    game = "monza"
    rules_type = MonzaRules
    board_file_type = MonzaBoardFile
    board_type = MonzaBoard
    board_key = "lanes"
    bot_checks = (("monza", {}, 2), ("monza-pro", {"bonus_move": True}, 4))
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
        self.track = Track(self.rules, board)
        self._starting_tiles = self.track.rolls.tiles_of(rules.colors if rules.accelerators else ())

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

    def line_up(self, players: int) -> MonzaPosition:
        rules, tiles = self.rules, self._starting_tiles
        return MonzaPosition(
            self, self.track, [Car(0, tiles, rules.rerolls, 0) for _ in range(players)]
        )

    def players_in(self, state: MonzaState) -> int:
        return len(state.cars)

    def resume(self, turn: TurnKeys) -> MonzaPosition:
        position = self.line_up(len(turn.state.cars))
        resume(position, turn, self.rules)
        return position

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

    def move_kind(self, move: Drive | Reroll, legal: Sequence[Any]) -> str:
        if isinstance(move, Reroll):
            return (
                f"reroll {counted(len(move.reroll), 'die', 'dice')}"
                if move.reroll
                else "keep the dice"
            )
        is_furthest = move.progress == max(other.progress for other in legal)
        kind = "drive furthest" if is_furthest else "drive less far" if move.path else "stay"
        kind += ", spending tiles" if move.tiles else ""
        return kind if move.bumps is None else f"{kind}, bumping"

    def explain(
        self, position: MonzaPosition, played: int, better: int, names: Sequence[str]
    ) -> str:
        from raceway_cli.games.monza.explaining import explain

        return explain(position, played, better, names)

    def progress(self, position: Position, seat: int) -> int:
        assert isinstance(position, MonzaPosition)
        return self.board.spaces[position.cars[seat].space].front

    def flaws(self) -> list[str]:
        from raceway_cli.games.monza.flaws import flaws

        return list(flaws(self.board, self.rules))

    def greedy(self) -> Policy:
        return greedy

    def evaluator(self, players: int, cache: Path | None) -> "Evaluator":
        from raceway_cli.engine.evaluator import Unsolved
        from raceway_cli.games.monza.analysis.estimate import MonzaEstimate
        from raceway_cli.games.monza.analysis.rough import RoughMonza

        try:
            return MonzaEstimate(self.track, self._tables(cache))
        except Unsolved:
            return RoughMonza(self.track)

    def features(self, players: int) -> "Features":
        from raceway_cli.games.monza.features import MonzaFeatures

        return MonzaFeatures(self.track, players)

    def lookahead(self, players: int, cache: Path | None) -> "Lookahead | None":
        from raceway_cli.engine.evaluator import Unsolved
        from raceway_cli.games.monza.analysis.lookahead import MonzaLookahead

        try:
            return MonzaLookahead(self.track, players, self._tables(cache))
        except Unsolved:
            return None

    def actions(self, players: int) -> "Actions":
        from raceway_cli.games.monza.actions import MonzaActions

        return MonzaActions(self.rules, self.track)

    def most_moves(self, players: int) -> int:
        # The most ways to pick dice come of a roll whose colors are spread evenly.
        colors, dice = len(self.rules.colors), self.rules.dice if self.rules.rerolls else 0
        rerolls = prod((dice + color) // colors + 1 for color in range(colors))
        return max(most_moves(self.board, self.rules), rerolls)

    def solver(self, cache: Path | None) -> "Solver":
        from raceway_cli.games.monza.analysis.solved import MonzaSolver

        return MonzaSolver(self.track, self._tables(cache))

    def view(self) -> "BoardView":
        from raceway_cli.games.monza.view import MonzaView

        return MonzaView(self.track)

    def menu(self, names: Sequence[str]) -> "Menu":
        from raceway_cli.games.monza.view import MonzaMenu

        return MonzaMenu(self.track)

    def board_use(self) -> "BoardUse":
        from raceway_cli.games.monza.board_use import MonzaUse

        return MonzaUse(self.board)

    def _tables(self, folder: Path | None) -> "TableCache":
        from raceway_cli.analysis.cache import TableCache

        return TableCache(folder, self.digest)
