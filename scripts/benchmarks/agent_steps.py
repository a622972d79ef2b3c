"""The steps that an agent takes in a CPU second against `greedy`, for `scripts/benchmark`.

Any commit's Python can run it. Usage: KIND RULES STEPS, where KIND is `vector` for `vector_env`,
`sync` for Gymnasium's `SyncVectorEnv` over `gym_env`, or `single` for one `gym_env`. The agent
takes any legal action. Only the environment is timed, and a step that just resets does not count.
"""

import sys
from time import process_time

import numpy as np
from gymnasium.vector import SyncVectorEnv

from raceway_cli import envs

GAMES = 256
rng = np.random.default_rng(1)


def any_legal(mask: np.ndarray) -> int:
    legal = mask.view(bool).nonzero()[0]
    return legal[rng.integers(len(legal))] if len(legal) else 0


def many(games: SyncVectorEnv, steps: int) -> float:
    _, info = games.reset(seed=1)
    taken, seconds, ended = 0, 0.0, np.zeros(GAMES, bool)
    while taken < steps:
        actions = np.array([any_legal(mask) for mask in info["action_mask"]])
        taken += GAMES - ended.sum()
        began = process_time()
        _, _, ended, _, info = games.step(actions)
        seconds += process_time() - began
    return taken / seconds


def single(rules: str, steps: int) -> float:
    game, seconds = envs.gym_env(rules), 0.0
    _, info = game.reset(seed=1)
    for _ in range(steps):
        action, began = any_legal(info["action_mask"]), process_time()
        _, _, ended, _, info = game.step(action)
        if ended:
            _, info = game.reset()
        seconds += process_time() - began
    return steps / seconds


if __name__ == "__main__":
    kind, rules, steps = sys.argv[1], sys.argv[2], int(sys.argv[3])
    if kind == "single":
        print(single(rules, steps))
    elif kind == "sync":
        print(many(SyncVectorEnv([lambda: envs.gym_env(rules)] * GAMES), steps))
    else:
        print(many(envs.vector_env(rules, GAMES), steps))
