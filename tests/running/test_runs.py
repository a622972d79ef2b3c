"""Whole tournaments that go well."""

import pytest

from raceway_cli.system.shell import split_command
from tests.user import PYTHON_STARTER, ROOT, bots, unruly, wait_until


def test_workers_and_hash_seeds_change_no_byte_and_play_repeats_any_game(user):
    field = {"python": PYTHON_STARTER, "greedy": "greedy", "random": "random", "expert": "expert"}
    rules = ("--rules", "rolling-raceway")
    for workers in (1, 3):
        flags = ("--players", 3, "--deals", 8, "--seed", 0, "--workers", workers, "--out", workers)
        user.run(
            "tournament",
            *bots(*field.values()),
            *rules,
            *flags,
            env={"PYTHONHASHSEED": str(workers)},
        )
    assert user.run("games", 1).stdout == user.run("games", 3).stdout

    games = user.games(1)
    assert len(games) == 4 * 8 * 6
    assert games == sorted(games, key=lambda game: (game["deal"], game["bots"]))
    for game in games[::61]:
        assert game.pop("id") == f"{game.pop('deal')}:{','.join(game['bots'])}"
        assert user.play(*map(field.get, game["bots"]), *rules, seed=game["seed"]) == game
    assert "192 games" in user.run("replay", 1, "--verify").stdout


@pytest.mark.parametrize("players", [2, 3, 4])
def test_identical_bots_score_exactly_alike(user, players):
    flags = ("--players", players, "--deals", 20, "--format", "json")
    standings = user.json("tournament", *bots(*["greedy"] * players), *flags)["standings"]
    assert (
        len({(row["rank"], row["elo"], row["win_share"], row["mean_place"]) for row in standings})
        == 1
    )
    assert all(row["error"] > 0 for row in standings)


@pytest.mark.parametrize("players", [3, 4, 6])
def test_a_far_stronger_bot_is_credited_from_every_seat(user, players):
    field = bots("z=greedy", *["random"] * (players - 1))
    flags = (
        "--players",
        players,
        "--set",
        "players.max=6",
        "--deals",
        15,
        "--seed",
        1,
        "--out",
        "r.db",
    )
    first = user.json("tournament", *field, *flags, "--format", "json")["standings"][0]
    assert first["bot"] == "z"
    assert first["win_share"] > 0.8
    won_from = {
        game["bots"].index("z")
        for game in user.games()
        if game["ranks"][game["bots"].index("z")] == 1
    }
    assert won_from == set(range(players))


@pytest.mark.slow
def test_forty_bots_at_four_seats(user):
    field = (*bots(*["greedy", "random"] * 20), "--players", 4, "--format", "json")
    leaderboard = user.json("tournament", *field, "--schedule", "sample", "--deals", 8, "--seed", 1)
    assert [row["games"] for row in leaderboard["standings"]] == [8 * 12] * 40
    assert all(row["bot"].startswith("greedy") for row in leaderboard["standings"][:15])

    absurd = user.start("tournament", *field)
    told = "".join(absurd.stderr.readline() for _ in range(4))
    assert "109,668,000 games" in told
    assert "--schedule sample" in told


def test_more_bots_than_there_is_room_for_take_turns(user):
    user.write(
        "first.sh",
        """while read -r m; do case $m in *'"id":'*)
        id=${m#*'"id":'}; echo "{\\"id\\":${id%%,*},\\"move\\":0}";; esac; done""",
    )
    few = ("sh", "-c", 'ulimit -n 64; exec "$@"', "sh")
    flags = ("--schedule", "sample", "--deals", 3, "--format", "json", "--workers", 1)
    leaderboard = user.json("tournament", *bots(*["first.sh"] * 24), *flags, before=few)
    assert [(row["games"], row["faults"]) for row in leaderboard["standings"]] == [(6, 0)] * 24


def test_a_hundred_million_games_begin_at_once_and_can_be_rated_meanwhile(user):
    running = user.start(
        "tournament", *bots("greedy", "random"), "--deals", 5 * 10**7, "--out", "r.db"
    )
    wait_until(lambda: user.stored() > 1000)
    early = user.json("leaderboard", "r.db", "--format", "json")
    assert early["games"] == 2 * early["deals"] > 0
    assert running.poll() is None


def test_the_suggested_site_rates_as_the_table_did(user):
    flags = ("--deals", 5, "--seed", 3, "--adjust-luck", "--anchor", "greedy=1000", "--out", "r.db")
    done = user.run("tournament", *bots("greedy", "random"), *flags)
    user.run(*split_command(done.stderr.splitlines()[-1].partition(": ")[2])[1:])
    page = (user.folder / "r-site/index.html").read_text(encoding="utf-8")
    assert "Adjusted" in page and "+1000.0" in page


def test_with_no_seed_and_no_out_both_can_be_found(user):
    told = user.run("tournament", *bots("greedy", "random"), "--deals", 3).stderr
    said = dict(line.split(": ", 1) for line in told.splitlines() if ": " in line)
    seed = user.run("seed", said["Results"], "--reveal").stdout.strip()
    assert len(seed) == 32 and seed not in told
    user.run(
        "tournament",
        *bots("greedy", "random"),
        "--deals",
        3,
        "--seed",
        seed,
        "--out",
        "r.db",
    )
    assert user.games(said["Results"]) == user.games()


@pytest.mark.parametrize("name", ["monza-pro", "rolling-raceway"])
@pytest.mark.slow
def test_the_example_tournaments(user, name):
    leaderboard = user.json(
        "tournament", ROOT / f"tournaments/{name}.yaml", "--deals", 2, "--format", "json"
    )
    assert leaderboard["deals"] == 2
    assert not any(row["faults"] for row in leaderboard["standings"])


def test_a_first_fault_is_told_while_the_run_goes_on(user):
    running = user.start("tournament", *bots(unruly("only", "move"), "greedy"), "--deals", 10**7)
    assert any("raceway bot debug" in line for line in running.stderr)
    assert running.poll() is None
