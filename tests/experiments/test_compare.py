import shutil
from collections import Counter, defaultdict

import pytest

import raceway_cli
from raceway_cli.experiments.match import each_seat_once
from raceway_cli.results.deals import seatings
from tests.user import PYTHON_STARTER, strict_json, unruly, wait_until


def flaky(user):
    """The starter bot, but that it crashes in about a quarter of its games."""
    shutil.copytree(PYTHON_STARTER, user.folder / "flaky")
    code = (user.folder / "flaky/bot.py").read_text()
    crash = 'random.seed(message["seed"] % 4 or sys.exit(1))'
    user.write("flaky/bot.py", code.replace('random.seed(message["seed"])', crash))
    return "flaky=./flaky"


@pytest.mark.parametrize("flags", [(), ("--raw",)])
@pytest.mark.parametrize(
    ("candidate", "baseline", "status", "words"),
    [
        ("greedy", "random", 0, "greedy is stronger than random"),
        ("random", "greedy", 3, "greedy is the stronger bot"),
        ("greedy", "greedy", 3, "not stronger than greedy-2"),
    ],
)
def test_verdicts(user, candidate, baseline, status, words, flags):
    assert (
        words in user.run("compare", candidate, baseline, "--seed", 1, *flags, status=status).stdout
    )


@pytest.mark.parametrize("players", range(2, 9))
def test_the_seatings_played_give_each_bot_each_seat_once(players):
    chosen = [seatings(players)[i] for i in each_seat_once(players) or range(players)]
    assert all(sorted(seat) == list(range(players)) for seat in zip(*chosen, strict=True))


@pytest.mark.parametrize("players", [3, 4])
def test_more_seats_cost_a_game_a_seat_and_leave_complete_deals(user, players):
    flags = ("--players", players, "--elo1", 100, "--seed", 1, "--json", "--out", "r.db")
    result = user.json("compare", "greedy", "random", *flags)
    assert result["verdict"] == "stronger"
    assert result["games"] == players * result["deals"] == len(user.games()) == user.stored()
    rated = user.run("leaderboard", "r.db", "--format", "json")
    best = strict_json(rated.stdout)["standings"][0]
    assert (best["games"], best["win_share"]) == (result["games"], result["win_share"])
    assert "dropped" not in rated.stderr
    assert f"{result['games']} games" in user.run("replay", "r.db", "--verify").stdout


def test_the_seatings_left_out_would_change_nothing(user):
    """A file with every seating, as a tournament or an earlier release makes, resumes as it is."""
    flags = ("--players", 4, "--seed", 1)
    bots = ("--bot", "greedy", *["--bot", "random"] * 3)
    user.run("tournament", *bots, *flags, "--deals", 3, "--out", "all.db")
    compare = ("compare", "greedy", "random", *flags, "--raw", "--json", "--out")
    every, once = user.json(*compare, "all.db"), user.json(*compare, "once.db")
    assert every["deals"] > 3 and every["games"] == 3 * once["games"] == user.stored("all.db")
    for key in "verdict", "deals", "win_share", "llr":
        assert every[key] == once[key]
    user.run("tournament", *bots, *flags, "--deals", once["deals"], "--out", "once.db")
    assert user.games("once.db") == user.games("all.db")


def test_a_slow_bot_completes_a_deal_before_it_begins_others(user):
    shutil.copytree(PYTHON_STARTER, user.folder / "slow")
    code = (user.folder / "slow/bot.py").read_text()
    wait = '__import__("time").sleep(0.05) or choose(message, hello)'
    user.write("slow/bot.py", code.replace("choose(message, hello)", wait))
    user.start("compare", "./slow", "greedy", "--raw", "--workers", 1, "--out", "r.db")
    wait_until(lambda: user.stored() >= 3)
    assert user.stored(figure="sum(deal = 1)") == 2


def test_both_bots_play_a_pool_on_the_same_dice(user):
    pool = ("--against", "random", "--against", "expert", "--seed", 1, "--elo1", 30, "--json")
    result = user.json("compare", "a=greedy", "z=random", *pool, "--out", "r.db")
    assert (result["verdict"], result["against"]) == ("stronger", ["random", "expert"])
    assert result["games"] == 8 * result["deals"] == user.stored()
    tables, wins = defaultdict(set), Counter()
    for game in user.games():
        tables[game["seed"]].add(frozenset(game["bots"]))
        wins.update(b for b, rank in zip(game["bots"], game["ranks"], strict=True) if rank == 1)
    assert len(tables) == 2 * result["deals"]
    assert all(one ^ other == {"a", "z"} for one, other in tables.values())
    for bot, key in ("a", "win_share"), ("z", "baseline_share"):
        assert result[key] == pytest.approx(wins[bot] / (result["games"] / 2), abs=0.02)
    user.run("replay", "r.db", "--verify")

    swapped = user.json("compare", "m=random", "n=greedy", *pool, "--out", "s.db", status=3)
    assert swapped["elo"] < 0 and user.games("s.db")[0]["seed"] in tables
    refused = user.run("compare", "a=greedy", "z=random", "--out", "r.db", status=2)
    assert "another --out" in refused.stderr


