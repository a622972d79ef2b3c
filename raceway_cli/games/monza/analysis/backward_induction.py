"""Monza without tiles, solved for one car and for two.

Both work back from the last round that the rules allow, a round at a time, and stop early once
another round changes nothing. So the round limit is part of the two-car solution, and cars that
block or bump each other for ever do no harm.
"""

from functools import partial
from pathlib import Path

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import Tables, cached, remembered
from raceway_cli.analysis.evaluator import Unsolved
from raceway_cli.games.monza.analysis.rolls import count_rolls
from raceway_cli.games.monza.analysis.turn import Choices, Turn
from raceway_cli.games.monza.setup import MonzaSetup
from raceway_cli.text import counted

MAX_SEARCH = 1_200_000  # spaces, times distinct rolls, times dice
MAX_DUEL_SPACES = 200
MAX_VALUES = 12_000_000  # kept for two cars, over all rounds
MAX_WORK = 8_000_000_000  # values compared, over all rounds
MAX_SOLO_ROUNDS = 20_000
MAX_SOLO_WORK = 2_000_000_000


def solve_alone(setup: MonzaSetup, cache: Path | None) -> tuple[Floats, float]:
    """The turns that a car alone needs from each spot, under best play and with no round limit.

    With them comes its chance to be racing still after `max_rounds`. Raises Unsolved.
    """
    _check(setup)
    tables = cached("monza-solo", setup, cache, partial(_solve_alone, setup))
    return tables["turns"], tables["past_limit"].item()


def turns_within_limit(setup: MonzaSetup, cache: Path | None) -> Floats:
    """The turns of `solve_alone`, where the round limit does not matter. Raises Unsolved."""
    turns, past_limit = solve_alone(setup, cache)
    if past_limit > 1e-9:
        rounds = counted(setup.rules.max_rounds, "round")
        raise Unsolved(f"a car may still be racing after {rounds} (max_rounds)")
    return turns


def solve_duel(setup: MonzaSetup, cache: Path | None) -> Floats:
    """A seat's chance as its turn begins, under best play. Raises Unsolved.

    The axes are: rounds to come after this one, seat, its space, and the other car's spot. With
    more rounds to come than the array has, its last entry holds.
    """
    _check(setup)
    if (spaces := len(setup.board.spaces) - 2) > MAX_DUEL_SPACES:
        raise Unsolved(f"{spaces:,} spaces are over the limit of {MAX_DUEL_SPACES} for two cars")
    return cached("monza-duel", setup, cache, partial(_solve_duel, setup, cache))["chances"]


def values_after(setup: MonzaSetup, turn: Turn, seat: int, following: Floats | None) -> Floats:
    """A seat's chances after its turn, given the other's as the `following` turn begins, if any."""
    finish = turn.finish
    # If the game ends here, the car that stands higher wins: finishers by fewest steps, and then
    # the others by progress.
    fronts = [space.front for space in setup.board.spaces[:-1]]
    finishers = range(setup.board.length + turn.spots - finish, setup.board.length, -1)
    standing = np.array([*fronts, *finishers])
    after: Floats = (np.sign(standing[:, None] - standing) + 1) / 2
    if following is not None:
        # Seat 1 answers seat 0's finish, but its own ends the game.
        racing = finish if seat else turn.spots
        after[:racing, :finish] = 1 - following.T[:racing]
    return after


def _check(setup: MonzaSetup) -> None:
    rules, spaces = setup.rules, len(setup.board.spaces) - 2
    if rules.accelerators or rules.rerolls:
        raise Unsolved("accelerator and extra-roll tiles make too many positions")
    for dice in rules.dice, rules.turbo_dice:
        rolls = count_rolls(rules.colors, dice)
        if spaces * rolls * dice > MAX_SEARCH:
            raise Unsolved(
                f"{spaces:,} spaces times {rolls:,} distinct rolls times {dice} dice are over "
                f"the limit of {MAX_SEARCH:,}"
            )


def choices_of(setup: MonzaSetup, turn: Turn) -> Choices:
    """What the rolls of a turn offer."""
    return remembered(
        (Choices, setup.digest), lambda: Choices(setup, setup.rules.dice, turn.ends_of)
    )


def _solve_alone(setup: MonzaSetup) -> Tables:
    turn = Turn(setup, 1)
    choices = choices_of(setup, turn)
    turns, past_limit = np.zeros((turn.spots, 1)), 0.0
    rounds = min(max(MAX_SOLO_ROUNDS, setup.rules.max_rounds + 1), MAX_SOLO_WORK // choices.size)
    for played in range(rounds):
        needed = 1 - choices.mean_of_best(turn.ends(0, -turns))
        # What one more round adds is the chance that the car is still racing by then.
        racing = needed - turns[: turn.finish]
        turns[: turn.finish] = needed
        if played == setup.rules.max_rounds:
            past_limit = racing[0, 0]
        if racing.max() < 1e-11:
            break
    if racing[0, 0] > 1e-9:
        why = f"a car may still be racing after {counted(rounds, 'round')}, the solver's limit"
        raise Unsolved(why)
    return {"turns": turns[:, 0], "past_limit": np.array(past_limit)}


def _solve_duel(setup: MonzaSetup, cache: Path | None) -> Tables:
    turn, limit = Turn(setup, 2), setup.rules.max_rounds
    choices = choices_of(setup, turn)
    affordable = min(MAX_VALUES // turn.finish, MAX_WORK // choices.size) // (2 * turn.spots)
    too_long = Unsolved(
        f"a race of two cars can last over {counted(affordable, 'round')}, the solver's limit "
        "on this board"
    )
    # A race's long tail takes over twice its mean to die away: that is worth knowing early.
    if limit > affordable and 2 * turns_within_limit(setup, cache)[0] > affordable:
        raise too_long

    def begin(seat: int, following: Floats | None) -> Floats:
        return choices.mean_of_best(turn.ends(seat, values_after(setup, turn, seat, following)))

    rounds: list[Floats] = []
    while len(rounds) < limit:
        if len(rounds) == affordable:
            raise too_long
        second = begin(1, rounds[-1][0] if rounds else None)
        rounds.append(np.stack([begin(0, second), second]))
        # No later round changes more than this one did, so all together change under 1e-8.
        if len(rounds) > 1 and np.abs(rounds[-1] - rounds[-2]).max() * limit < 1e-8:
            break
    return {"chances": np.stack(rounds)}
