"""The games of a sweep, and the figures that each deal gives. These functions run in workers.

Equal built-in bots play the same game in every seating, so their deal is one game. A win share
comes with the luck of the dice in it, which is 0 where the game cannot measure that.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from raceway_cli.analysis.choosing import (
    NoEvaluator,
    best_evaluator,
    exact_evaluator,
    solver_of,
)
from raceway_cli.analysis.course import Course
from raceway_cli.analysis.evaluator import Evaluator, Unsolved
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.players.builtin import make_builtin, usual_opponent
from raceway_cli.results.deals import deal_seed

Figures = dict[str, float]


class Matchup(NamedTuple):
    """What is played: a set-up, a seat count, and the built-in bot, or None for the strongest."""

    setup: Setup
    players: int
    bot: str | None
    cache: Path | None


class SweepBlock(NamedTuple):
    """Some deals of a matchup: among equal bots, or one bot against a field of `opponent`."""

    matchup: Matchup
    opponent: str | None
    seed: str
    deals: range


class DealFigures(NamedTuple):
    """The figures of one deal, and the luck in those that are shares of wins."""

    figures: Figures
    luck: Figures


class _Game(NamedTuple):
    end: Position
    decisions: int
    luck: list[float]
    starter_luck: float
    """Of the rolls after the starter was chosen."""
    course: Figures


def prepare(matchup: Matchup) -> tuple[Matchup, Figures]:
    """The matchup with its bot chosen, and those of its figures that are known exactly."""
    setup, players, bot, cache = matchup
    bot = bot or _strongest_bot(matchup)
    make_builtin(bot, setup, players, cache)  # which says if it cannot play here
    return matchup._replace(bot=bot), _exact_figures(matchup) if bot == "perfect" else {}


def _strongest_bot(matchup: Matchup) -> str:
    evaluator = _evaluator(matchup)
    if evaluator is None:
        return usual_opponent(matchup.setup)
    return "perfect" if evaluator.exact else "expert"


def _evaluator(matchup: Matchup) -> Evaluator | None:
    with suppress(NoEvaluator):
        return best_evaluator(matchup.setup, matchup.players, matchup.cache)
    return None


def _exact_figures(matchup: Matchup) -> Figures:
    setup, players, _, cache = matchup
    evaluator, figures = exact_evaluator(setup, players, cache), {}
    if players > 1:
        start = setup.start(players)
        figures = _above_fair_share(evaluator.win_chances(start), _starter_chance(start, evaluator))
    with suppress(Unsolved):
        figures["rounds"] = solver_of(setup, cache).race_length(players).mean
    return figures


def _starter_chance(position: Position, evaluator: Evaluator) -> float:
    """The chance that the starter wins, over all the ways in which it may yet be chosen."""
    if position.round or position.choices:
        return evaluator.win_chances(position)[position.first]
    mean = 0.0
    for outcome, chance in position.chances():
        after = position.copy()
        after.roll(outcome)
        mean += chance * _starter_chance(after, evaluator)
    return mean


def _by_seat(values: Sequence[float], starter: float) -> Figures:
    return {"starter": starter, **{f"seat_{seat}": value for seat, value in enumerate(values)}}


def _above_fair_share(shares: Sequence[float], starter: float) -> Figures:
    return {name: share - 1 / len(shares) for name, share in _by_seat(shares, starter).items()}


def play_block(block: SweepBlock) -> list[DealFigures]:
    """Play each deal. Its dice depend on the seed and its number alone."""
    seeds = [deal_seed(block.seed, "sweep", deal) for deal in block.deals]
    if block.opponent is None:
        return [_among_equals(block.matchup, seed) for seed in seeds]
    return [_against(block.matchup, block.opponent, seed) for seed in seeds]


def _among_equals(matchup: Matchup, seed: str) -> DealFigures:
    game = _play(matchup, [str(matchup.bot)] * matchup.players, seed)
    end, won = game.end, game.end.win_shares()
    stopped = end.outcome is not None and end.outcome.ending == "round-limit"
    figures = {"rounds": end.round, "unfinished": stopped, **game.course}
    if matchup.players == 1:
        return DealFigures(figures, {})
    return DealFigures(
        _above_fair_share(won, won[end.first]) | figures, _by_seat(game.luck, game.starter_luck)
    )


def _against(matchup: Matchup, opponent: str, seed: str) -> DealFigures:
    """The bot's mean share of a deal, in which it takes each seat once."""
    seats, won, luck = range(matchup.players), 0.0, 0.0
    for own in seats:
        game = _play(matchup, [str(matchup.bot) if s == own else opponent for s in seats], seed)
        if not game.decisions:  # so every seating is this same game, with one win among them
            won = 1.0
            break
        won += game.end.win_shares()[own]
        luck += game.luck[own]
    name = f"against_{opponent}"
    return DealFigures({name: won / matchup.players}, {name: luck / matchup.players})


def _play(matchup: Matchup, bots: Sequence[str], seed: str) -> _Game:
    setup, seats, _, cache = matchup
    players = [make_builtin(bot, setup, seats, cache) for bot in bots]
    for seat, player in enumerate(players):
        player.start(seat, bot_seed(seed, seat))
    evaluator, course, position = _evaluator(matchup), Course(), setup.start(seats)
    luck, starter_luck, decisions = [0.0] * seats, 0.0, 0
    while position.outcome is None:
        course.see(position)
        if position.choices:
            position.play(players[position.seat].choose(position))
            decisions += 1
            continue
        roll = position.keyed_roll(seed)
        if evaluator and (gains := evaluator.luck(position, position.outcome_of(roll))):
            luck = [held + gain for held, gain in zip(luck, gains, strict=True)]
            if position.round:
                starter_luck += gains[position.first]
        position.apply_roll(roll)
        position.settle()
    return _Game(position, decisions, luck, starter_luck, course.figures(position))
