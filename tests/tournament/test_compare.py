import pytest

from tests.user import unruly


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


@pytest.mark.parametrize(("players", "seatings"), [(3, 6), (4, 12)])
def test_more_seats(user, players, seatings):
    flags = ("--players", players, "--elo1", 100, "--seed", 1, "--json", "--out", "r.db")
    result = user.json("compare", "greedy", "random", *flags)
    assert result["verdict"] == "stronger"
    assert result["games"] == seatings * result["deals"] == len(user.games())


def test_a_candidate_that_always_forfeits(user):
    done = user.run("compare", unruly("only", "move"), "random", "--elo1", 200, "--json", status=3)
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
