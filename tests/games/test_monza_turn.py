"""Monza: reroll, turbo, bump, bonus, and the end of the race."""

import pytest

from tests.games.scenes import monza

STRAIGHT = ["red, blue, green, yellow, white, purple"]
# Spaces 1 to 6, beside 7 to 12.
TWO_LANES = [*STRAIGHT, "white, white, white, white, purple, white"]


def test_a_reroll_offers_each_distinct_choice_of_dice():
    scene = monza(STRAIGHT, [0, 0], "blue red red", rerolls=1)
    assert scene.asked == (0, "reroll")
    picks = [" ".join(pick) for pick in scene.legal("reroll")]
    assert picks == ["", "red", "blue", "red red", "red blue", "red red blue"]


def test_a_reroll_spends_one_tile_a_turn_and_keeps_the_other_dice():
    scene = monza(STRAIGHT, [0, 0], {"roll": "blue white", "reroll": "red"}, rerolls=2)
    scene.choose(reroll=("white",))
    assert (scene.asked, scene.position.state.dice) == ((0, "move"), ("red", "blue"))
    assert scene.choose(to=2).after("rerolls") == [1, 2]


def test_rerolling_nothing_keeps_the_tile():
    scene = monza(STRAIGHT, [0, 0], "red", rerolls=1).choose(reroll=()).choose(to=1)
    assert scene.after("rerolls") == [1, 1]


def test_no_reroll_without_a_tile():
    scene = monza(STRAIGHT, [{"space": 0, "rerolls": 0}, 0], "red", rerolls=1)
    assert scene.asked == (0, "move")


def test_using_every_die_earns_one_turbo_roll():
    scene = monza(STRAIGHT, [0, 0], {"roll": "red", "turbo": "blue green"}, turbo_dice=2)
    state = scene.choose(to=1).position.state
    assert (scene.asked, state.dice, state.used) == ((0, "turbo"), ("blue", "green"), 1)
    assert scene.choose(to=3).after("space") == [3, 0]
    assert state.used == 0


def test_no_turbo_with_a_die_left_over_however_many_tiles_were_spent():
    scene = monza(STRAIGHT, [0, 0], "red purple", turbo_dice=2, accelerators=True).choose(to=2)
    assert scene.after("space") == [2, 0]
    assert "turbo" not in [roll.purpose for roll in scene.happened("Rolled")]


def test_no_turbo_after_the_finish():
    scene = monza(STRAIGHT, [6], "red", turbo_dice=2).choose(finishes=True)
    assert [roll.purpose for roll in scene.happened("Rolled")] == ["roll"]


def test_tiles_may_lead_to_a_turbo_but_are_not_spent_in_it():
    rolls = {"roll": "blue", "turbo": "green"}
    scene = monza(STRAIGHT, [0, 0], rolls, turbo_dice=1, accelerators=True).choose(to=2)
    assert scene.position.state.used == 2
    assert scene.legal("to", "tiles") == [(3, ()), (2, ())]


def test_longest_binds_the_turbo():
    scene = monza(STRAIGHT, [0, 0], {"roll": "red", "turbo": "blue"}, turbo_dice=1, path="longest")
    assert scene.after("space") == [2, 0]


def test_ending_on_a_car_bumps_it_back_in_its_own_lane():
    scene = monza(TWO_LANES, [2, 9], "white")
    assert scene.legal("to", "bumps") == [(9, 1), (2, None)]
    assert scene.choose(to=9).after("space") == [9, 8]
    assert scene.after("progress") == [3, 2]


def test_a_bumped_car_passes_tires_and_other_cars():
    lanes = ["red, red, tire, blue, red", "white, white, white, white, white"]
    assert monza(lanes, [8, 4, 2], "blue").choose(to=4).after("space") == [4, 1, 2]


def test_a_bumped_car_may_take_the_space_that_the_mover_left():
    assert monza(STRAIGHT, [1, 2], "blue").choose(to=2).after("space") == [2, 1]


def test_a_bumped_car_with_no_room_in_its_lane_goes_to_the_start():
    assert monza(TWO_LANES, [1, 8, 7], "white").choose(to=8).after("space") == [8, 0, 7]


def test_nobody_is_bumped_on_the_start_or_the_finish():
    assert monza(STRAIGHT, [0, 0], "red").legal("bumps") == [None, None]
    scene = monza(STRAIGHT, [6, 6], "red").choose(finishes=True)
    assert scene.legal("to", "bumps")[0] == (7, None)
    assert scene.choose(finishes=True).after("space", turn=2) == [7, 7]


@pytest.mark.parametrize(("to", "spaces"), [(3, [3, 2]), (2, [2, 1])])
def test_a_bump_waits_for_the_end_of_the_turbo(to, spaces):
    scene = monza(STRAIGHT, [1, 2], {"roll": "blue", "turbo": "green"}, turbo_dice=1).choose(to=2)
    assert scene.legal("to", "bumps") == [(3, None), (2, 1)]
    assert scene.choose(to=to).after("space") == spaces


def test_the_car_of_the_last_color_entered_may_take_a_step_of_any_color():
    scene = monza(TWO_LANES, [1, 3], "blue", bonus_move=True).choose(to=2)
    assert (scene.asked, scene.position.state.turn, scene.position.state.dice) == (
        (1, "bonus"),
        0,
        (),
    )
    assert scene.legal("path") == [(4,), (10,), ()]
    assert scene.choose(to=10).after("space") == [2, 10]


