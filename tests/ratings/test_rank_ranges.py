import random
from itertools import combinations

from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.combined import RatedRace, combine
from tests.ratings.test_combined import race
from tests.ratings.test_rate import column, match, rated


def field(elos, games):
    """A round robin that goes just as the ratings say."""
    played = []
    for one, other in combinations(elos, 2):
        wins = round(games / (1 + 10 ** ((elos[other] - elos[one]) / 400)))
        played += match(one, other, wins, games - wins)
    return played


def test_bots_share_a_range_only_while_they_cannot_be_told_apart():
    games = field({"a": 200, "b": 5, "c": 0, "d": -200}, 200)
    assert column(rated(games), "rank_range") == [(1, 1), (2, 3), (2, 3), (4, 4)]


def test_a_bot_is_clearly_ahead_of_others_though_not_of_the_next():
    board = rated(field({f"bot{n}": 15 * n for n in range(20)}, 10))
    assert all(column(board, "close_to_next")[:-1])
    first, *_, last = column(board, "rank_range")
    assert first[0] == 1 and first[1] <= 10 and last[0] >= 11 and last[1] == 20


def test_neither_the_anchor_nor_a_vague_bot_blurs_the_ranges():
    games = field({"a": 90, "b": 0, "c": -90}, 400)
    games += [game for bot in "abc" for game in match(bot, "broken", 400)]
    for anchor in None, Anchor("c"):
        assert column(rated(games, anchor=anchor), "rank_range") == [(n, n) for n in (1, 2, 3, 4)]


def test_bots_that_never_met_may_lie_on_either_side():
    board = rated(match("a", "b", 90, 10) + match("c", "d", 80, 20))
    assert column(board, "rank_range") == [(1, 3), (1, 3), (2, 4), (2, 4)]


def test_equal_bots_may_hold_every_rank_95_times_in_100():
    """Equal bots are the hardest case. Gaps at 95% each would cover only 80% here."""
    rng, elos = random.Random(1), dict.fromkeys("abcdefgh", 0)
    ranges = [
        row.rank_range for _ in range(200) for row in race(elos, 20, rng).leaderboard.standings
    ]
    assert 0.95 <= ranges.count((1, 8)) / len(ranges) < 0.99


def test_a_season_ranks_by_the_mean_of_its_races():
    rng, ranges = random.Random(2), []
    long, short = {"a": 300, "b": 90, "c": -90, "d": 0}, {"a": 300, "b": -30, "c": 30, "d": 0}
    for _ in range(100):
        races = [RatedRace(race(long, 99, rng), 1, "x"), RatedRace(race(short, 99, rng), 3, "y")]
        first, *others = combine(races, "abcd", False, None)[0].standings
        assert (first.bot, first.rank_range) == ("a", (1, 1))
        ranges += [row.rank_range for row in others]
    assert 0.95 <= ranges.count((2, 4)) / len(ranges) < 1
