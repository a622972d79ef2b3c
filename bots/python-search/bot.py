"""A starter bot that looks ahead on raceway's own engine. Its strategy is `choose` and `score`.

It tries each move, lets `greedy` play on for a turn or two, and scores where that leaves the cars.
Try next: look further, judge the last lap by who wins, spend more time on the close decisions.
"""

import argparse
import random
from itertools import islice

from raceway_cli import Position, serve

# Worths are in units of progress. `raceway tune` can search all of these.
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--samples", type=int, default=96, help="rolls to try, divided by the seats")
parser.add_argument("--width", type=int, default=6, help="moves to try")
parser.add_argument("--tile", type=float, default=5.0, help="the worth of a tile in Monza")
parser.add_argument("--attack", type=float, default=2.2, help="the worth of an attack card")
parser.add_argument("--card", type=float, default=0.4, help="the worth of any other card")
options = parser.parse_args()

TURN = 7.0  # the worth of a turn
WIN = 30.0
DOUBT = 0.3  # what a move must gain over greedy's


def choose(position: Position) -> int:
    """Return an index into position.legal."""
    decision = position.decision
    usual = position.setup.greedy()(position)
    others = [move for move in range(len(decision.legal)) if move != usual]
    # Cards are played before this turn's roll. A move matters for the roll of the next.
    turns = turns_taken(decision.state, decision.seat) + (1 if decision.kind == "play" else 2)
    samples = max(options.samples // position.players, 1)
    seed = random.getrandbits(32)  # every move meets the same dice

    def value_of(move: int) -> float:
        after = position.copy()
        after.play(move)
        return look_ahead(after, decision.seat, turns, samples, seed) - DOUBT * (move != usual)

    return max([usual, *others][: options.width], key=value_of)


def look_ahead(position: Position, seat: int, turns: int, samples: int, seed: int) -> float:
    """The mean score once `seat` has taken so many turns. It steps `position` in place."""
    greedy = position.setup.greedy()
    while not position.outcome and turns_taken(position.state, seat) < turns:
        if position.decision:
            position.play(greedy(position))
        elif samples == 1:
            position.sample(random.Random(seed))
            seed += 1
        else:
            outcomes = list(islice(position.chances(), samples + 1))
            if len(outcomes) > samples:  # too many to try them all
                seeds = random.Random(seed).sample(range(2**32), samples)
                return sum(look_ahead(position.copy(), seat, turns, 1, s) for s in seeds) / samples
            mean = 0.0
            for outcome, probability in outcomes:
                after = position.copy()
                after.roll(outcome)
                mean += probability * look_ahead(after, seat, turns, samples // len(outcomes), seed)
            return mean
    return score(position, seat)


def score(position: Position, seat: int) -> float:
    """How far `seat` is ahead of its best rival."""
    if position.outcome:
        return WIN * (2 * position.win_shares()[seat] - 1)
    state = position.state
    rivals = [other for other, car in enumerate(state.cars) if other != seat and not car.out]
    return standing(state, seat) - max((standing(state, other) for other in rivals), default=0)


def standing(state, seat: int) -> float:
    """A car's progress and what it holds, less the turns that this took."""
    car = state.cars[seat]
    worth = car.progress - TURN * turns_taken(state, seat)
    if hasattr(car, "tiles"):
        return worth + options.tile * (len(car.tiles) + car.rerolls)
    for kind, count in car.cards.items():
        worth += count * (options.attack if kind == "attack" else options.card)
    return worth - TURN * car.skips


def turns_taken(state, seat: int) -> int:
    """How many turns `seat` has had, missed ones included."""
    first, seats = getattr(state, "first", 0), len(state.cars)
    has_moved = (seat - first) % seats < (state.turn - first) % seats
    return state.round if has_moved else state.round - 1


if __name__ == "__main__":
    serve(choose)