def test_equal_bots_tie_exactly_against_a_pool(user):
    flags = ("--against", "random", "--players", 3, "--max-deals", 20, "--json")
    result = user.json("compare", "expert", "expert", *flags, status=4)
    assert result["elo"] == 0 and result["win_share"] == result["baseline_share"]


def test_no_process_of_the_pool_sees_the_same_dice_twice(user):
    spy = unruly("--log", user.folder / "log")
    flags = ("--against", spy, "--max-deals", 4, "--raw", "--workers", 1)
    user.run("compare", "greedy", "greedy", *flags, status=4)
    starts = [line for line in (user.folder / "log").read_text().splitlines() if "seed" in line]
    assert len(starts) == len(set(starts)) == 16


def test_faults_are_told_and_are_an_error_past_those_allowed(user):
    compare = ("compare", flaky(user), "random", "--seed", 1, "--raw", "--elo1", 100)
    done = user.run(*compare, "--json", "--out", "r.db", "--max-faults", 1000)
    faults, games = strict_json(done.stdout)["faults"]["flaky"], user.games()
    assert f"Warning: flaky forfeited {faults} game of the {len(games)} played" in done.stderr
    assert faults == sum(len(game["faults"]) for game in games) and len(games) == user.stored()
    user.run(*compare, "--out", "r.db", "--max-faults", faults)
    one_fewer = user.run(*compare, "--out", "r.db", "--max-faults", faults - 1, status=1)
    assert f"no verdict, since flaky forfeited {faults} game" in one_fewer.stderr
    stopped = user.run(*compare, "--out", "s.db", status=1)
    assert "no verdict" in stopped.stderr and not stopped.stdout
    assert user.shell(stopped.stderr.split("To reproduce it: ")[1].splitlines()[0]).returncode == 1
    assert 0 < user.stored("s.db") < len(games)


def test_the_verdict_shows_both_shares(user):
    compare = ("compare", "expert", "greedy", "--seed", 1, "--max-deals", 10, "--out", "r.db")
    result = user.json(*compare, "--json", status=4)
    assert result["adjusted_share"] != result["win_share"]
    both = f"won {result['win_share']:.1%} ({result['adjusted_share']:.1%} with luck taken out)"
    assert both in user.run(*compare, status=4).stdout


def test_the_api_returns_what_json_prints(user):
    out, home = user.folder / "r.db", user.folder / "home"
    with pytest.warns(UserWarning, match="are the same bot") as caught:
        result = raceway_cli.compare(
            "greedy", "greedy", against=["random"], alpha=0.1, max_deals=5, out=out, home=home
        )
    assert [warning.filename for warning in caught] == [__file__]
    flags = ("--against", "random", "--alpha", 0.1, "--max-deals", 5, "--out", out, "--json")
    assert result == user.json("compare", "greedy", "greedy", *flags, status=4)


@pytest.mark.parametrize(
    "wrong", [{"max_deals": -1}, {"max_faults": -1}, {"elo1": "much"}, {"workers": 0}, {"beta": 2}]
)
def test_the_api_refuses_what_the_command_would(tmp_path, wrong):
    with pytest.raises(raceway_cli.BadInput, match=next(iter(wrong))):
        raceway_cli.compare("greedy", "random", home=tmp_path, **wrong)


def test_a_candidate_that_always_forfeits(user):
    flags = "--elo1", 200, "--max-faults", 1000, "--json"
    done = user.run("compare", unruly("only", "move"), "random", *flags, status=3)
    assert "raceway bot debug" in done.stderr


def test_the_verdict_depends_on_neither_workers_nor_resuming(user):
    def compare(*flags, status=0):
        result = user.json(
            "compare", "perfect", "greedy", "--seed", 1, "--json", *flags, status=status
        )
        return result | {"results": None}

    early = compare("--out", "r.db", "--max-deals", 20, "--raw", status=4)
    assert (early["verdict"], early["deals"], early["games"]) == ("undecided", 20, 40)
    resumed = compare("--out", "r.db", "--workers", 3)
    assert resumed == compare("--out", "whole.db", "--workers", 1) == compare("--out", "r.db")
    assert user.games() == user.games("whole.db")
    assert resumed["deals"] < compare("--raw")["deals"]
