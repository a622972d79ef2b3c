"""`vector_env`, and what it shares with `gym_env`: rewards, moves as actions, copies."""

import pickle
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv

import raceway_cli as raceway
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.envs import choose_with, env, gym_env, move_features, vector_env
from tests.envs.test_envs import PIG
from tests.user import PYTHON_STARTER

pytestmark = pytest.mark.filterwarnings("error")

SET_UPS = pytest.mark.parametrize(
    ("rules", "opponents"),
    [
        ("monza", ["random"]),
        ("monza-pro", ["greedy", "random"]),
        ("rolling-raceway", ["random", "greedy", "greedy"]),
        (PIG, ["random"]),
    ],
    ids=["monza", "monza-pro", "rolling-raceway", "pig"],
)


def any_legal(masks, rng):
    """It fails on a mask that is all zeros."""
    actions = [rng.choice(np.flatnonzero(mask)) for mask in np.atleast_2d(masks)]
    return np.array(actions) if masks.ndim == 2 else actions[0]


def last_move(position):
    return len(position.legal) - 1


def first_action(observation, mask):
    return mask.argmax()


@SET_UPS
@pytest.mark.parametrize("options", [{}, {"actions": "moves", "seat": 1}], ids=["fixed", "moves"])
def test_it_gives_what_gymnasiums_own_vector_of_gym_env_does(rules, opponents, options):
    ours, rng = vector_env(rules, 4, opponents, **options), np.random.default_rng(1)
    theirs = SyncVectorEnv([lambda: gym_env(rules, opponents, **options)] * 4)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    ended = illegal = 0
    for reset in (
        {"seed": 7},
        {"seed": [3, None, 5, None]},
        {"options": {"reset_mask": np.ones(4, bool)}},
    ):
        seen = ours.reset(**reset)
        assert data_equivalence(seen, theirs.reset(**reset), exact=True)
        for step in range(50):
            actions = any_legal(seen[-1]["action_mask"], rng)
            actions[0] = -1 if step == 30 else actions[0]
            seen = ours.step(actions)
            assert data_equivalence(seen, theirs.step(actions), exact=True)
            assert seen[0] in ours.observation_space
            assert (ours.action_masks() == seen[-1]["action_mask"]).all()
            ended, illegal = ended + seen[2].sum(), illegal + ("illegal_action" in seen[-1])
    assert ended > illegal > 0


def test_the_games_of_a_seed_are_those_of_047f335():
    game, seen = gym_env("monza", ["random"]), []
    for seed in 1, None, None:
        _, info = game.reset(seed=seed)
        seen.append((info["seat"], np.flatnonzero(info["action_mask"]).tolist()))
    many = [0, 162, 163, 170, 171, 186, 187, 188, 195, 330, 338, 339, 346, 347, 354, 355, 362, 363]
    few = [0, 8, 25, 170, 178, 186, 187, 330, 338, 346]
    assert seen == [(0, many), (0, few), (0, many)]


def test_only_without_copy_are_the_arrays_used_again():
    games = [vector_env("monza", 8, copy=copy) for copy in (True, False)]
    firsts = [each.reset(seed=1) for each in games]
    kept, rng = deepcopy(firsts[0]), np.random.default_rng(1)
    latest = firsts
    for _ in range(30):
        actions = any_legal(latest[0][-1]["action_mask"], rng)
        latest = [each.step(actions) for each in games]
        assert data_equivalence(*latest, exact=True)
    assert data_equivalence(firsts[0], kept, exact=True)
    assert firsts[1][0] is latest[1][0]
    assert firsts[1][-1]["action_mask"] is latest[1][-1]["action_mask"]


def test_a_reset_of_some_games_leaves_the_others():
    games = vector_env("monza", 2)
    before, _ = games.reset(seed=1)
    after, _ = games.reset(seed=5, options={"reset_mask": np.array([False, True])})
    assert (before == after).all(axis=1).tolist() == [True, False]


@pytest.mark.parametrize(
    ("actions", "error", "cause"),
    [([0], ValueError, "one action for each of 2 games"), ([0.5, 1], TypeError, "float64")],
)
def test_wrong_actions_are_refused(actions, error, cause):
    games = vector_env("monza", 2)
    with pytest.raises(ValueError, match="call `reset` first"):
        games.step([0, 0])
    games.reset(seed=1)
    with pytest.raises(error, match=cause):
        games.step(actions)


def test_gymnasium_makes_them_by_id():
    one = gymnasium.make("raceway/RollingRaceway-v0", opponents=["random"])
    many = gymnasium.make_vec("raceway_cli.envs:raceway/RollingRaceway-v0", 3, opponents=["random"])
    assert type(many) is type(vector_env(num_envs=1))
    assert (one.reset(seed=4)[0] == many.reset(seed=2)[0][2]).all()


