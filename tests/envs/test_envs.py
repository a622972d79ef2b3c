"""The training environments, under their libraries' own tests."""

import re
import shutil
import sys
from random import Random

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import raceway_cli as raceway
from raceway_cli.envs import choose_with, env, gym_env, vector_env
from raceway_cli.envs.encoding import UNFINISHED, Choice, Encoding
from tests.analysis.setups import CHUTES, monza, random_setup
from tests.user import PYTHON_STARTER, ROOT, unruly

sys.path.append(str(ROOT / "docs/examples/raceway-pig"))
from raceway_pig import Pig, PigRules

PAGE = (ROOT / "docs/environments.md").read_text()
PIG = Pig(PigRules(game="pig", goal=30))
SET_UPS = pytest.mark.parametrize(
    ("rules", "players"),
    [("monza", 2), ("monza-pro", 3), ("rolling-raceway", 4), (PIG, 2)],
    ids=["monza", "monza-pro", "rolling-raceway", "pig"],
)
# The libraries advise against masks in a dict, though their own board games have them there.
pytestmark = pytest.mark.filterwarnings("ignore:.*(Observation|spec):UserWarning")


def first_legal(info):
    return info["action_mask"].argmax()


@SET_UPS
def test_pettingzoos_own_tests(rules, players):
    api_test(env(rules, players, render_mode="ansi"), num_cycles=100)
    seed_test(lambda: env(rules, players), num_cycles=50)


@SET_UPS
@pytest.mark.parametrize("actions", ["fixed", "moves"])
def test_gymnasiums_own_tests(rules, players, actions):
    check_env(gym_env(rules, ["random"] * (players - 1), actions=actions, render_mode="ansi"))


@pytest.mark.parametrize("seed", range(40))
def test_on_any_set_up_each_move_has_its_actions_and_an_action_keeps_its_meaning(seed):
    rng = Random(seed)
    setup = random_setup(rng)
    players = rng.randint(1, setup.rules.players.max)
    encoding, meanings = Encoding(setup, players), {}
    for step in raceway.play(setup, ["random"] * players, seed=seed).steps():
        position = step.position
        if not position.decision:
            continue
        assert position.choices <= setup.most_moves(players)
        parts = encoding.actions.parts_of_moves(position)
        for index, actions in enumerate(
            parts or [[a] for a in encoding.actions.of_moves(position)]
        ):
            choice, move = Choice(encoding, position), position.legal[index]
            for action in rng.sample(actions, len(actions)):
                assert choice.mask(position.seat)[action]
                if (made := choice.take(action)) != UNFINISHED:
                    break
            assert made == index
            if not parts:
                assert meanings.setdefault(action, meaning(move, position)) == meaning(
                    move, position
                )


def meaning(move, position):
    if hasattr(move, "path"):
        return move.to, len(move.path), move.tiles
    if getattr(move, "target", None) is not None:
        return move.card, move.count, (move.target - position.seat) % position.players
    return move


def test_a_gift_goes_a_card_at_a_time_and_the_observation_shows_those_taken():
    setup = raceway.load_rules("rolling-raceway")
    cars = [
        {"progress": at, "lap": 1, "square": at, "cards": dict.fromkeys(setup.rules.cards, held)}
        for at, held in ((25, 2), (19, 0))
    ]
    state = {"round": 3, "turn": 1, "first": 0, "cars": cars}
    position, seen = setup.position({"seat": 0, "decision": "give", "state": state}), []

    def last_legal(observation, mask):
        seen.append((observation[-3:].tolist(), mask[-3:].tolist()))
        return np.flatnonzero(mask)[-1]

    move = position.legal[choose_with(last_legal)(position)]
    assert move.give == {"attack": 0, "defense": 1, "utility": 2}
    assert (seen[0], seen[2]) == (([0, 0, 0], [1, 1, 1]), ([0, 0, 0.5], [1, 1, 0]))


