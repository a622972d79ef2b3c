"""Which of Rolling Raceway's moves a person is offered, and how people say them."""

from collections.abc import Sequence
from math import ceil

from raceway_cli.engine.decision import Decision
from raceway_cli.games.rolling_raceway.state import CardSet, Give
from raceway_cli.views.terminal.menu import SHORT_LIST, Menu

_MOST_SETS = 10


class RacewayMenu(Menu):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def sensible(self, decision: Decision) -> list[int]:
        moves, cars = decision.legal, decision.state.cars
        if decision.kind == "give":
            # Gifts are in order of their counts, so an even sample has every sort.
            return list(range(0, len(moves), ceil(len(moves) / SHORT_LIST)))
        if len(moves) <= _MOST_SETS:
            return list(range(len(moves)))
        targets = {move.target for move in moves} - {None}
        leader = max(targets, key=lambda seat: cars[seat].progress, default=None)
        aimed = [index for index, move in enumerate(moves) if move.target in (None, leader)]
        return aimed[:_MOST_SETS]

    def spellings(self, move: CardSet | Give) -> list[str]:
        if isinstance(move, Give):
            return [" ".join(f"{count} {kind}" for kind, count in move.give.items() if count)]
        if move.card is None:
            return ["none", "no cards", "pass", "roll"]
        sets = [f"{move.count} {move.card}", move.card]
        if move.target is None:
            return sets
        targets = (self._names[move.target], f"@{move.target}", "")
        return [f"{cards} {target}".strip() for cards in sets for target in targets]
