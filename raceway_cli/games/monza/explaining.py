"""What one move of Monza would have led to that another did not, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from raceway_cli.games.monza.position import MOVE, MonzaPosition
from raceway_cli.games.monza.rules import TIRE
from raceway_cli.games.monza.state import Drive, Reroll
from raceway_cli.text import counted, listed


def explain(position: MonzaPosition, played: int, better: int, names: Sequence[str]) -> str:
    """A sentence or two, or nothing if no plain fact speaks for the better move."""
    made, best = position.legal[played], position.legal[better]
    if isinstance(best, Reroll):
        return _of_reroll(position, best)
    if best.finishes:
        if not made.finishes:
            return "That finishes the race."
        return "Of the cars that finish in a round, the one that takes the fewest steps wins."
    gains = list(_gains(position, made, best, names))
    sentences = [f"That {listed(gains)}."] if gains else []
    later = [names[seat] for seat in position.racing_from(0) if seat > position.turn]
    if made.finishes and later:
        steps = counted(position.used + len(made.path), "step")
        rivals = later[0] if len(later) == 1 else "the cars after it"
        sentences.append(
            f"The finish in the fewest steps wins, and {rivals} could still match or beat {steps} "
            "in this round."
        )
    return " ".join(sentences)


def _gains(
    position: MonzaPosition, made: Drive, best: Drive, names: Sequence[str]
) -> Iterator[str]:
    track = position.track

    def earns_turbo(drive: Drive) -> bool:
        steps, tiles = len(drive.path), len(drive.tiles)
        return position.stage == MOVE and track.earns_turbo(drive.to, steps, tiles)

    def ways_on(drive: Drive) -> int:
        return len({track.spaces[to].color for to in track.spaces[drive.to].next} - {TIRE})

    if best.bumps is not None and best.bumps != made.bumps:
        occupied = [
            car.space
            for seat, car in enumerate(position.cars)
            if seat != position.seat and not position.is_out(seat)
        ]
        back = track.bumped_to(best.to, occupied)
        yield f"sends {names[best.bumps]} back to {f'space {back}' if back else 'the start'}"
    if earns_turbo(best) and not earns_turbo(made):
        yield "earns the turbo"
    if kept := [color for color in made.tiles if color not in best.tiles]:
        yield f"keeps the {listed(kept)} {'tile' if len(kept) == 1 else 'tiles'}"
    if made.finishes:
        yield from ["waits for a finish in fewer steps"] if best.bumps is None else []
    elif best.progress > made.progress:
        yield "ends further ahead"
    elif track.finish in track.spaces[best.to].next:
        yield "stops where any die reaches the finish"
    elif ways_on(best) > ways_on(made):
        yield f"stops where {ways_on(best)} colors lead on, not {ways_on(made)}"


def _of_reroll(position: MonzaPosition, best: Reroll) -> str:
    if not best.reroll:
        return "That keeps the extra-roll tile for a later turn."
    kept = list((Counter(position.state.dice) - Counter(best.reroll)).elements())
    if not kept:
        return "That starts afresh."
    drives = position.track.drives(position.cars[position.seat].space, tuple(kept))
    steps = max(len(drive.path) for drive in drives)
    pay = f", enough for {counted(steps, 'step')}" if steps else ""
    return f"That keeps {listed(kept)}{pay}."