def test_the_bonus_may_be_the_movers_and_causes_no_other():
    scene = monza(TWO_LANES, [0, 3], "red", bonus_move=True).choose(to=1)
    assert scene.asked == (0, "bonus")
    assert scene.choose(to=2).after("space") == [2, 3]


def test_a_bonus_may_be_declined_even_under_longest():
    scene = monza(STRAIGHT, [1, 3], "blue", bonus_move=True, path="longest")
    assert scene.choose(path=()).after("space") == [2, 3]


def test_a_bonus_needs_an_empty_space_and_comes_after_the_bump():
    scene = monza(TWO_LANES, [1, 2], "blue", bonus_move=True).choose(to=2)
    assert scene.legal("to") == [8, 1]


def test_the_turbo_decides_whose_bonus_it_is():
    rolls = {"roll": "red", "turbo": "blue"}
    scene = monza(STRAIGHT, [0, 4], rolls, bonus_move=True, turbo_dice=1).choose(to=1)
    assert scene.choose(to=2).asked == (1, "bonus")
    scene = monza(STRAIGHT, [0, 4], rolls, bonus_move=True, turbo_dice=1).choose(to=1)
    assert scene.choose(path=()).asked == (0, "bonus")


@pytest.mark.parametrize(
    ("cars", "roll", "spaces"),
    [
        pytest.param([1, 6], "blue", [2, 6], id="over the finish"),
        pytest.param([2, 4], "red", [2, 4], id="without a step"),
        pytest.param([2, 4], "green", [3, 4], id="for a color that nobody drives"),
        pytest.param([6, 4], "blue", [7, 4], id="after a finishing move"),
    ],
)
def test_no_bonus(cars, roll, spaces):
    assert monza(STRAIGHT, cars, roll, bonus_move=True, path="longest").after("space") == spaces


def test_no_bonus_for_a_car_that_has_finished():
    rolls = {"roll": "red", "1/1/roll": "red"}
    scene = monza(STRAIGHT, [6, 0], rolls, bonus_move=True, path="longest")
    assert [drive.decision for drive in scene.happened("Drove")] == ["move", "move"]
    assert scene.after("space", turn=2) == [7, 1]


def test_no_bonus_unless_the_rules_have_it():
    assert monza(STRAIGHT, [1, 4], "blue").choose(to=2).after("space") == [2, 4]


def test_the_round_is_played_out_and_the_rest_rank_by_progress():
    rolls = {"roll": "red", "1/1/roll": "green", "2/1/roll": "red", "3/1/roll": "red"}
    scene = monza(TWO_LANES, [6, 2, 9, 8], rolls).choose(finishes=True)
    assert scene.outcome is None
    assert scene.choose(to=3).outcome == ("finish", (1, 2, 2, 4), 1)


def test_a_finish_by_the_last_seat_gives_nobody_another_turn():
    assert monza(STRAIGHT, [5, 6], "red").choose(finishes=True).outcome == ("finish", (2, 1), 1)


def test_finishers_rank_by_the_steps_of_their_last_turn():
    scene = monza(TWO_LANES, [5, 6, 12], "purple red", path="longest")
    assert scene.after("finished", turn=3) == [2, 1, 1]
    assert scene.outcome == ("finish", (3, 1, 1), 1)


def test_tiles_and_turbo_dice_count_as_steps():
    scene = monza(STRAIGHT, [4], "white", accelerators=True, turbo_dice=1).choose(to=6)
    assert scene.choose(finishes=True).after("finished") == [3]


def test_at_the_round_limit_cars_rank_by_progress():
    rolls = {"roll": "red", "1/1/roll": "red", "2/1/roll": "red"}
    assert monza(TWO_LANES, [1, 3, 9], rolls, max_rounds=1).outcome == ("round-limit", (3, 1, 1), 1)


def test_a_finish_in_the_last_round_allowed_is_a_finish():
    scene = monza(STRAIGHT, [6], "red", max_rounds=1).choose(finishes=True)
    assert scene.outcome == ("finish", (1,), 1)


def test_a_tie_break_is_told_only_when_several_cars_finish():
    (tie_break,) = monza(TWO_LANES, [5, 6], "purple red", path="longest").happened("TieBreak")
    assert tie_break.tell(["ada", "bob"]).endswith("last turn win: bob took 1 and ada took 2.")
    assert not monza(STRAIGHT, [5, 6], "red").choose(finishes=True).happened("TieBreak")


@pytest.mark.parametrize(
    ("start", "roll", "tiles", "dice"),
    [
        pytest.param(5, "green white purple", (), ("purple", "green"), id="a die pays the finish"),
        pytest.param(5, "purple", ("purple",), ("purple",), id="a tile of the die's color does"),
        pytest.param(4, "red purple", ("white",), ("purple", "red"), id="a tile pays on the way"),
    ],
)
def test_a_drive_records_the_dice_that_paid_for_it(start, roll, tiles, dice):
    scene = monza(STRAIGHT, [{"space": start, "tiles": tiles}], roll, accelerators=True)
    (drive,) = scene.choose(finishes=True).happened("Drove")
    assert (drive.dice, drive.tiles) == (dice, tiles)
