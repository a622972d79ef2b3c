"""The quiz: the same positions, put to every entry, to find those that play alike.

Results files store the answers, so a change to the positions needs another `QUIZ_VERSION`.
"""

from collections.abc import Sequence
from random import Random

from raceway_cli.engine.position import Position
from raceway_cli.engine.setup import Setup
from raceway_cli.players.player import BotFault, Player
from raceway_cli.system.group import heed_stop_flag

QUIZ_VERSION = 1
POSITIONS = 400
ROUNDS = 3
"""How often each position is asked, with another seed for the bot's own randomness."""
NO_ANSWER = -1

_MOST_GAMES = 1000
_MOST_FAULTS = 20
_SHARE_ASKED = 1 / 3
_SHARE_AT_RANDOM = 1 / 3  # so that cars keep tiles and cards which `greedy` would spend

Answers = list[list[int]]
"""For each round, the index of the move chosen in each position."""


def quiz_positions(setup: Setup, players: int, seed: str) -> list[Position]:
    """Decisions from games that mix `greedy` with chance. They give away nothing of the deals."""
    random, greedy = Random(f"{seed}/quiz"), setup.greedy()
    positions = []
    for _ in range(_MOST_GAMES):
        position = setup.opening(players, (), None)
        dice = str(random.random())
        position.roll_on(dice)
        while position.outcome is None:
            if position.choices > 1 and random.random() < _SHARE_ASKED:
                positions.append(position.copy())
                if len(positions) == POSITIONS:
                    return positions
            is_greedy = greedy and random.random() >= _SHARE_AT_RANDOM
            any_move = int(random.random() * position.choices)
            position.play(greedy(position) if greedy and is_greedy else any_move)
            position.roll_on(dice)
    return positions


def take_quiz(player: Player, positions: Sequence[Position], rounds: int = ROUNDS) -> Answers:
    """Ask each position as the first of a new game. A bot that keeps faulting is asked no more."""
    answers, faults = [[NO_ANSWER] * len(positions) for _ in range(rounds)], 0
    for round, moves in enumerate(answers):
        for index, position in enumerate(positions):
            heed_stop_flag()
            try:
                player.start(position.seat, round * POSITIONS + index)
                moves[index] = player.choose(position)
            except BotFault:
                if (faults := faults + 1) == _MOST_FAULTS:
                    return answers
    return answers
