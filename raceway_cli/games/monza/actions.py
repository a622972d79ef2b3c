"""Monza's moves as numbered actions: the drives first, and then the choices of dice to reroll.

A drive's number is `(space * (dice + 1) + dice used) * tile sets + tiles spent`. Here `dice` is the
larger of the rules' `dice` and `turbo_dice`, and a bonus step counts as one die. With accelerators
there are 2^colors tile sets, in which the first color is the lowest bit. Otherwise there is one.

With `rerolls`, each set of dice to roll again follows, by the number of dice and then by color.
"""

from itertools import combinations_with_replacement
from math import comb

from raceway_cli.engine.actions import Actions
from raceway_cli.games.monza.position import REROLL, MonzaPosition
from raceway_cli.games.monza.routes import Moves
from raceway_cli.games.monza.rules import MonzaRules
from raceway_cli.games.monza.track import Track


class MonzaActions(Actions[MonzaPosition]):
    """A drive is known by the space that it ends on, the dice that it uses, and its tiles."""

    def __init__(self, rules: MonzaRules, track: Track) -> None:
        self._track = track
        self._dice_counts: int = max(rules.dice, rules.turbo_dice) + 1
        self._tile_sets: int = 2 ** len(rules.colors) if rules.accelerators else 1
        self._drives = len(track.spaces) * self._dice_counts * self._tile_sets
        self._tile_counts = [tiles.bit_count() for tiles in range(self._tile_sets)]
        self._rerolls: dict[int, int] = {}  # by the set of dice; listed once it is needed
        rerolls = comb(len(rules.colors) + rules.dice, rules.dice) if rules.rerolls else 0
        super().__init__(self._drives + rerolls)

    def of_moves(self, position: MonzaPosition) -> list[int]:
        if position.stage == REROLL:
            rerolls = self._rerolls = self._rerolls or self._list_rerolls()
            return [rerolls[pick] for pick in self._track.rolls.rerolls(position.dice).picks]
        moves = position.moves
        if moves.actions is None:
            moves.actions = [self._drive(moves, index) for index in range(position.choices)]
        return moves.actions

    def _drive(self, moves: Moves, index: int) -> int:
        tiles = moves.spent(index)
        dice = len(moves.paths[index]) - self._tile_counts[tiles]
        return (moves.end(index) * self._dice_counts + dice) * self._tile_sets + tiles

    def _list_rerolls(self) -> dict[int, int]:
        track, sizes = self._track, range(self._track.dice + 1)
        picks = [each for n in sizes for each in combinations_with_replacement(track.colors, n)]
        return {track.rolls.dice_of(pick): self._drives + n for n, pick in enumerate(picks)}
