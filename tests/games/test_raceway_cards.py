"""Rolling Raceway: the sets of cards."""

import pytest

from raceway_cli.engine.dice import dice_number
from tests.games.scenes import BASIC_RULES, car, hand, raceway, set_up

CARDS = BASIC_RULES["rolling-raceway"]["cards"]


def test_a_player_may_play_one_to_three_cards_of_a_kind_or_none():
    scene = raceway({}, [car(attack=4, utility=1), 0, 0], 1)
    assert scene.legal("card", "count", "target") == [
        (None, 0, None),
        ("attack", 1, None),
        ("attack", 2, None),
        ("attack", 3, 1),
        ("attack", 3, 2),
        ("utility", 1, None),
    ]


def test_kinds_are_ordered_by_code_point():
    cards = {kind: [{"add": 1}] for kind in ("é", "b", "Z")}
    setup = set_up("rolling-raceway", {"squares": ["blank"]}, cards=cards)
    assert list(setup.new_game(1, "1").state.cars[0].cards) == ["Z", "b", "é"]


def test_a_kind_has_only_the_sets_that_it_lists():
    scene = raceway({}, [car(attack=3)], 1, cards=CARDS | {"attack": [{"add": 1}]})
    assert scene.legal("count") == [0, 1]


def test_a_pointless_set_may_be_played_but_no_second_shield_and_no_stun_of_nobody():
    scene = raceway({}, [car(shield=True, attack=3, defense=3, utility=3)], 1)
    assert scene.legal("count") == [0, 1, 2, 1, 2, 1, 2, 3]


def test_add_lengthens_the_roll_and_the_card_is_gone():
    scene = raceway({}, [car(attack=2)], 3).choose(count=1)
    assert (scene.after("progress"), scene.after("cards")) == ([5], [hand(attack=1)])


def test_dice_rolls_that_many_and_the_smaller_set_does_not_apply():
    assert raceway({}, [car(attack=2)], [1, 4, 6]).choose(count=2).after("progress") == [11]


def test_a_stun_adds_to_an_opponents_skips_and_the_player_still_rolls():
    scene = raceway({}, [car(attack=3), 0, car(skips=1)], 4).choose(target=2)
    assert (scene.after("skips"), scene.after("progress")) == ([0, 0, 2], [4, 0, 0])


def test_a_stun_takes_a_shield_instead():
    scene = raceway({}, [car(attack=3), car(shield=True)], 1).choose(target=1)
    assert (scene.after("skips"), scene.after("shield")) == ([0, 0], [False, False])


@pytest.mark.parametrize("square", ["back", "miss"])
def test_ignore_stops_a_negative_square_and_spares_the_shield(square):
    scene = raceway({4: square}, [car(shield=True, defense=1)], 4).choose(count=1)
    assert [scene.after(field) for field in ("progress", "skips", "shield")] == [[4], [0], [True]]


def test_ignore_lets_other_squares_act_even_the_bandit():
    scene = raceway({2: "forward", 4: "bandit"}, [car(defense=2), 0], 2).choose(count=1)
    assert scene.after("cards") == [hand(), hand(defense=1)]


@pytest.mark.parametrize("count", [1, 2])
def test_ignore_and_reverse_last_one_turn(count):
    scene = raceway({4: "back"}, [car(defense=count)], {"roll": 1, "0/2/roll": 3})
    assert scene.choose(count=count).after("progress", turn=2) == [2]


def test_reverse_turns_a_backward_move_forward_and_spares_the_shield():
    scene = raceway({4: "back", 6: "back"}, [car(shield=True, defense=2)], 4).choose(count=2)
    assert (scene.after("progress"), scene.after("shield")) == ([8], [True])


def test_without_chain_a_reversed_move_ends_the_roll():
    scene = raceway({4: "back", 6: "back"}, [car(defense=2)], 4, chain=False).choose(count=2)
    assert scene.after("progress") == [6]


def test_reverse_turns_each_skip_into_another_roll():
    rolls = {"roll": 2, "again1": 3, "again2": 1}
    scene = raceway({2: {"skip": 3}, 5: "miss", 6: "attack"}, [car(defense=3)], rolls)
    scene.choose(count=2)
    assert (scene.after("progress"), scene.after("skips")) == ([6], [0])
    assert scene.after("cards") == [hand(attack=1, defense=1)]


def test_an_extra_roll_starts_the_chain_afresh():
    rolls = {"roll": 1, "again1": 2}
    scene = raceway({1: {"move": 18}, 19: "miss"}, [car(defense=2)], rolls, laps=9)
    [*_, again] = scene.choose(count=2).happened("Moved")[:4]
    assert (again.cause, again.start, again.to) == ("move", 21, 39)


def test_a_shield_lasts_until_a_negative_square():
    scene = raceway({2: "forward"}, [car(defense=3)], 2).choose(count=3)
    assert (scene.after("shield"), scene.after("cards")) == ([True], [hand()])


@pytest.mark.parametrize("square", ["back", "miss"])
def test_a_shield_is_used_up_by_a_negative_square_even_in_its_first_turn(square):
    scene = raceway({4: square}, [car(defense=3)], 4).choose(count=3)
    assert [scene.after(field) for field in ("progress", "skips", "shield")] == [[4], [0], [False]]


@pytest.mark.parametrize(("others", "progress"), [([25, 7], 9), ([5, 5], 9), ([6, 4], 6)])
def test_add_if_shared_adds_once_for_company_in_any_lap(others, progress):
    scene = raceway({}, [car(5, utility=1), *others], 1).choose(count=1)
    assert scene.after("progress")[0] == progress


def test_push_sends_back_every_car_on_a_plain_square_where_nothing_acts():
    cars = [car(10, utility=2), car(5, shield=True), 3, 1]
    scene = raceway({3: "miss"}, cars, 1).choose(count=2)
    assert scene.after("progress") == [9, 3, 3, 0]
    assert (scene.after("skips")[1], scene.after("shield")[1]) == (0, True)


def test_steal_takes_a_card_from_each_opponent_who_has_one_from_the_next_seat_on():
    cars = [car(skips=1, attack=2), car(utility=3), car(defense=1), 0]
    scene = raceway({}, cars, 1).choose(count=3)
    assert scene.after("cards", turn=2) == [hand(attack=1), hand(1, 1), hand(), hand()]
    assert [theft.victim for theft in scene.happened("Stole")] == [2, 0]


@pytest.mark.parametrize("seed", "abcdef")
def test_each_stolen_card_is_a_die_over_the_hand_laid_out_by_kind(seed):
    cards = CARDS | {"utility": [{"steal": 2}]}
    cars = [car(utility=1), car(attack=1, defense=2, utility=2)]
    scene = raceway({}, cars, 1, seed=seed, cards=cards).choose(count=1)
    held = ["attack", "defense", "defense", "utility", "utility"]
    first = held.pop(dice_number(seed, 0, 1, "steal1") % 5)
    second = held.pop(dice_number(seed, 0, 1, "steal1.2") % 4)
    assert [theft.card for theft in scene.happened("Stole")] == [first, second]


def test_steal_stops_at_an_empty_hand():
    cards = CARDS | {"utility": [{"steal": 5}]}
    scene = raceway({}, [car(utility=1), car(attack=2)], 1, cards=cards).choose(count=1)
    assert scene.after("cards") == [hand(attack=2), hand()]
