"""Monza's moves as numbered actions: the drives first, and then the choices of dice to reroll."""

from functools import cached_property
from itertools import combinations_with_replacement
from math import comb

from raceway_cli.engine.actions import Actions
from raceway_cli.games.monza.position import REROLL, MonzaPosition
from raceway_cli.games.monza.rules import MonzaRules
from raceway_cli.games.monza.track import Track


class MonzaActions(Actions[MonzaPosition]):
    """A drive is known by the space that it ends on, the dice that it uses, and its tiles."""

    def __init__(self, rules: MonzaRules, track: Track) -> None:
        self._track = track
        self._dice_counts = max(rules.dice, rules.turbo_dice) + 1
        self._tile_sets: int = 2 ** len(rules.colors) if rules.accelerators else 1
        self._drives = len(track.spaces) * self._dice_counts * self._tile_sets
        rerolls = comb(len(rules.colors) + rules.dice, rules.dice) if rules.rerolls else 0
        super().__init__(self._drives + rerolls)

    def of_moves(self, position: MonzaPosition) -> list[tuple[int, ...]]:
        if position.stage == REROLL:
            return [(self._rerolls[move.reroll],) for move in position.legal]
        moves = position.moves
        return [
            (self._drive(moves.end(index), len(path), moves.spent(index)),)
            for index, path in enumerate(moves.paths)
        ]

    def _drive(self, space: int, steps: int, tiles: int) -> int:
        dice = steps - tiles.bit_count()
        return (space * self._dice_counts + dice) * self._tile_sets + tiles

    @cached_property
    def _rerolls(self) -> dict[tuple[str, ...], int]:
        colors, sizes = self._track.colors, range(self._track.dice + 1)
        picks = (pick for size in sizes for pick in combinations_with_replacement(colors, size))
        return {pick: action for action, pick in enumerate(picks, self._drives)}
