"""What `validate` warns of in Rolling Raceway, found by trying every roll from every place.

A square or the finish counts as within reach if any card that a player may come to hold helps. So
a warning that something cannot be is certain.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.rolling_raceway.analysis.turns import all_turns, fewest_turns
from raceway_cli.games.rolling_raceway.board import RacewayBoard
from raceway_cli.games.rolling_raceway.rules import Guard, RacewayRules, SetEffect
from raceway_cli.games.rolling_raceway.track import Track
from raceway_cli.text import abridged, counted

MAX_HOPS = 1_000_000


class _TooLarge(Exception):
    """There are more rolls than a check should take the time for."""


def flaws(rules: RacewayRules, board: RacewayBoard) -> Iterator[str]:
    """Squares that no car comes to, and games that cannot or may never finish."""
    track = Track(rules, board)  # a new one, since its table of landings is not worth keeping
    try:
        reach = _Reach(track)
    except _TooLarge:
        yield f"too large to check that the race can finish: it has over {MAX_HOPS:,} moves to try"
        return
    if missed := [index for index in range(track.lap) if index not in reach.squares]:
        yield f"no car can land on {abridged([track.square_name(index) for index in missed])}"

    if track.goal not in reach.places:
        farthest = track.where(max(reach.places))
        yield f"the race cannot be finished: no car ends a roll beyond {farthest}"
    elif stuck := reach.stuck():
        yield (
            f"the race may never finish: {'without a card, ' if reach.kinds else ''}no dice take "
            f"a car to the finish from {abridged([track.where(place) for place in stuck])}"
        )
    if not reach.kinds:
        yield from _too_few_rounds(track)


def _too_few_rounds(track: Track) -> Iterator[str]:
    with suppress(Unsolved):
        fewest = fewest_turns(all_turns(track))
        if fewest and fewest > track.rules.max_rounds:
            yield (
                f"the race cannot be finished: the luckiest car needs {counted(fewest, 'round')}, "
                f"and max_rounds is {track.rules.max_rounds:,}"
            )


class _Reach:
    """The `places` where a car can stop, the `squares` it can land on, and the cards it can get."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._hops = 0
        self._sources: dict[int, set[int]] = defaultdict(set)  # by end, the starts of plain rolls
        self.kinds = {kind for kind, held in track.starting_cards.items() if held}
        known = -1
        while known < len(self.kinds):  # a new kind of card may open new ways
            known = len(self.kinds)
            self.places, self.squares = {0}, {0}
            self._explore([effect for kind in self.kinds for effect in track.rules.cards[kind]])

    def _explore(self, sets: list[SetEffect]) -> None:
        track, queue = self._track, [0]
        while queue:
            start = queue.pop()
            ends = self._roll(start, track.dice, 0, None)
            for end in ends:
                self._sources[end].add(start)
            for effect in sets:
                ends |= self._play(start, effect)
            queue += ends - self.places - {track.goal}
            self.places |= ends

    def _play(self, start: int, effect: SetEffect) -> set[int]:
        if effect.push and self._track.is_plain(start):
            self.squares.add(max(start - effect.push, 0) % self._track.lap)
            return {max(start - effect.push, 0)}
        added = effect.add or effect.add_if_shared or 0
        if added or effect.dice or effect.guard:
            guard = "ignore" if effect.guard == "shield" else effect.guard
            return self._roll(start, effect.dice or self._track.dice, added, guard)
        return set()

    def _roll(self, start: int, dice: int, added: int, guard: Guard | None) -> set[int]:
        track, ends = self._track, set()
        for total in range(dice, dice * track.sides + 1):
            landing = track.land(start, total + added, guard, False)
            ends.add(min(landing.progress, track.goal))
            self.squares.update(hop % track.lap for _, hop in landing.hops if hop < track.goal)
            if landing.draw:
                self.kinds.add(landing.draw)
            self._hops += len(landing.hops)
            if self._hops > MAX_HOPS:
                raise _TooLarge
            if track.rules.finish != "bounce" and start + total + added > track.goal:
                break  # every higher total does the same
        return ends

    def stuck(self) -> list[int]:
        """The places from which the dice alone never lead to the goal."""
        free, queue = {self._track.goal}, [self._track.goal]
        while queue:
            found = self._sources[queue.pop()] - free
            free |= found
            queue += found
        return sorted(self.places - free)
