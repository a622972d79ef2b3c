"""Training a game that has no estimate, on the Royal Game of Ur."""

import sys
from random import Random

import numpy as np
import pytest

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.learner import Learner
from raceway_cli.analysis.learning.lookahead import Afterstates, Expectimax
from raceway_cli.analysis.learning.network import Network
from raceway_cli.analysis.learning.weights import Weights, file_name, read_weights
from raceway_cli.bots.home import Home
from raceway_cli.experiments.train import Trainer
from raceway_cli.experiments.unstored_games import score_deal
from raceway_cli.players.builtin import make_builtin
from raceway_cli.ratings.lead import Score
from raceway_cli.system.pool import Pool
from raceway_cli.views.verdicts import training_text
from tests.user import ROOT

sys.path.append(str(ROOT / "tests/programs/raceway-ur"))
from raceway_ur import Ur, UrRules

UR = Ur(UrRules(game="ur"))


def useless_weights(afterstates):
    rng = np.random.default_rng(1)
    network = Network.untrained(Evaluators(UR, 2).lookahead().inputs, 2, rng)
    network.layers[-1] += rng.normal(0, 1, network.layers[-1].shape)
    return Weights.of(network, UR, 2, 1, afterstates)


@pytest.mark.slow
def test_three_thousand_games_give_a_master_that_beats_greedy():
    learner = Learner(Evaluators(UR, 2), "seed", start=None)
    with Pool(1) as pool:
        while learner.games < 3000:
            learner.learn_round(pool, tasks=2, done=learner.games / 3000)
    trained = Evaluators(UR, 2, given=learner.weights)
    master, greedy = make_builtin("master", trained), make_builtin("greedy", trained)
    shares = [score_deal(UR, [master] * 2, [greedy], str(n), None).share for n in range(40)]
    assert np.mean(shares) > 0.65


@pytest.mark.slow
@pytest.mark.parametrize("has_previous", [False, True])
def test_master_never_plays_by_weights_that_are_worse_than_greedy(tmp_path, has_previous):
    home = Home(tmp_path)
    file = home.weights / file_name(UR, 2)
    if has_previous:
        useless_weights(afterstates=False).save(file)
    training = Trainer(UR, 2, home, 1, "seed").train(seconds=0.001)
    assert training.against_greedy.elo < 0
    assert (training.improved, training.weights, training.file) == (False, None, None)
    assert "`master` has no weights yet" in training_text(training)
    assert file.with_suffix(".checkpoint").exists()
    assert file.with_suffix(".weak").exists() == has_previous
    assert not file.exists()


def test_weights_that_are_level_with_greedy_are_not_taken_away(tmp_path, monkeypatch):
    def one_loss_among_draws(task):
        return [Score(0.5, 0.0)] * 19 + [Score(0.0, 0.0)]

    monkeypatch.setattr("raceway_cli.experiments.train._play_deals", one_loss_among_draws)
    home, own = Home(tmp_path), useless_weights(afterstates=True)
    own.save(home.weights / file_name(UR, 2))
    training = Trainer(UR, 2, home, 1, "seed").train(seconds=0.001)
    assert (training.improved, training.weights) == (False, own.hash)
    assert training.strength.elo < 0


@pytest.mark.parametrize(("afterstates", "search"), [(False, Expectimax), (True, Afterstates)])
def test_stored_weights_are_used_as_they_were_trained_and_luck_is_fair(
    tmp_path, afterstates, search
):
    useless_weights(afterstates).save(tmp_path / "w")
    judge = Evaluators(UR, 2, given=read_weights(tmp_path / "w", UR, 2)).best()
    assert type(judge) is search
    position, rng, largest = UR.start(2), Random(1), 0
    for _ in range(100):
        if position.decision:
            position.play(judge.best(position))
            continue
        lucks = [(judge.luck(position, dice)[0], chance) for dice, chance in position.chances()]
        assert sum(luck * chance for luck, chance in lucks) == pytest.approx(0, abs=1e-12)
        largest = max(largest, *(luck for luck, _ in lucks))
        position.sample(rng)
    assert largest > 0.01
