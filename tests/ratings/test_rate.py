import json
import math
import random
from itertools import permutations

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raceway_cli.errors import BadInput
from raceway_cli.ratings import deals
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.leaderboard import Leaderboard, Meeting
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings

either_way = pytest.mark.parametrize("adjust_luck", [False, True])


def rated(games, adjust_luck=False, anchor=None):
    """The leaderboard of some games, which must be fit to publish whatever they are."""
    ledger = Ledger()
    for game in games:
        ledger.add(*game)
    board = fit_ratings(ledger, adjust_luck=adjust_luck, anchor=anchor).leaderboard
    text = json.dumps(msgspec.to_builtins(board), allow_nan=False)
    assert msgspec.json.decode(text, type=Leaderboard) == board
    assert "-0.0," not in text
    assert all(
        row.error is None or row.error > 0 or row.bot == board.anchor for row in board.standings
    )
    return board


def column(board, name):
    return [getattr(row, name) for row in board.standings]


def match(first, second, wins, losses=0):
    return [(None, [first, second], [1, 2])] * wins + [(None, [first, second], [2, 1])] * losses


@either_way
def test_no_games(adjust_luck):
    assert rated([], adjust_luck) == Leaderboard(0, 0, [], [], [], adjust_luck)


@either_way
def test_one_deal_is_too_little_for_an_error(adjust_luck):
    board = rated([("s", "ab", [1, 2]), ("s", "ba", [2, 1])], adjust_luck)
    assert (board.games, board.deals) == (2, 1)
    assert column(board, "bot") == ["a", "b"]
    assert column(board, "error") == [None, None]
    assert column(board, "close_to_next") == [True, False]


def test_a_newcomer_has_no_error_while_the_others_do():
    board = rated(match("a", "b", 30, 20) + match("a", "new", 1))
    assert [row.bot for row in board.standings if row.error is None] == ["new"]


@either_way
def test_a_clean_sweep_is_finite_and_marked(adjust_luck):
    winner, loser = rated(match("a", "b", 100), adjust_luck).standings
    assert winner.elo == -loser.elo == 460.64
    assert 100 < winner.error < winner.elo
    assert winner.sweep and loser.sweep and not winner.close_to_next


@pytest.mark.parametrize(
    ("wins", "losses", "sweep"), [(1, 0, True), (98, 2, True), (3, 2, False), (980, 20, False)]
)
def test_a_sweep_is_a_record_that_the_penalty_shapes(wins, losses, sweep):
    assert column(rated(match("a", "b", wins, losses)), "sweep") == [sweep, sweep]


def test_only_ties():
    board = rated([(None, "ba", [1, 1])] * 50)
    assert [(row.rank, row.bot, row.elo) for row in board.standings] == [(1, "a", 0), (1, "b", 0)]
    assert all(row.error > 1 and not row.sweep for row in board.standings)


def test_equal_ratings_share_a_rank_and_the_next_is_skipped():
    assert column(rated(match("a", "c", 7, 3) + match("b", "c", 7, 3)), "rank") == [1, 1, 3]


@either_way
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_identical_deterministic_bots_get_exactly_equal_figures(seats, adjust_luck):
    rng = random.Random(seats)
    games = []
    for deal in range(40):
        ranks = [rng.randint(1, 2) for _ in range(seats)]
        luck = [rng.gauss(0, 0.3) for _ in range(seats)]
        games += [(str(deal), bots, ranks, (), luck) for bots in permutations("abcd"[:seats])]
    rows = rated(games, adjust_luck).standings
    assert len({msgspec.structs.replace(row, bot="", close_to_next=True) for row in rows}) == 1
    assert (rows[0].rank, rows[0].elo) == (1, 0)


def test_groups_that_never_met_are_numbered_and_not_told_apart():
    board = rated(match("c", "d", 600, 400) + match("a", "b", 900, 100))
    assert column(board, "bot") == ["a", "c", "d", "b"]
    assert column(board, "group") == [0, 1, 1, 0]
    assert column(board, "close_to_next") == [True, False, True, False]


def test_bots_that_met_through_others_are_one_group():
    games = match("a", "b", 2, 1) + match("c", "d", 2, 1) + match("b", "c", 2, 1)
    assert column(rated(games), "group") == [0, 0, 0, 0]


