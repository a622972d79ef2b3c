"""Rolling Raceway: who starts, what squares do, and the end of the race."""

import pytest
from msgspec import to_builtins

from raceway_cli.engine.loading import restore
from raceway_cli.games.rolling_raceway.cards import MAX_GIVES, gives
from tests.games.scenes import car, first_moves, hand, raceway, set_up

NITROUS = {3: "nitrous", 12: "nitrous"}


def test_those_tied_for_the_highest_roll_roll_again_and_the_round_wraps():
    rolls = {"0/0/order1": 2, "1/0/order1": 5, "2/0/order1": 5, "1/0/order2": 1, "2/0/order2": 3}
    scene = raceway({}, [0, 0, 0], rolls, first="highest-roll", max_rounds=2)
    assert scene.position.state.first == 2
    assert [turn.seat for turn in scene.happened("TurnBegan")] == [2, 0, 1, 2, 0, 1]
    assert [roll.seat for roll in scene.happened("Rolled") if roll.purpose == "order2"] == [1, 2]


def test_seat_order_starts_with_seat_0_and_nobody_has_cards():
    scene = raceway({}, [0, 0], {"0/0/order1": 1, "1/0/order1": 6})
    assert scene.happened("TurnBegan")[0].seat == 0
    assert scene.after("cards", turn=0) == [hand(), hand()]


def test_a_car_moves_by_the_total_and_shares_squares_freely():
    scene = raceway({}, [16, 23], [3, 4], dice=2)
    assert [scene.after(field) for field in ("progress", "lap", "square")] == [
        [23, 23],
        [2, 2],
        [3, 3],
    ]


def test_only_the_square_landed_on_acts():
    scene = raceway({1: "miss", 2: "attack", 3: "utility"}, [0, 0], 3)
    assert (scene.after("cards")[0], scene.after("skips")[0]) == (hand(utility=1), 0)


def test_a_skip_is_paid_with_a_whole_turn_and_no_cards():
    scene = raceway({}, [car(5, skips=2, attack=1), 0], 3)
    assert (scene.after("progress")[0], scene.after("skips")[0]) == (5, 1)
    assert (scene.asked, scene.position.state.round) == ((0, "play"), 3)


def test_a_skip_square_makes_the_car_owe_its_skips():
    assert raceway({3: {"skip": 2}}, [0, 0], 3).after("skips") == [2, 0]


@pytest.mark.parametrize(("square", "progress"), [("forward", 6), ("back", 2), ({"move": 11}, 15)])
def test_a_move_square_moves_the_car(square, progress):
    assert raceway({4: square}, [0], 4).after("progress") == [progress]


def test_going_back_over_the_line_loses_the_lap():
    scene = raceway({1: "back"}, [19], 2)
    assert (scene.after("progress"), scene.after("lap")) == ([19], [1])


def test_progress_stops_at_0():
    assert raceway({1: {"move": -5}}, [0], 1).after("progress") == [0]


@pytest.mark.parametrize(("chain", "cards"), [(True, 1), (False, 0)])
def test_with_chain_the_square_reached_by_a_move_acts(chain, cards):
    scene = raceway({2: "forward", 4: "attack"}, [0], 2, chain=chain)
    assert (scene.after("progress"), scene.after("cards")) == ([4], [hand(attack=cards)])


def test_an_index_acts_once_in_a_roll():
    assert raceway({2: "forward", 4: "back"}, [0], 2).after("progress") == [2]
    assert raceway({2: {"move": 20}}, [0], 2, laps=9).after("progress") == [22]


def test_advance_goes_to_the_next_square_of_its_name_which_does_not_act():
    assert raceway(NITROUS, [0], 3).after("progress") == [12]


def test_advance_crosses_the_lap_line_and_the_goal():
    assert raceway(NITROUS, [10], 2).after("progress") == [23]
    assert raceway(NITROUS, [30, 39], 2).outcome == ("finish", (1, 2), 1)


def test_advance_may_name_another_square():
    scene = raceway({1: {"advance": "miss"}, 7: "miss", 9: "miss"}, [0], 1)
    assert (scene.after("progress"), scene.after("skips")) == ([7], [0])


