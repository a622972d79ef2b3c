"""Rolling Raceway's rules and board, put together."""

from collections.abc import Collection, Sequence
from typing import ClassVar, Self

from msgspec import Struct, structs

from raceway_cli.files.convert import convert
from raceway_cli.files.nodes import Node
from raceway_cli.games.game import Observer
from raceway_cli.games.rolling_raceway.board import RacewayBoard, RacewayBoardFile, as_file, lay_out
from raceway_cli.games.rolling_raceway.events import tell_cards, tell_set
from raceway_cli.games.rolling_raceway.game import RollingRaceway
from raceway_cli.games.rolling_raceway.rules import RacewayRules, resolve
from raceway_cli.games.rolling_raceway.state import CardSet, Give, RacewayState
from raceway_cli.games.rolling_raceway.track import Track
from raceway_cli.games.setup import Setup, check_name


class RacewaySetup(Setup):
    game = "rolling-raceway"
    rules_type = RacewayRules
    board_file_type = RacewayBoardFile
    board_type = RacewayBoard
    state_type = RacewayState
    move_types: ClassVar[dict[str, type[Struct]]] = {"play": CardSet, "give": Give}

    rules: RacewayRules
    board: RacewayBoard

    def __init__(self, rules: RacewayRules, board: RacewayBoard) -> None:
        self.rules = structs.replace(rules, board=board.name)
        self.board = board
        self.board_file = as_file(board)
        self.track = Track(self.rules, board)

    @classmethod
    def read(cls, rules: Node, board: Node) -> Self:
        with rules.locating():
            resolved = resolve(convert(rules, RacewayRules))
        with board.locating():
            file = convert(board, RacewayBoardFile)
            file = structs.replace(file, name=check_name(file.name, "name"))
            return cls(resolved, lay_out(file, resolved))

    @classmethod
    def board_file_of(cls, board: RacewayBoard) -> RacewayBoardFile:
        return as_file(board)

    def _new_game(
        self, players: int, seed: str, absent: Collection[int], watch: Observer | None
    ) -> RollingRaceway:
        return RollingRaceway(self.track, players, seed, absent, watch)

    def describe(self, move: CardSet | Give, names: Sequence[str]) -> str:
        if isinstance(move, Give):
            return f"give {tell_cards(move.give)} to {names[move.to]}"
        if move.card is None:
            return "play no cards"
        effect = self.rules.cards[move.card][move.count - 1]
        target = "" if move.target is None else names[move.target]
        return f"play {move.count} {move.card}: {tell_set(effect, target)}"
