"""The games of a sweep, and the figures that each deal gives. These functions run in workers.

Equal bots play the same game in every seating, so their deal is one game. A win share
comes with the luck of the dice in it, which is 0 where the game cannot measure that.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.weights import Weights, weights_in
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct
from raceway_cli.bots.seating import builtin_in, program_of, ready
from raceway_cli.engine.evaluator import Evaluator, Unsolved
from raceway_cli.engine.position import Position
from raceway_cli.errors import BrokenBot
from raceway_cli.experiments.unstored_games import PlayedGame, play_out, score_deal
from raceway_cli.players.builtin import MASTER, make_builtin
from raceway_cli.players.external import ExternalBot, running
from raceway_cli.players.player import BotFault, Player
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import deal_seed
from raceway_cli.system.sandbox import Program

Figures = dict[str, float]


class Contender(NamedTuple):
    """The bot that plays, or None for the strongest built-in, and how an external one is run."""

    bot: Bot | None
    home: Home
    limits: Limits = Limits()
    sandbox: bool = False


class Matchup(NamedTuple):
    """What is played: the evaluators' set-up, by a bot."""

    evaluators: Evaluators
    name: str
    program: Program | None
    """How to start the bot, unless it is the built-in of that name."""
    limits: Limits
    weights: Weights | None
    """Those that `master` was trained to, if it plays."""

    def is_builtin(self, name: str) -> bool:
        return self.program is None and self.name == name

    def player(self) -> Player:
        evaluators = self.evaluators
        if self.program:
            return ExternalBot(self.program, evaluators.setup, evaluators.players, self.limits)
        return make_builtin(self.name, structs.replace(evaluators, given=self.weights))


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


def prepare(task: tuple[Evaluators, Contender]) -> tuple[Matchup, Figures]:
    """A variant's matchup, and those of its figures that are known exactly. Raises BadInput."""
    evaluators, (bot, home, limits, sandbox) = task
    setup, players = evaluators.setup, evaluators.players
    if bot and bot.kind != "builtin":
        program = program_of(bot, limits, home, sandbox)
        return Matchup(evaluators, bot.name, program, limits, None), {}
    name = bot.source if bot else evaluators.strongest_bot
    builtin_in(home, name, setup, players)  # which says if it cannot play here
    weights = weights_in(home.weights, setup, players) if name == MASTER else None
    exact = _exact_figures(evaluators) if name == "perfect" else {}
    return Matchup(evaluators, name, None, limits, weights), exact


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
    matchup = block.matchup
    # An external bot has a process for each seat, so that none sees a deal twice.
    own = [matchup.player() for _ in range(matchup.evaluators.players)]
    try:
        with running(own):
            ready(own, distinct([matchup.name] * len(own)))
            return _play_deals(block, own)
    except BotFault as fault:
        raise BrokenBot(
            f"{matchup.name} forfeits a game of {matchup.evaluators.setup.title}, which would "
            f"distort the figures: {fault.told()}"
        ) from None


def _play_deals(block: SweepBlock, own: list[Player]) -> list[DealFigures]:
    seeds = [deal_seed(block.seed, "sweep", deal) for deal in block.deals]
    evaluators = block.matchup.evaluators
    setup, judge = evaluators.setup, evaluators.any_best()
    if block.opponent is None:
        return [_among_equals(play_out(setup, own, seed, judge)) for seed in seeds]
    others = [make_builtin(block.opponent, evaluators) for _ in own[1:]]
    name = f"against_{block.opponent}"
    scores = (score_deal(setup, own, others, seed, judge) for seed in seeds)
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