def test_the_rewards_are_the_win_shares_and_an_illegal_action_forfeits():
    table, rewards = env("monza", 3), {}
    table.reset(seed=1)
    for agent in table.agent_iter():
        observation, reward, over, _, info = table.last()
        mask = observation["action_mask"]
        assert mask.any()
        if over:
            rewards[agent] = reward, info
        furthest = None if over else np.flatnonzero(mask)[-1]
        table.step(mask.argmin() if agent == "seat_0" and not over else furthest)
    assert rewards["seat_0"] == (0, {"illegal_action": True})
    assert rewards["seat_1"][0] + rewards["seat_2"][0] == 1


def test_an_external_opponent_plays_and_is_stopped():
    def episode(opponent):
        with gym_env("monza", [opponent], seat=1) as game:
            observation, info = game.reset(seed=3)
            seen, over = [observation.tolist()], False
            while not over:
                assert (game.action_masks() == info["action_mask"]).all()
                observation, reward, over, _, info = game.step(first_legal(info))
                seen.append(observation.tolist())
        return seen, reward

    assert episode(PYTHON_STARTER) == episode("greedy") != episode("random")
    with pytest.warns(UserWarning, match="unruly forfeits a game: `crash`"):
        assert episode(unruly("raise", "--turn", 3))[1] == 1


def test_the_board_is_rendered_as_text():
    game = gym_env("monza", render_mode="ansi")
    game.reset(seed=1)
    assert "Monza on oval, round 1" in game.render()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: env(ROOT / CHUTES).reset(), "has no decisions to learn"),
        (
            lambda: env(monza([["red", "blue"] * 500], 6, dice=6, accelerators=True)),
            "over an environment's limit",
        ),
        (lambda: env("monza", 9), "not 9"),
        (lambda: env(PIG, overrides={"goal": 50}), "a Setup cannot be changed"),
        (lambda: gym_env(raceway.load_rules(), board="oval"), "a Setup cannot be changed"),
        (lambda: gym_env("monza", ["gredy"]), "did you mean 'greedy'"),
        (lambda: gym_env("monza", seat=2), "from 0 to 1"),
        (lambda: gym_env(actions="legal"), "fixed or moves"),
        (lambda: gym_env(reward="score"), "win or advantage"),
        (lambda: gym_env(weights="."), 'for reward="advantage"'),
        (lambda: gym_env(PIG, reward="advantage"), "pig has no evaluator"),
        (lambda: vector_env(num_envs=0), "at least 1"),
        (lambda: vector_env("monza", ["greedy"]), "num_envs is a whole number"),
        (lambda: gym_env("monza", [None]), "a path or a function, not None"),
        (lambda: vector_env(opponents=[PYTHON_STARTER]), "256 are over the limit of 64"),
        (lambda: env(render_mode="rgb_array"), "ansi, human or None"),
        (
            lambda: env(type("Bare", (Pig,), {"all_moves": lambda *_: ()})(PIG.rules)),
            "no numbered actions",
        ),
    ],
)
def test_what_cannot_be_an_environment_is_refused(make, cause):
    with pytest.raises(raceway.BadInput, match=cause):
        make()


def test_the_ppo_examples_bot_plays_by_saved_weights(user):
    shutil.copytree(ROOT / "docs/examples/ppo", user.folder / "ppo")
    game, rng = gym_env("rolling-raceway"), np.random.default_rng(1)
    inputs, actions = game.observation_space.shape[0], game.action_space.n
    shapes = (8, inputs), 8, (actions, 8), actions
    np.savez(user.folder / "ppo/policy.npz", *(rng.normal(size=shape) for shape in shapes))
    assert "Submitted ppo@1" in user.run("submit", "ppo", "--rules", "rolling-raceway").stdout


@pytest.mark.slow
def test_the_manuals_first_example_beats_greedy(user):
    shutil.copytree(ROOT / "docs/examples", user.folder / "docs/examples")
    [commands, *_] = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
    for command in commands.splitlines():
        is_seeded = command.startswith(("raceway tournament", "raceway compare"))
        done = user.shell(f"{command} --seed 1" if is_seeded else command)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "fitted is stronger than greedy" in done.stdout


def test_the_manuals_python_runs():
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    assert names["terminated"]
    assert not names["table"].agents
    assert names["rewards"].shape == (256,)
