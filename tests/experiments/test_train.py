"""`train`, `master` and `--weights`, as a user meets them."""

import shlex
import shutil
import signal

import numpy as np
import pytest
from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.learning.network import Network
from raceway_cli.analysis.learning.weights import Weights, file_name, shipped_weights
from raceway_cli.bots.home import Home
from raceway_cli.engine.loading import load_rules
from raceway_cli.experiments.train import Trainer
from raceway_cli.views.verdicts import training_text
from tests.running.cluster import Cluster
from tests.user import bots, wait_until

pytestmark = pytest.mark.slow

SHORT = ("--rules", "rolling-raceway", "--set", "laps=1")
SETUP = load_rules("rolling-raceway", overrides={"laps": 1})


def put_weights(folder, seed, setup=SETUP):
    """Weights of no use, where `train` would leave them."""
    rng = np.random.default_rng(seed)
    network = Network.untrained(Evaluators(setup, 2).lookahead().inputs, 2, rng)
    network.layers[-1] += rng.normal(0, 3, network.layers[-1].shape)
    weights, path = Weights.of(network, setup, 2, 1), folder / "weights" / file_name(setup, 2)
    weights.save(path)
    return weights.hash, path


@pytest.mark.parametrize("board", ["my track.yaml", "-track.yaml"])
def test_the_advice_for_a_board_of_ones_own_runs_as_printed(user, board):
    user.write(board, "squares: [blank, miss, attack, blank, defense, blank, blank, back, blank]")
    play = ("play", "master", "random", *SHORT, f"--board={board}", "--home", "elsewhere")
    advice = user.run(*play, status=2).stderr.splitlines()[-1]
    # So short a run may trail `greedy`, and is then run again, as `train` advises.
    runs = (user.shell(f"{advice} --minutes 0.01 --workers 1") for _ in range(20))
    trained = next(run for run in runs if "no weights yet" not in run.stdout)
    assert trained.returncode == 0
    assert "master" in user.shell(trained.stderr.split("Next, to watch it play: ")[1]).stdout
    user.run(*play)


def test_master_names_the_command_that_teaches_it(user):
    refusal = user.run("play", "master", "random", *SHORT, status=2).stderr
    command = shlex.split(refusal.splitlines()[-1])[1:]
    runs = (user.json(*command, "--minutes", 0.01, "--workers", 2, "--json") for _ in range(20))
    first = next(run for run in runs if run["weights"])
    assert first["improved"] and first["against_previous"] is None
    assert first["against_greedy"]["elo"] >= 0
    assert first["strength"]["opponent"] == "expert"
    assert user.play("master", "raceway bot serve master", *SHORT)["faults"] == []

    second = user.run(*command, "--minutes", 0.005, "--workers", 1)
    assert f"have had {first['total_games']:,} games" in second.stderr


def test_worse_weights_never_replace_better(tmp_path, monkeypatch):
    # The dice depend on how many games fit into the time, and ten deals could favour the worse.
    monkeypatch.setattr("raceway_cli.experiments.train.LEAST_DEALS", 200)
    setup, home = load_rules("rolling-raceway"), Home(tmp_path)
    _, path = put_weights(tmp_path, 1, setup)
    path.rename(path.with_suffix(".checkpoint"))
    training = Trainer(setup, 2, home, 1, "seed").train(seconds=0.05)
    assert (training.improved, training.file) == (False, None)
    assert training.weights == shipped_weights(setup, 2).hash
    assert "The new weights against the previous: Elo" in training_text(training)
    assert path.with_suffix(".checkpoint").exists()


def test_better_weights_replace_worse(tmp_path, monkeypatch):
    monkeypatch.setattr("raceway_cli.experiments.train.LEAST_DEALS", 50)
    setup = load_rules("rolling-raceway")
    poor, path = put_weights(tmp_path, 1, setup)
    structs.replace(shipped_weights(setup, 2), games=5).save(path.with_suffix(".checkpoint"))
    training = Trainer(setup, 2, Home(tmp_path), 1, "seed").train(seconds=0.05)
    assert training.improved and training.weights != poor
    assert training.total_games == 5 + training.games
    assert [*path.parent.iterdir()] == [path]


def test_an_interrupted_run_keeps_its_work_and_excludes_another(user):
    running = user.start("train", *SHORT, "--workers", 2)
    wait_until(lambda: [*user.folder.glob(".raceway/weights/*.checkpoint")])
    assert "another `train`" in user.run("train", *SHORT, status=2).stderr
    running.send_signal(signal.SIGINT)
    assert running.wait(20) == 130
    assert "Going on" in user.run("train", *SHORT, "--minutes", 0.005).stderr


def test_what_cannot_be_trained_is_refused(user):
    assert "exact solution" in user.run("train", status=2).stderr
    assert "expected a number from 0.0001" in user.run("train", "--minutes", "nan", status=2).stderr


def test_resuming_notices_other_weights(user):
    command = ("tournament", *bots("master", "random"), *SHORT, "--out", "r.db", "--workers", 1)
    put_weights(user.folder / ".raceway", 1)
    user.run(*command, "--deals", 2)
    user.run(*command, "--deals", 3)
    put_weights(user.folder / ".raceway", 2)
    assert "its weights" in user.run(*command, "--deals", 4, status=2).stderr


def test_trained_weights_judge_only_when_they_are_named(user):
    user.run("tournament", *bots("greedy", "random"), *SHORT, "--deals", 20, "--out", "r.db")
    rate = ("leaderboard", "r.db", "--adjust-luck", "--format=json", "--workers", 1)
    analyze = ("analyze", "r.db", "--bot", "random", "--json")
    weights, path = put_weights(user.folder / ".raceway", 1)
    usual, named = user.json(*rate), user.json(*rate, "--weights", path)
    assert (usual["luck_weights"], named["luck_weights"]) == ([], [weights])
    assert usual["standings"] != named["standings"]
    assert user.json(*rate) == usual
    assert user.json(*analyze)["weights"] is None
    review = user.json(*analyze, "--weights", path, "--rollouts", 3, "--workers", 1)
    assert review["weights"] == weights
    assert review["worst"][0]["mistake"]["rollouts"][0]["games"] == 3


def test_a_users_own_master_keeps_its_name(user):
    user.unruly_folder("master", "raise", "--turn", 1)
    assert user.play("master", "random")["faults"]
    shutil.rmtree(user.folder / "master")
    assert not user.play("master", "random")["faults"]
    user.run("submit", user.unruly_folder("own"), "--name", "master", "--rules", "monza")
    assert not user.play("master", "random", *SHORT)["faults"]  # where the built-in cannot play


def test_weights_travel_to_a_clusters_workers(user):
    cluster = Cluster(user)
    cluster.workers("one")
    _, path = put_weights(user.folder / ".raceway", 1)
    command = ("compare", "master", "expert", *SHORT, "--seed", 1, "--weights", path)
    there = user.run(*command, "--max-deals", 5, *cluster.flags, status=4).stdout
    assert "the given weights" in there
    assert there == user.run(*command, "--max-deals", 5, status=4).stdout
