from collections import Counter
from hashlib import sha256
from itertools import combinations, islice, pairwise

import pytest

from raceway_cli.results.deals import deal_seed, seatings
from raceway_cli.running.schedule import Schedule

FORTY = [f"bot{n:02}" for n in range(40)]


def schedule(name, bots, players, deals, seed="s", late=()):
    return Schedule(name, bots, players, deals, seed, {bot: [] for bot in bots} | dict(late))


@pytest.mark.parametrize(("players", "count"), [(1, 1), (2, 2), (3, 6), (4, 12), (5, 5), (8, 8)])
def test_seatings_put_every_bot_in_every_seat_equally_often(players, count):
    orders = seatings(players)
    assert len(set(orders)) == count
    seats = Counter(pair for order in orders for pair in enumerate(order))
    assert list(seats.values()) == [count // players] * players**2


def test_four_seats_balance_who_follows_whom():
    follows = Counter(pair for order in seatings(4) for pair in pairwise(order))
    assert list(follows.values()) == [3] * 12
    assert (0, 1, 2, 3) in seatings(4)
    assert (1, 0, 2, 3) not in seatings(4)


def test_a_deals_seed():
    assert deal_seed("42", "ada,greedy", 17) == sha256(b"42/ada,greedy/17").hexdigest()[:32]


def test_round_robin_and_gauntlet():
    tables = [("B", "a"), ("B", "c"), ("a", "c")]
    everyone = schedule("round-robin", ["c", "a", "B"], 2, 2)
    assert list(everyone) == [(table, deal) for deal in (1, 2) for table in tables]
    gauntlet = schedule("gauntlet", ["c", "a", "B"], 2, 1)
    assert list(gauntlet) == [(("B", "c"), 1), (("a", "c"), 1)]
    assert (everyone.games, gauntlet.games) == (12, 4)


@pytest.mark.parametrize("name", ["round-robin", "gauntlet", "sample"])
def test_schedules_are_lazy(name):
    assert len(list(islice(schedule(name, FORTY, 4, 10**12), 25))) == 25


@pytest.mark.parametrize(
    ("bots", "players", "deals"), [(40, 4, 52), (10, 4, 30), (7, 2, 21), (5, 3, 10)]
)
def test_sample_keeps_games_and_meetings_even(bots, players, deals):
    sample = schedule("sample", FORTY[:bots], players, deals)
    played = list(sample)
    assert len(played) == sample.size
    assert max(Counter((bot, deal) for table, deal in played for bot in table).values()) == 1
    games = Counter(bot for table, _ in played for bot in table)
    assert max(games.values()) - min(games.values()) <= 1
    met = Counter(pair for table, _ in played for pair in combinations(table, 2))
    meetings = [met[pair] for pair in combinations(FORTY[:bots], 2)]
    assert max(meetings) - min(meetings) <= 4
    assert min(meetings) >= 1


def test_sample_goes_by_the_seed_and_not_by_the_order_of_the_bots():
    assert list(schedule("sample", FORTY, 4, 3)) == list(schedule("sample", FORTY[::-1], 4, 3))
    assert list(schedule("sample", FORTY, 4, 3)) != list(schedule("sample", FORTY, 4, 3, "other"))


def test_a_latecomer_changes_no_pass_that_had_begun():
    before = list(schedule("sample", FORTY[:9], 4, 5))
    after = schedule("sample", [*FORTY[:9], "new"], 4, 8, late={"new": [(0, 5)]})
    assert [(t, d) for t, d in after if d <= 5 and "new" not in t] == before
    assert [d for t, d in after if d <= 5 and "new" in t] == [1, 2, 3, 4, 5]
    assert after.size == len(list(after))


@pytest.mark.parametrize(
    ("bots", "players", "late", "released"),
    [(40, 4, 0, "0de40a1349d8"), (7, 2, 0, "c21043ee1ee9"), (11, 3, 2, "a6cc83e4f9de")],
)
def test_sample_is_the_schedule_of_the_first_release(bots, players, late, released):
    deals = schedule("sample", FORTY[:bots], players, 30, late={b: [(0, 5)] for b in FORTY[:late]})
    assert sha256(repr(list(deals)).encode()).hexdigest().startswith(released)
