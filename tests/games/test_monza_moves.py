"""Monza: the board, and where a roll can take a car."""

import pytest

from raceway_cli.engine.loading import load_rules
from tests.games.scenes import COLORS, monza, set_up

STRAIGHT = ["red, blue, green, yellow, white, purple"]


def spaces(*lanes):
    return set_up("monza", {"lanes": [lane.split(", ") for lane in lanes]}).board.spaces


def test_spaces_count_from_the_start_through_each_lane_to_the_finish():
    laid_out = [(s.id, s.lane, s.back, s.front, s.color) for s in spaces("red 2, blue", "green 3")]
    assert laid_out == [
        (0, None, 0, 0, "start"),
        (1, 0, 0, 2, "red"),
        (2, 0, 2, 3, "blue"),
        (3, 1, 0, 3, "green"),
        (4, None, 3, 4, "finish"),
    ]


def test_the_start_and_the_finish_touch_every_lane():
    assert [s.next for s in spaces("red", "blue", "green")] == [(1, 2, 3), (4,), (4,), (4,), ()]


def test_a_step_goes_to_a_touching_space_whose_front_is_further_ahead():
    board = spaces("red 2, blue 2", "green 3, white")
    assert board[1].next == (2, 3)
    assert board[3].next == (2, 4)


def test_touching_at_a_corner_counts():
    assert spaces("red, blue", "green, white")[1].next == (2, 4)


def test_a_step_crosses_no_lane():
    assert spaces("red, red", "red, red", "red, red")[1].next == (2, 4)


def test_no_step_enters_or_leaves_a_tire():
    board = spaces("red, tire, red", "red, blue, red")
    assert (board[1].next, board[2].next) == ((5,), ())


def test_each_step_is_paid_with_a_die_of_the_color_entered():
    scene = monza(STRAIGHT, [0, 0], "blue red yellow")
    assert scene.position.state.dice == ("red", "blue", "yellow")
    assert scene.legal("path") == [(1, 2), (1,), ()]
    assert scene.choose(to=2).after("progress") == [2, 0]


def test_a_die_pays_once():
    assert monza(["red, red, red"], [0, 0], "red red blue").legal("to") == [2, 1, 0]


def test_a_player_who_cannot_move_is_not_asked():
    scene = monza(STRAIGHT, [0, 0], {"roll": "blue", "1/1/roll": "red"})
    assert scene.asked == (1, "move")
    assert scene.after("space") == [0, 0]


def test_cars_do_not_block_a_path():
    assert monza(STRAIGHT, [0, 1], "red blue").choose(to=2).after("space") == [2, 1]


def test_the_step_onto_the_finish_takes_a_die_of_any_color():
    assert monza(STRAIGHT, [5, 0], "purple green").legal("path", "finishes") == [
        ((6, 7), True),
        ((6,), False),
        ((), False),
    ]
    assert monza(STRAIGHT, [5, 0], "purple").legal("to") == [6, 5]


def test_two_ways_to_a_space_are_one_move_by_the_lower_spaces():
    scene = monza(["red, green", "blue, white"], [0, 0], "red blue green")
    assert scene.legal("path") == [(1, 2, 5), (1, 2), (1,), (3,), ()]


def test_moves_come_by_progress_and_then_by_fewest_steps():
    scene = monza(["red, red, blue 2", "green 2, white 2"], [0, 0], "red red green")
    assert scene.legal("path") == [(4,), (1, 2), (1, 4), (1,), ()]


def test_with_accelerators_each_player_starts_with_a_tile_of_each_color():
    cars = load_rules("monza-pro").new_game(2, "1").state.cars
    assert [(car.tiles, car.rerolls) for car in cars] == [(tuple(COLORS), 1)] * 2
    assert load_rules("monza").new_game(2, "1").state.cars[0].tiles == ()


def test_tiles_pay_like_dice_and_are_then_gone():
    scene = monza(STRAIGHT, [0, 0], "blue", accelerators=True).choose(to=3)
    assert scene.after("tiles")[0] == ("blue", "yellow", "white", "purple")


def test_a_matching_die_is_spent_before_a_tile():
    scene = monza(["red, red, red"], [0, 0], "red", accelerators=True)
    assert scene.legal("to", "tiles") == [(2, ("red",)), (1, ()), (0, ())]


@pytest.mark.parametrize(("roll", "tiles"), [("purple", ("blue",)), ("purple green", ())])
def test_the_finish_takes_the_first_tile_only_if_no_die_is_left(roll, tiles):
    scene = monza(STRAIGHT, [{"space": 5, "tiles": ("blue", "white")}, 0], roll, accelerators=True)
    assert scene.legal("to", "tiles")[0] == (7, tiles)
    assert scene.legal("to").count(7) == 1


def test_longest_allows_only_the_most_steps_even_for_less_progress():
    lanes = ["red, red, red, white 2", "tire 5", "blue 4, white"]
    assert monza(lanes, [0, 0], "red red blue").legal("path") == [(6,), (1, 2), (1,), ()]
    assert monza(lanes, [0, 0], "red red blue", path="longest").after("space") == [2, 0]


def test_longest_demands_the_finish_by_any_number_of_steps():
    scene = monza(["red, red, red", "blue 3"], [0, 0], "red red blue", path="longest")
    assert scene.legal("path") == [(4, 5), (1, 4, 5)]


def test_longest_never_forces_a_tile():
    cars = [{"space": 0, "tiles": ("blue",)}, 0]
    scene = monza(STRAIGHT, cars, "red green", path="longest", accelerators=True)
    assert scene.legal("to", "tiles") == [(3, ("blue",)), (1, ())]
