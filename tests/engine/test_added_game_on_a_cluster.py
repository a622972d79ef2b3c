"""Pig, installed as another distribution, on Dask workers."""

import pytest

from tests.engine.test_added_game import HOLDER, PIG, installed  # noqa: F401
from tests.running.cluster import Cluster
from tests.user import bots


@pytest.mark.slow
def test_a_cluster_plays_the_games_of_a_local_run(user, installed):  # noqa: F811
    user.env["PYTHONPATH"] = str(installed)
    user.write("holder.py", HOLDER)
    cluster = Cluster(user)
    cluster.workers("one")
    flags = (*PIG, "--set", "goal=30", "--deals", 4, "--seed", 1, "--no-time-limit")
    command = ("tournament", *bots("holder.py", "greedy"), *flags)
    user.run(*command, "--out", "r.db", *cluster.flags)
    user.run(*command, "--out", "local.db", "--workers", 1)
    games = user.games()
    assert [game["faults"] for game in games] == [[]] * 8
    assert games == user.games("local.db")