@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_an_advantage_is_what_the_move_gave_away_and_moves_have_their_features(rules, tables):
    judge = Evaluators(raceway.load_rules(rules), 2, tables).best()
    options = {"actions": "moves", "reward": "advantage"}
    game, many, rng = (
        gym_env(rules, **options),
        vector_env(rules, 3, **options),
        np.random.default_rng(1),
    )
    seen, info = game.reset(seed=1)
    many.reset(seed=1)
    rewards, over = [], False
    while not over:
        position = game._table.episode.position.copy()
        message = {"seat": position.seat, "decision": position.kind, "state": position.state}
        assert (seen["moves"] == move_features(position.setup.position(message))).all()
        assert info["action_mask"].sum() == len(seen["moves"]) == len(position.legal)
        values, move = judge.move_values(position), any_legal(info["action_mask"], rng)
        seen, reward, over, _, info = game.step(move)
        assert reward == pytest.approx(values[move] - max(values), abs=1e-12)
        assert many.step([move, 0, 0])[1][0] == pytest.approx(reward, abs=1e-12)
        rewards.append(reward)
    assert min(rewards) < 0


def test_a_forfeit_gives_away_the_whole_chance():
    game = gym_env("monza", reward="advantage")
    game.reset(seed=1)
    assert -1 < game.step(-1)[1] < -0.2


def test_a_moves_features_are_those_of_the_position_after_it():
    position = raceway.load_rules("monza-pro").new_game(2, "1").position
    after = position.copy()
    after.play(3)
    assert (move_features(position)[3] == position.setup.features(2).array(after, 0)).all()


COPIES = pytest.mark.parametrize(
    "copy", [deepcopy, lambda it: pickle.loads(pickle.dumps(it))], ids=["deepcopy", "pickle"]
)


def play_on(game, seen, steps):
    """What is seen in so many steps, which depend only on what was seen before."""
    history, rng = [], np.random.default_rng(1)
    for _ in range(steps):
        is_over = len(seen) > 2 and seen[2] is True
        seen = game.reset() if is_over else game.step(any_legal(seen[-1]["action_mask"], rng))
        history.append(seen)
    return history


@COPIES
@SET_UPS
@pytest.mark.parametrize("num_envs", [None, 3])
def test_a_copy_in_mid_game_plays_on_as_the_original_does(copy, rules, opponents, num_envs):
    game = vector_env(rules, num_envs, opponents) if num_envs else gym_env(rules, opponents)
    seen = play_on(game, game.reset(seed=1), 3)[-1]
    other = copy(game)
    assert data_equivalence(
        tuple(play_on(game, seen, 40)), tuple(play_on(other, seen, 40)), exact=True
    )


@COPIES
@pytest.mark.parametrize(
    "opponent", [PYTHON_STARTER, "expert", last_move, choose_with(first_action)]
)
def test_any_opponent_survives_a_copy(copy, opponent):
    with gym_env("monza", [opponent], reward="advantage") as game:
        seen = play_on(game, game.reset(seed=1), 2)[-1]
        with copy(game) as other:
            histories = [tuple(play_on(each, seen, 20)) for each in (game, other)]
    assert data_equivalence(*histories, exact=True)


@COPIES
def test_a_copy_keeps_a_gift_that_is_half_chosen(copy):
    table, rng = env("rolling-raceway", 3), np.random.default_rng(1)
    table.reset(seed=1)
    while not (seen := table.last()[0])["observation"][-3:].any():
        table.reset() if table.last()[2] else table.step(np.flatnonzero(seen["action_mask"])[0])
    other, action = copy(table), any_legal(seen["action_mask"], rng)
    assert data_equivalence(other.last()[0], seen, exact=True)
    for each in table, other:
        each.step(action)
    assert data_equivalence(other.last()[0], table.last()[0], exact=True)


def test_a_function_plays_as_for_serve_or_for_play_and_cannot_change_the_game():
    setup = raceway.load_rules("monza")

    def meddling(position):
        position.play(1)
        return np.int64(0), "a text for replays"

    def for_play(decision):
        return setup.position(decision).legal.index(decision.legal[0])

    games = [vector_env(setup, 2, [opponent]) for opponent in ("greedy", meddling, for_play)]
    first, *others = (tuple(play_on(game, game.reset(seed=1), 20)) for game in games)
    assert all(data_equivalence(first, other, exact=True) for other in others)
    with pytest.warns(UserWarning, match="<lambda> forfeits a game: `illegal`"):
        game = gym_env(setup, lambda position: 0 if position.round < 3 else 99, seat=0)
        assert any(seen[1] == 1 for seen in play_on(game, game.reset(seed=1), 9) if len(seen) > 2)


def test_after_an_opponents_exception_the_agent_cannot_move_for_it():
    def interrupted(position):
        raise KeyboardInterrupt

    game = gym_env("monza", [interrupted], seat=0)
    with pytest.raises(KeyboardInterrupt):
        play_on(game, game.reset(seed=1), 9)
    with pytest.raises(ValueError, match="an opponent's turn was interrupted"):
        game.step(0)


def test_numpys_integers_and_paths_serve_as_arguments():
    one, two = np.arange(1, 3)
    with closing(vector_env("monza", two, [Path(PYTHON_STARTER)], seat=one)) as games:
        assert games.reset(seed=[one, two])[1]["seat"].tolist() == [1, 1]
    table = env("monza", two)
    table.reset()
    assert len(table.agents) == 2
