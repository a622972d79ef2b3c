"""Which of Monza's moves a person is offered, and how people say them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from raceway_cli.engine.decision import Decision
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.games.monza.state import Drive, Reroll
from raceway_cli.games.monza.view import MonzaView
from raceway_cli.views.terminal.menu import SHORT_LIST, Menu


class MonzaMenu(Menu):
    def __init__(self, setup: MonzaSetup) -> None:
        self._setup = setup
        self._letter = {color: face.mark for color, face in MonzaView(setup).faces.items()}

    def sensible(self, decision: Decision) -> list[int]:
        if len(decision.legal) <= SHORT_LIST:
            return list(range(len(decision.legal)))
        picks = self._rerolls(decision) if decision.kind == "reroll" else self._drives(decision)
        return sorted(list(dict.fromkeys(picks))[:SHORT_LIST])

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
        for drive in track.drives(state.cars[decision.seat].space, state.dice):
            left = Counter(state.dice) - Counter(spaces[space].color for space in drive.path)
            yield index_of[track.rolls.dice_colors(track.rolls.dice_of(left.elements()))]

    def _earns_turbo(self, decision: Decision, drive: Drive) -> bool:
        track = self._setup.track
        return decision.kind == "move" and track.earns_turbo(
            drive.to, len(drive.path), len(drive.tiles)
        )

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Of drives to one space, drop those that waste a tile, miss the turbo or take longer."""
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
        earns_turbo = isinstance(move, Drive) and self._earns_turbo(decision, move)
        return "; earns the turbo" if earns_turbo else ""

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
