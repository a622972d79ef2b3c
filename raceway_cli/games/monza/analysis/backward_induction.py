"""Monza without tiles, solved for one car and for two.

Both work back from the last round that the rules allow, a round at a time, and stop early once
another round changes nothing. So the round limit is part of the two-car solution, and cars that
block or bump each other for ever do no harm.
"""

from functools import partial

import numpy as np

from raceway_cli.analysis.arrays import Floats
from raceway_cli.analysis.cache import TableCache, Tables, in_steps, remembered
from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.monza.analysis.distinct_rolls import count_rolls
from raceway_cli.games.monza.analysis.turn import Choices, TurnTable
from raceway_cli.games.monza.track import Track
from raceway_cli.text import counted

MAX_SEARCH = 1_200_000  # spaces, times distinct rolls, times dice
MAX_DUEL_SPACES = 200
MAX_VALUES = 12_000_000  # kept for two cars, over all rounds
MAX_WORK = 8_000_000_000  # values compared, over all rounds
MAX_SOLO_ROUNDS = 20_000
MAX_SOLO_WORK = 2_000_000_000


def solve_alone(track: Track, cache: TableCache) -> tuple[Floats, float]:
    """The turns that a car alone needs from each location, under best play and with no round limit.

    With them comes its chance to be racing still after `max_rounds`. Raises Unsolved.
    """
    _check(track)
    tables = cache.tables("monza-solo", partial(_solve_alone, track))
    return tables["turns"], tables["past_limit"].item()


def turns_within_limit(track: Track, cache: TableCache) -> Floats:
    """The turns of `solve_alone`, where the round limit does not matter. Raises Unsolved."""
    turns, past_limit = solve_alone(track, cache)
    if past_limit > 1e-9:
        rounds = counted(track.rules.max_rounds, "round")
        raise Unsolved(f"a car may still be racing after {rounds} (max_rounds)")
    return turns


def solve_duel(track: Track, cache: TableCache) -> Floats:
    """A seat's chance as its turn begins, under best play. Raises Unsolved.

    The axes are: rounds to come after this one, seat, its space, and the other car's location. With
    more rounds to come than the array has, its last entry holds.
    """
    _check(track)
    if (spaces := len(track.board.spaces) - 2) > MAX_DUEL_SPACES:
        raise Unsolved(f"{spaces:,} spaces are over the limit of {MAX_DUEL_SPACES} for two cars")
    return cache.tables("monza-duel", partial(_solve_duel, track, cache))["chances"]


def values_after(track: Track, turn: TurnTable, seat: int, following: Floats | None) -> Floats:
    """A seat's chances after its turn, given the other's as the `following` turn begins, if any."""
    finish = turn.finish
    # If the game ends here, the car that stands higher wins: finishers by fewest steps, and then
    # the others by progress.
    fronts = [space.front for space in track.board.spaces[:-1]]
    finishers = range(track.board.length + turn.locations - finish, track.board.length, -1)
    standing = np.array([*fronts, *finishers])
    after: Floats = (np.sign(standing[:, None] - standing) + 1) / 2
    if following is not None:
        # Seat 1 answers seat 0's finish, but its own ends the game.
        racing = finish if seat else turn.locations
        after[:racing, :finish] = 1 - following.T[:racing]
    return after


def _check(track: Track) -> None:
    rules, spaces = track.rules, len(track.board.spaces) - 2
    if rules.accelerators or rules.rerolls:
        raise Unsolved("accelerator and extra-roll tiles make too many positions")
    for dice in rules.dice, rules.turbo_dice:
        rolls = count_rolls(rules.colors, dice)
        if spaces * rolls * dice > MAX_SEARCH:
            raise Unsolved(
                f"{spaces:,} spaces times {rolls:,} distinct rolls times {dice} dice are over "
                f"the limit of {MAX_SEARCH:,}"
            )


def choices_of(track: Track, turn: TurnTable) -> Choices:
    """What the rolls of a turn offer."""
    return remembered((Choices, track), lambda: Choices(track, track.rules.dice, turn.ends_of))


def _solve_alone(track: Track) -> Tables:
    turn = TurnTable(track, 1)
    choices = choices_of(track, turn)
    turns, past_limit = np.zeros((turn.locations, 1)), 0.0
    rounds = min(max(MAX_SOLO_ROUNDS, track.rules.max_rounds + 1), MAX_SOLO_WORK // choices.size)
    for played in in_steps(range(rounds)):
        needed = 1 - choices.mean_of_best(turn.ends(0, -turns))
        # What one more round adds is the chance that the car is still racing by then.
        racing = needed - turns[: turn.finish]
        turns[: turn.finish] = needed
        if played == track.rules.max_rounds:
            past_limit = racing[0, 0]
        if racing.max() < 1e-11:
            break
    if racing[0, 0] > 1e-9:
        why = f"a car may still be racing after {counted(rounds, 'round')}, the solver's limit"
        raise Unsolved(why)
    return {"turns": turns[:, 0], "past_limit": np.array(past_limit)}


def _solve_duel(track: Track, cache: TableCache) -> Tables:
    turn, limit = TurnTable(track, 2), track.rules.max_rounds
    choices = choices_of(track, turn)
    affordable = min(MAX_VALUES // turn.finish, MAX_WORK // choices.size) // (2 * turn.locations)
    too_long = Unsolved(
        f"a race of two cars can last over {counted(affordable, 'round')}, the solver's limit "
        "on this board"
    )
    # A game's long tail takes over twice its mean to die away: that is worth knowing early.
    if limit > affordable and 2 * turns_within_limit(track, cache)[0] > affordable:
        raise too_long

    def begin(seat: int, following: Floats | None) -> Floats:
        return choices.mean_of_best(turn.ends(seat, values_after(track, turn, seat, following)))

    rounds: list[Floats] = []
    for _ in in_steps(range(limit)):
        if len(rounds) == affordable:
            raise too_long
        second = begin(1, rounds[-1][0] if rounds else None)
        rounds.append(np.stack([begin(0, second), second]))
        # No later round changes more than this one did, so all together change under 1e-8.
        if len(rounds) > 1 and np.abs(rounds[-1] - rounds[-2]).max() * limit < 1e-8:
            break
    return {"chances": np.stack(rounds)}