def test_a_game_of_one_seat_compares_nobody():
    games = match("a", "b", 30, 20)
    a, alone, b = rated(games + [(None, ["alone"], [1])] * 5).standings
    assert [a, b] == [
        msgspec.structs.replace(
            row, rank=new.rank, close_to_next=new.close_to_next, rank_range=(1, 3)
        )
        for row, new in zip(rated(games).standings, [a, b], strict=True)
    ]
    assert (alone.elo, alone.error, alone.games, alone.group) == (0, None, 5, 1)


def test_a_bot_is_not_compared_with_itself():
    # Three equal seats: the name with two of them wins twice as often.
    board = rated([(None, "aab", ranks) for ranks in permutations([1, 2, 3])])
    assert column(board, "elo") == [0, 0]
    assert [(meeting.bot, meeting.opponent) for meeting in board.head_to_head] == [
        ("a", "b"),
        ("b", "a"),
    ]


def test_plain_figures_over_mixed_seat_counts():
    board = rated([("1", "abc", [1, 1, 3], [2]), ("2", "ba", [2, 1]), ("3", "ab", [1, 1], [0, 1])])
    assert column(board, "bot") == ["a", "b", "c"]
    assert column(board, "games") == [3, 3, 1]
    assert column(board, "win_share") == [0.5, 0.166667, 0]
    assert column(board, "mean_place") == [1, 1.333333, 3]
    assert column(board, "faults") == [1, 1, 1]
    assert column(board, "adjusted_win_share") == [None] * 3
    assert board.seat_win_shares == [0.166667, 0.5, 0]
    assert len(board.head_to_head) == 6
    assert board.head_to_head[:2] == [Meeting("a", "b", 3, 1.5, 0.5), Meeting("a", "c", 1, 0.5, 0)]


def ladder(versions, wins, losses):
    return [game for n in range(1, versions) for game in match(f"v{n}", f"v{n - 1}", wins, losses)]


def test_a_ladder_of_versions_keeps_its_spread():
    board = rated(ladder(100, 220, 180))
    assert board.standings[0].elo == pytest.approx(1721.2, abs=0.05)
    assert board.standings[0].error == pytest.approx(196, abs=0.5)
    assert not board.vague_bots and not any(column(board, "sweep"))


@pytest.mark.filterwarnings("error")
def test_a_long_ladder_of_sweeps_settles():
    top = rated(ladder(300, 10, 0)).standings[0]
    assert top.elo == pytest.approx(299 / 2 * 400 * math.log10(10.5 / 0.5), abs=0.01)


def test_the_order_of_games_does_not_choose_between_equal_fits():
    # Far from both of its opponents, `x` fits as well beside one as beside the other.
    games = ladder(5, 30, 1) + match("v4", "x", 1) + match("x", "v0", 1)
    first, rng = rated(games), random.Random(1)
    assert all(rated(rng.sample(games, len(games))) == first for _ in range(10))


def swept(board):
    return sorted(row.bot for row in board.standings if row.sweep)


def test_a_tier_that_never_beat_the_rest_is_a_sweep():
    games = match("a", "b", 9, 9) + match("b", "c", 9, 9) + match("x", "y", 9, 9)
    assert swept(rated(games + match("c", "x", 9))) == ["x", "y"]
    assert swept(rated(games + match("c", "x", 9), anchor=Anchor("x"))) == ["a", "b", "c"]
    assert swept(rated(games + match("c", "x", 9, 5))) == []
    assert swept(rated(games)) == []


def test_an_anchor_keeps_newcomers_from_widening_other_intervals():
    pair = match("a", "b", 550, 450)
    a, b = rated(pair).standings
    field = pair + match("a", "new", 1, 1) + match("b", "newer", 1, 1)
    assert rated(field).vague_bots == ["new", "newer"]

    board = rated(field, anchor=Anchor("b", 1500))
    rows = {row.bot: row for row in board.standings}
    assert (board.anchor, board.vague_bots, rows["b"].elo, rows["b"].error) == ("b", [], 1500, 0)
    assert rows["a"].elo == pytest.approx(1500 + a.elo - b.elo, abs=0.02)
    assert rows["a"].error == pytest.approx(a.error + b.error, abs=0.05)


def test_only_the_bots_that_blur_the_mean_are_called_vague():
    strong, games = [f"s{n}" for n in range(20)], []
    for one, other in permutations([*strong, "x", "y", "z", "crash"], 2):
        tier, its_tier = ((bot in strong) + (bot != "crash") for bot in (one, other))
        wins = 25 if tier == its_tier else 50 if other == "crash" else 49
        games += match(one, other, wins, 50 - wins) if tier >= its_tier else []
    board = rated(games)
    errors = dict(zip(column(board, "bot"), column(board, "error"), strict=True))
    assert errors["x"] > 1.5 * errors["s0"] and board.vague_bots == ["crash"]


