"""What one move of Rolling Raceway would have led to that another did not, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from raceway_cli.engine.dice import distinct_totals
from raceway_cli.games.rolling_raceway.events import tell_cards
from raceway_cli.games.rolling_raceway.position import RacewayPosition
from raceway_cli.games.rolling_raceway.state import CardSet, Give
from raceway_cli.text import counted, listed

# Less than these would not show in the figures, as they are rounded.
_LEAST_CHANCE, _LEAST_SQUARES = 0.01, 0.1


class _Prospect(NamedTuple):
    """The roll after a move: its mean distance, and the chances of finishing and of a stall."""

    squares: float
    finish: float
    miss: float


def explain(position: RacewayPosition, played: int, better: int, names: Sequence[str]) -> str:
    """A sentence, or nothing if no plain fact speaks for the better move."""
    best = position.legal[better]
    if isinstance(best, Give):
        hand = Counter(position.cars[best.to].cards) + Counter(best.give)
        return f"That leaves {names[best.to]} with {tell_cards(dict(sorted(hand.items())))}."
    gains = list(_gains(position, played, better))
    return f"That {listed(gains)}." if gains else ""


def _gains(position: RacewayPosition, played: int, better: int) -> Iterator[str]:
    was, would = _prospect(position, played), _prospect(position, better)
    if would.finish >= was.finish + _LEAST_CHANCE:
        yield f"finishes on {would.finish:.0%} of rolls instead of {was.finish:.0%}"
    elif would.squares >= was.squares + _LEAST_SQUARES:
        yield f"drives {would.squares - was.squares:.1f} squares further on average"
    if would.miss <= was.miss - _LEAST_CHANCE:
        yield f"cuts the risk of missing a turn from {was.miss:.0%} to {would.miss:.0%}"
    made: CardSet = position.legal[played]
    best: CardSet = position.legal[better]
    kept = made.count - (best.count if best.card == made.card else 0)
    if kept > 0:
        yield f"keeps {counted(kept, f'{made.card} card')} for later"


def _prospect(position: RacewayPosition, move: int) -> _Prospect:
    after = position.copy()
    assert isinstance(after, RacewayPosition)
    after.apply_move(move)
    track, car, start = after.track, after.cars[after.turn], position.cars[position.turn].progress
    squares = finish = miss = 0.0
    for pips, chance in distinct_totals(after.dice, track.sides):
        assert isinstance(pips, int)
        landing = track.land(car.progress, pips + after.added, after.guard, car.shield)
        squares += chance * (min(landing.progress, track.goal) - start)
        finish += chance * (landing.progress >= track.goal)
        miss += chance * (landing.skip > 0 and not landing.again)
    return _Prospect(squares, finish, miss)
