"""Games that are measured and not stored, for `sweep` and `train`. A bot's fault is raised."""

from collections.abc import Sequence
from typing import NamedTuple

from raceway_cli.analysis.course import Course
from raceway_cli.analysis.luck import dice_of, play_with_luck
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.evaluator import Evaluator
from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.players.player import Player
from raceway_cli.ratings.lead import Score


class PlayedGame(NamedTuple):
    """A game that is over. Its luck is 0 where no evaluator measured any."""

    end: Position
    had_decisions: bool
    luck: list[float]
    starter_luck: float
    """Of the rolls after the starter was chosen."""
    course: Course


def play_out(
    setup: Setup, players: Sequence[Player], seed: str, judge: Evaluator | None
) -> PlayedGame:
    """Play the game of a seed."""
    for seat, player in enumerate(players):
        player.start(seat, bot_seed(seed, seat))
    position, course = setup.start(len(players)), Course()
    luck, starter_luck, had_decisions = [0.0] * len(players), 0.0, False
    for gains in play_with_luck(
        position, lambda p: players[p.seat].choose(p), dice_of(seed), judge
    ):
        course.see(position)
        had_decisions |= position.choices > 0
        if gains:
            luck = [held + gain for held, gain in zip(luck, gains, strict=True)]
            starter_luck += gains[position.first] if position.round else 0
    for player in players:
        player.end(position)
    return PlayedGame(position, had_decisions, luck, starter_luck, course)


def score_deal(
    setup: Setup,
    own: Sequence[Player],
    rivals: Sequence[Player],
    seed: str,
    judge: Evaluator | None,
) -> Score:
    """A bot's mean share and luck in a deal, in which it takes each seat once among the rivals.

    `own` is its player for each seat."""
    seats, won, luck = len(rivals) + 1, 0.0, 0.0
    for seat in range(seats):
        game = play_out(setup, [*rivals[:seat], own[seat], *rivals[seat:]], seed, judge)
        if not game.had_decisions:  # so every seating is this same game, with one win among them
            return Score(1 / seats, 0.0)
        won += game.end.win_shares()[seat]
        luck += game.luck[seat]
    return Score(won / seats, luck / seats)
