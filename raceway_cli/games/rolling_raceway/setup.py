"""Rolling Raceway's rules and board, put together."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from msgspec import Struct, structs

from raceway_cli.config.convert import convert
from raceway_cli.config.nodes import Node
from raceway_cli.engine.decision import TurnKeys
from raceway_cli.engine.position import Policy
from raceway_cli.engine.rules import check_name
from raceway_cli.engine.setup import Setup
from raceway_cli.games.rolling_raceway.board import RacewayBoard, RacewayBoardFile, as_file, lay_out
from raceway_cli.games.rolling_raceway.events import tell_cards, tell_set
from raceway_cli.games.rolling_raceway.greedy import Greedy
from raceway_cli.games.rolling_raceway.position import Car, RacewayPosition
from raceway_cli.games.rolling_raceway.resume import resume
from raceway_cli.games.rolling_raceway.rules import RacewayRules, resolve
from raceway_cli.games.rolling_raceway.state import CardSet, Give, RacewayState
from raceway_cli.games.rolling_raceway.track import Track

if TYPE_CHECKING:
    from raceway_cli.analysis.cache import TableCache
    from raceway_cli.engine.actions import Actions
    from raceway_cli.engine.evaluator import Evaluator, Solver
    from raceway_cli.engine.features import Features
    from raceway_cli.engine.view import BoardUse, BoardView, Menu


class RacewaySetup(Setup):
    """Rolling Raceway, as the rest of raceway sees it. Its optional parts load when asked for."""

    game = "rolling-raceway"
    rules_type = RacewayRules
    board_file_type = RacewayBoardFile
    board_type = RacewayBoard
    board_key = "squares"
    board_looks = ("count_from",)
    bot_checks = (("rolling-raceway", {}, 4),)
    state_type = RacewayState
    move_types: ClassVar[dict[str, type[Struct]]] = {"play": CardSet, "give": Give}

    rules: RacewayRules
    board: RacewayBoard

    def __init__(self, rules: RacewayRules, board: RacewayBoard) -> None:
        self.rules = structs.replace(rules, board=board.name)
        self.board = board
        self.board_file = as_file(board)
        self.track = Track(self.rules, board)
        self._greedy = Greedy(self.track)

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

    def line_up(self, players: int) -> RacewayPosition:
        hand = self.track.sets.hand(self.track.starting_cards)
        return RacewayPosition(self, self.track, [Car(0, hand, False, 0) for _ in range(players)])

    def players_in(self, state: RacewayState) -> int:
        return len(state.cars)

    def resume(self, turn: TurnKeys) -> RacewayPosition:
        position = self.line_up(len(turn.state.cars))
        resume(position, turn)
        return position

    def describe(self, move: CardSet | Give, names: Sequence[str]) -> str:
        if isinstance(move, Give):
            return f"give {tell_cards(move.give)} to {names[move.to]}"
        if move.card is None:
            return "play no cards"
        effect = self.rules.cards[move.card][move.count - 1]
        target = "" if move.target is None else names[move.target]
        return f"play {move.count} {move.card}: {tell_set(effect, target)}"

    def move_kind(self, move: CardSet | Give, legal: Sequence[Any]) -> str:
        if isinstance(move, Give):
            return "give cards"
        return "play no cards" if move.card is None else f"play {move.count} {move.card}"

    def explain(
        self, position: RacewayPosition, played: int, better: int, names: Sequence[str]
    ) -> str:
        from raceway_cli.games.rolling_raceway.explaining import explain

        return explain(position, played, better, names)

    def flaws(self) -> list[str]:
        from raceway_cli.games.rolling_raceway.flaws import flaws

        return list(flaws(self.rules, self.board))

    def greedy(self) -> Policy:
        return self._greedy.choose

    def evaluator(self, players: int, cache: Path | None) -> "Evaluator":
        from raceway_cli.games.rolling_raceway.analysis.estimate import RacewayEstimate

        return RacewayEstimate(self.track, players, self._tables(cache))

    def features(self, players: int) -> "Features":
        from raceway_cli.games.rolling_raceway.features import RacewayFeatures

        return RacewayFeatures(self.track, players)

    def actions(self, players: int) -> "Actions":
        from raceway_cli.games.rolling_raceway.actions import RacewayActions

        return RacewayActions(self.rules, players)

    def solver(self, cache: Path | None) -> "Solver":
        from raceway_cli.games.rolling_raceway.analysis.solved import RacewaySolver

        return RacewaySolver(self.track, self._tables(cache))

    def view(self) -> "BoardView":
        from raceway_cli.games.rolling_raceway.view import RacewayView

        return RacewayView(self.track)

    def menu(self, names: Sequence[str]) -> "Menu":
        from raceway_cli.games.rolling_raceway.view import RacewayMenu

        return RacewayMenu(names)

    def board_use(self) -> "BoardUse":
        from raceway_cli.games.rolling_raceway.board_use import RacewayUse

        return RacewayUse(self.track)

    def _tables(self, folder: Path | None) -> "TableCache":
        from raceway_cli.analysis.cache import TableCache

        return TableCache(folder, self.digest)
