"""What the human's prompt knows of each game: the moves worth listing, and how people say them."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import ceil
from typing import Any

from raceway_cli.games.game import Decision
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Drive, Reroll
from raceway_cli.games.rolling_raceway.state import CardSet, Give
from raceway_cli.games.setup import Setup
from raceway_cli.views.drawing.monza import MonzaLook

_SHORT_LIST = 6
_MOST_SETS = 10


class Menu(ABC):
    @abstractmethod
    def sensible(self, decision: Decision) -> list[int]:
        """The indices of the few legal moves that are offered unasked."""

    @abstractmethod
    def spellings(self, move: Any) -> list[str]:
        """The ways to type a move, the plainest first. Several moves may share one."""

    def remark(self, decision: Decision, move: Any) -> str:
        """What to add to a move's description."""
        return ""

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Of several moves that fit what was typed, those that could have been meant."""
        return fitting


def menu_of(setup: Setup, names: Sequence[str]) -> Menu:
    return MonzaMenu(setup) if isinstance(setup, MonzaSetup) else RacewayMenu(names)


class MonzaMenu(Menu):
    def __init__(self, setup: MonzaSetup) -> None:
        self._setup = setup
        self._letter = {color: face.mark for color, face in MonzaLook(setup).faces.items()}

    def sensible(self, decision: Decision) -> list[int]:
        if len(decision.legal) <= _SHORT_LIST:
            return list(range(len(decision.legal)))
        picks = self._rerolls(decision) if decision.kind == "reroll" else self._drives(decision)
        return sorted(list(dict.fromkeys(picks))[:_SHORT_LIST])

    def _drives(self, decision: Decision) -> Iterable[int]:
        """The best move for each thing that a driver may want, then the furthest without tiles."""
        drives: Sequence[Drive] = decision.legal
        # Sorting keeps the order of the legal moves, furthest first, among those of one price.
        thrifty = sorted(range(len(drives)), key=lambda index: len(drives[index].tiles))
        wishes: list[Callable[[Drive], object]] = [
            lambda drive: True,
            lambda drive: drive.finishes,
            lambda drive: self._earns_turbo(decision, drive),
            lambda drive: drive.bumps is not None,
            lambda drive: len(drive.tiles) == 1 and drive.progress > drives[thrifty[0]].progress,
        ]
        yield 0
        for wish in wishes:
            yield from [index for index in thrifty if wish(drives[index])][:1]
        ends: dict[int, int] = {}
        for index in thrifty:
            yield ends.setdefault(drives[index].to, index)

    def _rerolls(self, decision: Decision) -> Iterable[int]:
        """None, all, or the dice that one of the furthest moves would leave over."""
        state, spaces = decision.state, self._setup.board.spaces
        index_of = {move.reroll: index for index, move in enumerate(decision.legal)}
        yield from (0, len(decision.legal) - 1)
        track = self._setup.track
        for drive in track.drives(state.cars[decision.seat].space, state.dice, ()):
            left = Counter(state.dice) - Counter(spaces[space].color for space in drive.path)
            yield index_of[track.in_order(list(left.elements()))]

    def _earns_turbo(self, decision: Decision, drive: Drive) -> bool:
        rules = self._setup.rules
        used_all = len(drive.path) - len(drive.tiles) == rules.dice and not drive.finishes
        return bool(rules.turbo_dice) and decision.kind == "move" and used_all

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Nobody means to waste a tile, miss the turbo, or take the long way round."""
        drives = decision.legal
        if decision.kind == "reroll" or len({drives[index].to for index in fitting}) > 1:
            return fitting
        # At the finish a tile may buy fewer steps, so there it is the driver's choice.
        free = [
            index for index in fitting if not drives[index].tiles and not drives[index].finishes
        ]
        best: dict[tuple[str, ...], int] = {}
        for index in sorted(free or fitting):
            drive = drives[index]
            if drive.tiles not in best or self._earns_turbo(decision, drive):
                best[drive.tiles] = index
        return list(best.values())

    def remark(self, decision: Decision, move: Drive | Reroll) -> str:
        return "; earns the turbo" * (isinstance(move, Drive) and self._earns_turbo(decision, move))

    def spellings(self, move: Drive | Reroll) -> list[str]:
        if isinstance(move, Reroll):
            return self._colors(move.reroll) if move.reroll else ["keep", "none"]
        space = self._setup.board.spaces[move.to]
        ends = [f"{self._letter[space.color]}{space.id}" if space.lane is not None else space.color]
        # An id alone would be taken for a number of the list.
        ends += [f"to {ends[0]}", *(f"{word} {space.id}" for word in ("to", "space", "to space"))]
        ends += [] if move.path else ["stay", "none"]
        tiles = self._colors(move.tiles) if move.tiles else ["no tiles"]
        return ends + [f"{end} with {spent}" for end in ends for spent in tiles]

    def _colors(self, colors: Sequence[str]) -> list[str]:
        letters = [self._letter[color] for color in colors]
        return [" ".join(letters), "".join(letters), " ".join(colors)]


class RacewayMenu(Menu):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def sensible(self, decision: Decision) -> list[int]:
        moves, cars = decision.legal, decision.state.cars
        if decision.kind == "give":
            # Gifts are in order of their counts, so an even sample has every sort.
            return list(range(0, len(moves), ceil(len(moves) / _SHORT_LIST)))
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
