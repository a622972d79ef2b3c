"""From a `turn` message to a position of Rolling Raceway, if the rules allow one like it."""

from raceway_cli.engine.decision import TurnKeys
from raceway_cli.engine.rules import check_rounds, require, require_within
from raceway_cli.games.rolling_raceway.position import GIVE, STAGES, RacewayPosition
from raceway_cli.games.rolling_raceway.rules import MAX_EXTRA_ROLLS
from raceway_cli.games.rolling_raceway.state import OwedRolls, RacewayCar, RacewayState
from raceway_cli.games.rolling_raceway.track import Track
from raceway_cli.text import listed

_MAX_CARDS = 10**9


def resume(position: RacewayPosition, turn: TurnKeys) -> None:
    """Put a new position where the message has it. Raises Problem."""
    track, stage = position.track, STAGES[turn.decision]
    state: RacewayState = turn.state
    check_rounds(state, track.max_rounds)
    require_within(state.first, 0, len(state.cars) - 1, "first")
    for seat, car in enumerate(state.cars):
        _check_car(car, track, ("cars", seat))

    mover = state.cars[state.turn]
    if stage == GIVE:
        on_bandit = track.squares[mover.square].effect.rob
        require(on_bandit, "at `give` the mover stands on a bandit", "cars", state.turn, "square")
    else:
        require(not mover.skips, "the mover owes a turn, so it cannot play", "cars", state.turn)
    if state.owed:
        _check_owed(state.owed, track, stage)
    owed = state.owed or OwedRolls(0, 0, None)
    position.load(state, (stage, (0, 0, owed.guard, owed.made), (0, 0, 0), owed.rolls))
    require(position.choices, "the bandit finds nothing to take, so nobody is asked to `give`")


def _check_owed(owed: OwedRolls, track: Track, stage: int) -> None:
    earned = track.has_again_on or any(square.effect.again for square in track.squares)
    require(earned, "these rules never leave a roll owed at a decision", "owed")
    require(stage == GIVE, "a roll is owed only at `give`", "owed")
    require_within(owed.made, 0, MAX_EXTRA_ROLLS - 1, "owed", "made")
    require_within(owed.rolls, 1, MAX_EXTRA_ROLLS - owed.made, "owed", "rolls")
    require(owed.guard != "shield", "a shield is the car's, and not the turn's", "owed", "guard")


def _check_car(car: RacewayCar, track: Track, path: tuple[str, int]) -> None:
    require_within(car.progress, 0, track.goal - 1, *path, "progress")
    laps_done, square = divmod(car.progress, track.lap)
    place = f"progress {car.progress} is square {square} of lap {laps_done + 1}"
    require((car.lap, car.square) == (laps_done + 1, square), place, *path)
    require(car.skips >= 0, "must not be negative", *path, "skips")
    kinds = list(track.rules.cards)
    counts = f"needs a count for each of {listed(kinds)}" if kinds else "must be empty"
    require(car.cards.keys() == set(kinds), counts, *path, "cards")
    for kind, held in car.cards.items():
        require_within(held, 0, _MAX_CARDS, *path, "cards", kind)