def test_the_bandit_has_the_leader_give_half_rounded_up_to_the_last_car():
    scene = raceway({3: "bandit"}, [0, car(9, attack=2, utility=1), car(1, attack=1)], 3)
    assert scene.asked == (1, "give")
    assert scene.legal("give", "to") == [(hand(attack=1, utility=1), 2), (hand(attack=2), 2)]
    assert scene.choose(give=hand(attack=2)).after("cards") == [hand(), hand(), hand(attack=3)]


def test_the_bandit_robs_a_mover_who_leads_and_no_shield_helps():
    scene = raceway({3: "bandit"}, [car(0, shield=True, attack=1), 1], 3).choose(card=None)
    assert scene.after("cards") == [hand(), hand(attack=1)]
    assert scene.after("shield") == [True, False]


def test_for_the_bandit_equal_cars_rank_from_the_seat_after_the_mover():
    cars = [car(3, skips=1, attack=1), 0, car(3, utility=1)]
    scene = raceway({3: "bandit"}, cars, {"1/1/roll": 3})
    assert scene.after("cards", turn=2) == [hand(attack=1), hand(utility=1), hand()]


def test_the_bandit_leaves_a_lone_car_alone():
    scene = raceway({3: "bandit"}, [car(attack=2)], 3).choose(card=None)
    assert scene.after("cards") == [hand(attack=2)]


@pytest.mark.parametrize(
    ("cars", "told"),
    [
        ([0, 9], "The bandit finds nothing: the leader, bob, has no cards."),
        ([0], "The bandit lets ada pass: no other car is racing."),
    ],
)
def test_a_bandit_who_takes_nothing_is_told_of(cars, told):
    scene = raceway({3: "bandit"}, cars, 3)
    assert scene.happened("FoundNothing")[0].tell(["ada", "bob"]) == told


def test_a_board_that_counts_from_0_changes_only_the_numbers_that_people_read():
    squares = ["blank", {"move": 2}, *["blank"] * 8]
    usual, from_1, from_0 = (
        set_up("rolling-raceway", {"squares": squares, **key}, laps=1)
        for key in ({}, {"count_from": 1}, {"count_from": 0})
    )
    assert from_1.as_files() == usual.as_files()
    assert from_0.digest == usual.digest
    assert "count_from" not in usual.as_files()["board"] | to_builtins(usual.board)
    assert restore(from_0.as_files()).board == from_0.board
    assert (usual.track.where(3), from_0.track.where(3)) == ("square 4", "square 3")
    assert [(c.number, c.face.caption) for c in from_0.view().cells[:2]] == [
        ("0", ""),
        ("1", "to 3"),
    ]
    assert from_0.board_use().places()[1].startswith("square 1 ")
    assert first_moves(from_0).outcome == first_moves(usual).outcome


def test_a_huge_hand_is_offered_only_its_first_splits():
    legal = gives(hand(200, 200, 200), to=1)
    assert len(legal) == MAX_GIVES == 5000
    assert [move.give for move in legal[:2]] == [hand(0, 100, 200), hand(0, 101, 199)]


def test_the_first_car_at_the_goal_wins_at_once_before_any_square_acts():
    scene = raceway({0: "back"}, [38, 39, 5, 39], 2)
    assert scene.outcome == ("finish", (1, 2, 4, 2), 1)


def test_pass_finishes_with_too_much():
    assert raceway({1: "back"}, [38, 0], 3).outcome == ("finish", (1, 2), 1)


def test_stay_needs_the_exact_roll_and_a_car_that_stays_has_not_landed():
    scene = raceway({18: "attack"}, [38, 0], 3, finish="stay")
    assert (scene.after("progress")[0], scene.after("cards")[0]) == (38, hand())
    assert raceway({}, [38, 0], 2, finish="stay").outcome == ("finish", (1, 2), 1)


@pytest.mark.parametrize("board", [{19: "forward"}, {19: "nitrous", 3: "nitrous"}])
def test_stay_holds_back_an_effect_that_would_overshoot(board):
    assert raceway(board, [38, 0], 1, finish="stay").after("progress") == [39, 0]


def test_at_the_round_limit_cars_rank_by_progress():
    scene = raceway({}, [0, car(3, skips=9), car(4, skips=9)], 3, max_rounds=1)
    assert scene.outcome == ("round-limit", (2, 2, 1), 1)


def test_a_board_that_nobody_can_finish_ends_at_the_round_limit():
    scene = raceway({index: {"move": -9} for index in range(20)}, [0, 0], 1, max_rounds=50)
    assert scene.outcome == ("round-limit", (1, 1), 50)
