"""The speed of an engine inside one Python process, for `scripts/benchmark`.

It uses only the public API, so that any commit's Python can run it. Usage: MEASURE RULES GAMES.
It prints the rate for each second of CPU time, counting from a cold start, tables and all.
"""

import sys
from collections.abc import Callable
from random import Random
from time import process_time

GAMES_AT_A_TIME = 20


def rate(work: Callable[[int], int], games: int) -> float:
    """How much is done for each second of CPU time, by calls of `work` that return how much."""
    began = process_time()
    done = sum(map(work, range(games // GAMES_AT_A_TIME)))
    return done / (process_time() - began)


def stepping(rules: str, first_move: bool = False) -> Callable[[int], int]:
    """Decisions made at random in seeded games; or games, if the first move is always made."""
    import raceway_cli

    setup, random = raceway_cli.load_rules(rules), Random(1).random

    def work(batch: int) -> int:
        decisions = 0
        for number in range(GAMES_AT_A_TIME):
            game = setup.new_game(2, f"{batch}/{number}")
            while decision := game.decision:
                game.play(0 if first_move else int(random() * len(decision.legal)))
                decisions += 1
        return GAMES_AT_A_TIME if first_move else decisions

    return work


def rollouts(rules: str) -> Callable[[int], int]:
    """Games of `greedy` from the start. A commit without rollouts steps them by the first move."""
    import raceway_cli

    setup = raceway_cli.load_rules(rules)
    if not hasattr(setup, "start"):
        return stepping(rules, first_move=True)
    start = setup.start(2)

    def work(batch: int) -> int:
        start.rollouts(GAMES_AT_A_TIME, batch)
        return GAMES_AT_A_TIME

    return work


def copying(rules: str) -> Callable[[int], int]:
    """Copies of a position of two cars."""
    import raceway_cli

    copy = raceway_cli.load_rules(rules).new_game(2, "1").position.copy

    def work(batch: int) -> int:
        for _ in range(10_000):
            copy()
        return 10_000

    return work


def openspiel(name: str) -> Callable[[int], int]:
    """Decisions made at random in one of OpenSpiel's games, with its dice drawn in Python."""
    import pyspiel

    game, random = pyspiel.load_game(name), Random(1).random

    def work(batch: int) -> int:
        decisions = 0
        for _ in range(GAMES_AT_A_TIME):
            state = game.new_initial_state()
            while not state.is_terminal():
                actions = state.legal_actions()  # at a chance node, its outcomes
                decisions += not state.is_chance_node()
                state.apply_action(actions[int(random() * len(actions))])
        return decisions

    return work


if __name__ == "__main__":
    measure, rules, games = sys.argv[1:]
    measures = {work.__name__: work for work in (stepping, rollouts, copying, openspiel)}
    print(rate(measures[measure](rules), int(games)))