def test_a_gap_to_an_anchor_in_another_group_is_unknown():
    board = rated(match("a", "b", 30, 20) + match("c", "d", 30, 20), anchor=Anchor("a"))
    assert [row.bot for row in board.standings if row.error is None] == ["c", "d"]


def test_games_that_nobody_won_link_nobody():
    board = rated([(None, "ab", [1, 1], [0, 1])] * 5)
    assert (column(board, "group"), column(board, "error")) == ([0, 1], [None, None])


@pytest.mark.parametrize("seats", [3, 4])
def test_a_far_stronger_bot_is_credited_from_every_seat(seats):
    rng = random.Random(seats)
    games = []
    for deal in range(100):
        for bots in permutations("zabc"[:seats]):
            [winner] = rng.choices(bots, [10 if bot == "z" else 1 for bot in bots])
            games.append((str(deal), bots, [1 + (bot != winner) for bot in bots]))
    for seat in range(seats):
        best, *others = rated([game for game in games if game[1][seat] == "z"]).standings
        assert best.bot == "z" and not best.close_to_next
        # Odds of 10 are 400 Elo. Calling the losers tied would give far less.
        assert best.elo - sum(row.elo for row in others) / len(others) == pytest.approx(400, abs=70)


def random_games(rng, count):
    games = {}
    for number in range(count):
        seats = rng.choice([1, 2, 2, 3, 4, 7, 16])
        seed = rng.choice([None, str(rng.randrange(count // 4 + 1))])
        bots = tuple(rng.choices("abcdefghijkl", k=seats))
        ranks = [rng.randint(1, 3) for _ in bots]
        forfeits = [seat for seat in range(seats) if rng.random() < 0.1]
        luck = [rng.gauss(0, 0.3) for _ in bots] if rng.random() < 0.9 else None
        games[number if seed is None else (seed, bots)] = seed, bots, ranks, forfeits, luck
    return list(games.values())


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(), st.integers(1, 150), st.booleans())
def test_the_order_of_games_does_not_matter(seed, count, adjust_luck):
    rng = random.Random(seed)
    games = random_games(rng, count)
    assert rated(games, adjust_luck) == rated(rng.sample(games, len(games)), adjust_luck)


@either_way
def test_the_size_of_batches_does_not_matter(monkeypatch, adjust_luck):
    games = random_games(random.Random(1), 200)
    whole = rated(games, adjust_luck)
    monkeypatch.setattr(deals, "BATCH_GAMES", 3)
    assert rated(games, adjust_luck) == whole


@either_way
def test_a_ledger_can_grow_after_it_is_rated(adjust_luck):
    ledger = Ledger()
    for games in 1, 2, 3:
        ledger.add(None, "ab", [1, 2], [1], [0.1, -0.1])
        assert fit_ratings(ledger, adjust_luck=adjust_luck).leaderboard.games == games


def test_too_many_bots_are_refused():
    ledger = Ledger()
    for number in range(1000):
        ledger.add(None, [f"a{number}", f"b{number}"], [1, 2])
    with pytest.raises(BadInput, match="2,000 bots"):
        ledger.add(None, ["a0", "one-more"], [1, 2])


@pytest.mark.parametrize("adjust_luck", [False, True])
def test_turning_pages_changes_no_figure(monkeypatch, adjust_luck):
    monkeypatch.setattr("raceway_cli.ratings.ledger.PAGE_GAMES", 50)
    dice, whole, paged = random.Random(1), Ledger(), Ledger()
    for deal in range(300):
        paged.turn_page()
        table = dice.sample("abcd" if deal < 200 else "abcde", 2)
        for bots in table, table[::-1]:
            luck, forfeits = dice.uniform(-0.5, 0.5), [1] * (deal % 7 == 0)
            ranks = [1, 2] if luck > dice.uniform(-0.2, 0.2) or forfeits else [2, 1]
            for ledger in whole, paged:
                ledger.add(str(deal), bots, ranks, forfeits, [luck, -luck])
    assert len(list(paged.pages())) == 12
    assert (
        fit_ratings(paged, adjust_luck=adjust_luck).leaderboard
        == fit_ratings(whole, adjust_luck=adjust_luck).leaderboard
    )
