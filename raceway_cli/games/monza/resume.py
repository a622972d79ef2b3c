"""From a `turn` message to a position of Monza, if the rules allow one like it."""

from raceway_cli.engine.decision import TurnKeys
from raceway_cli.engine.rules import check_rounds, require, require_within
from raceway_cli.games.monza.position import BONUS, REROLL, STAGES, TURBO, TURN_DICE, MonzaPosition
from raceway_cli.games.monza.rules import TIRE, MonzaRules
from raceway_cli.games.monza.state import Colors, MonzaCar, MonzaState
from raceway_cli.games.monza.track import Track
from raceway_cli.text import counted, quoted


def resume(position: MonzaPosition, turn: TurnKeys, rules: MonzaRules) -> None:
    """Put a new position where the message has it. Raises Problem."""
    stage = STAGES[turn.decision]
    state: MonzaState = turn.state
    check_rounds(state, rules.max_rounds)
    for seat, car in enumerate(state.cars):
        _check_car(car, rules, position.track, ("cars", seat))
        done = car.finished is None or seat < state.turn
        require(done, "it cannot have finished before its turn of this round", "cars", seat)
    _check_spaces(state, position.track, stage)
    _check_dice(state, rules, turn.decision)

    if stage == REROLL:
        held = state.cars[state.turn].rerolls
        require(held, "the mover has no extra-roll tile to spend", "cars", state.turn, "rerolls")
    if stage == BONUS:
        position.load(state, (TURN_DICE, 0, 0))
        require(position.bonus_seat() >= 0, "the mover's space gives nobody a bonus step")
    position.load(state, (stage, 0, 0))


def _check_car(car: MonzaCar, rules: MonzaRules, track: Track, path: tuple[str, int]) -> None:
    require_within(car.space, 0, track.finish, *path, "space")
    space = track.spaces[car.space]
    require(space.color != TIRE, f"space {car.space} is a tire", *path, "space")
    progress = f"space {car.space} is at progress {space.front}, not {car.progress}"
    require(car.progress == space.front, progress, *path, "progress")
    require_within(car.rerolls, 0, rules.rerolls, *path, "rerolls")
    _check_colors(car.tiles, rules, *path, "tiles")
    require(rules.accelerators or not car.tiles, "these rules have no tiles", *path, "tiles")
    require(len(set(car.tiles)) == len(car.tiles), "there is one of each color", *path, "tiles")
    if car.space == track.finish:
        longest = rules.dice + rules.turbo_dice + len(rules.colors)
        require_within(car.finished or 0, 1, longest, *path, "finished")
    else:
        require(car.finished is None, "the car is not on the finish", *path, "finished")


def _check_spaces(state: MonzaState, track: Track, stage: int) -> None:
    """Two cars share a space only while one of them pauses there for the turbo."""
    taken = set()
    for seat, car in enumerate(state.cars):
        pausing = stage == TURBO and seat == state.turn
        if not car.out and not pausing and 0 < car.space < track.finish:
            require(car.space not in taken, f"two cars are on space {car.space}", "cars", seat)
            taken.add(car.space)


def _check_dice(state: MonzaState, rules: MonzaRules, decision: str) -> None:
    _check_colors(state.dice, rules, "dice")
    if decision == "turbo":
        require(rules.turbo_dice, "these rules have no turbo")
        require_within(state.used, rules.dice, rules.dice + len(rules.colors), "used")
    else:
        require(state.used == 0, "must be 0 but at `turbo`", "used")
    dice = {"turbo": rules.turbo_dice, "bonus": 0}.get(decision, rules.dice)
    wrong = f"`{decision}` has {counted(dice, 'die', 'dice')}, not {len(state.dice)}"
    require(len(state.dice) == dice, wrong, "dice")


def _check_colors(colors: Colors, rules: MonzaRules, *path: str | int) -> None:
    for color in colors:
        if color not in rules.colors:
            require(False, f"{quoted(color)} is no color of these rules", *path)
