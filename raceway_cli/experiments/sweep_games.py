"""The games of a sweep, and the figures that each deal gives. These functions run in workers.

Equal built-in bots play the same game in every seating, so their deal is one game. A win share
comes with the luck of the dice in it, which is 0 where the game cannot measure that.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.engine.evaluator import Evaluator, Unsolved
from raceway_cli.engine.position import Position
from raceway_cli.experiments.builtin_games import PlayedGame, play_out, score_deal
from raceway_cli.players.builtin import make_builtin
from raceway_cli.results.deals import deal_seed

Figures = dict[str, float]


class Matchup(NamedTuple):
    """What is played: the evaluators' set-up, by a built-in bot, or by the strongest if None."""

    evaluators: Evaluators
    bot: str | None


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


def prepare(matchup: Matchup) -> tuple[Matchup, Figures]:
    """The matchup with its bot chosen, and those of its figures that are known exactly."""
    evaluators, bot = matchup.evaluators, matchup.bot or matchup.evaluators.strongest_bot
    make_builtin(bot, evaluators)  # which says if it cannot play here
    return Matchup(evaluators, bot), _exact_figures(evaluators) if bot == "perfect" else {}


def _exact_figures(evaluators: Evaluators) -> Figures:
    evaluator, players, figures = evaluators.exact(), evaluators.players, {}
    if players > 1:
        start = evaluators.setup.start(players)
        figures = _above_fair_share(evaluator.win_chances(start), _starter_chance(start, evaluator))
    with suppress(Unsolved):
        figures["rounds"] = evaluators.solver().game_length(players).mean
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
    evaluators, bot = block.matchup
    own, judge = make_builtin(str(bot), evaluators), evaluators.any_best()
    others = [
        make_builtin(block.opponent or str(bot), evaluators) for _ in range(evaluators.players - 1)
    ]
    if block.opponent is None:
        return [
            _among_equals(play_out(evaluators.setup, [own, *others], seed, judge)) for seed in seeds
        ]
    name = f"against_{block.opponent}"
    scores = (score_deal(evaluators.setup, own, others, seed, judge) for seed in seeds)
    return [DealFigures({name: score.share}, {name: score.luck}) for score in scores]


def _among_equals(game: PlayedGame) -> DealFigures:
    end, won = game.end, game.end.win_shares()
    stopped = end.outcome is not None and end.outcome.ending == "round-limit"
    figures = {"rounds": end.round, "unfinished": stopped, **game.course.figures(end)}
    if end.players == 1:
        return DealFigures(figures, {})
    return DealFigures(
        _above_fair_share(won, won[end.first]) | figures, _by_seat(game.luck, game.starter_luck)
    )
