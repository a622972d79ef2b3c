"""Rolling Raceway's house rules: the position before, the move, and the position after."""

from random import Random

import msgspec
import pytest

from raceway_cli.engine.checking import check_game
from raceway_cli.engine.decision import to_json
from raceway_cli.engine.loading import load_rules
from raceway_cli.errors import BadInput
from raceway_cli.games.rolling_raceway.rules import MAX_EXTRA_ROLLS
from tests.analysis.setups import play, random_house_rules
from tests.games.scenes import car, hand, raceway, set_up

GOOSE, AGAIN = {"repeat": True}, {"again": 1}
BOUNCE = {"finish": "bounce"}


@pytest.mark.parametrize(
    ("board", "options", "before", "rolls", "after"),
    [
        ({}, BOUNCE, 38, 5, 37),
        ({17: "back"}, BOUNCE, 38, 5, 35),  # the square reached acts
        ({18: "back"}, BOUNCE, 38, 4, 36),  # even if the car set out from it
        ({17: {"move": 7}}, BOUNCE, 35, 2, 36),  # a square can overshoot too
        ({17: {"move": 900}}, BOUNCE, 35, 2, 0),
        ({3: {"goto": 11}}, {}, 21, 2, 31),  # within the lap
        ({3: {"goto": 0}}, {}, 21, 2, 20),
        ({3: {"goto": 3}}, {}, 1, 2, 3),
        ({3: {"goto": 11}, 11: "forward"}, {}, 1, 2, 13),
        ({3: {"goto": 11}, 11: "forward"}, {"chain": False}, 1, 2, 11),
        ({3: {"goto": 11}, 11: {"goto": 3}}, {}, 1, 2, 3),  # no square acts twice
        ({5: GOOSE}, {}, 1, 4, 9),
        ({5: GOOSE, 9: GOOSE}, {}, 1, 4, 13),
        ({5: GOOSE, 9: GOOSE}, {"chain": False}, 1, 4, 9),
        ({5: "back", 3: GOOSE}, {}, 1, 4, 1),  # as far as the move that brought it
        ({17: GOOSE}, BOUNCE, 38, 5, 32),  # on the way back from a bounce
        ({17: GOOSE}, {"finish": "stay"}, 32, 5, 37),
        ({}, {"again_on": [6]}, 0, {"roll": 6, "again1": 6, "again2": 1}, 13),
        ({}, {"again_on": [6]}, 0, {"roll": 5, "again1": 6}, 5),
        ({6: "back"}, {"again_on": [6]}, 0, {"roll": 6, "again1": 1}, 5),
        ({}, {"again_on": [7], "dice": 2}, 0, {"roll": [3, 4], "again1": [1, 1]}, 9),
        ({2: AGAIN}, {}, 0, {"roll": 2, "again1": 3}, 5),
        ({2: {"again": 2}}, {}, 0, {"roll": 2, "again1": 3, "again2": 4}, 9),
        ({6: AGAIN}, {"again_on": [6]}, 0, {"roll": 6, "again1": 1, "again2": 2}, 9),
    ],
)
def test_where_a_turn_ends(board, options, before, rolls, after):
    assert raceway(board, [before, 0], rolls, **options).after("progress") == [after, 0]


def test_an_exact_roll_wins_under_bounce_and_no_roll_follows():
    scene = raceway({}, [34, 0], 6, again_on=[6], **BOUNCE)
    assert (scene.outcome, len(scene.happened("Rolled"))) == (("finish", (1, 2), 1), 1)


def test_a_missed_turn_waits_until_the_extra_rolls_are_made():
    scene = raceway({6: "miss", 8: "miss"}, [0, 0], {"roll": 6, "again1": 2}, again_on=[6])
    assert (scene.after("progress"), scene.after("skips")) == ([8, 0], [2, 0])


@pytest.mark.parametrize(("pips", "after"), [(4, 6), (6, 9)])
def test_only_the_dice_earn_a_roll_and_cards_add_nothing_to_it(pips, after):
    scene = raceway({}, [car(attack=1), 0], {"roll": pips, "again1": 1}, again_on=[6])
    assert scene.choose(card="attack").after("progress")[0] == after


@pytest.mark.parametrize(("count", "after"), [(1, 8), (2, 14), (3, 8)])
def test_a_goto_that_sends_back_is_negative(count, after):
    scene = raceway({8: {"goto": 2}}, [car(5, defense=3), 0], 3)
    assert scene.choose(card="defense", count=count).after("progress")[0] == after


def test_starting_cards_can_be_played_in_the_first_turn():
    setup = load_rules("rolling-raceway", overrides={"starting_cards": {"Defence": 2}})
    game = setup.new_game(3, 1)
    assert [each.cards for each in game.state.cars] == [hand(defense=2)] * 3
    game.play(2)
    assert setup.new_game(3, 1).state.cars[game.starter].cards == hand(defense=2)


def robbed_on_a_six(players=2):
    cars = [car(defense=1), car(15, attack=1, utility=1), 1][:players]
    scene = raceway({6: "bandit", 9: "back"}, cars, {"roll": 6, "again1": 3}, again_on=[6])
    return scene.choose(card="defense")


def test_a_roll_owed_at_a_decision_is_in_the_state_and_resumes_from_it():
    scene = robbed_on_a_six()
    message = msgspec.json.decode(to_json(scene.position.decision))
    assert scene.asked == (1, "give")
    assert message["state"]["owed"] == {"rolls": 1, "made": 0, "guard": "ignore"}
    resumed = scene.position.setup.position(message)
    resumed.play(0)
    resumed.roll(3)
    assert resumed.state.cars[0].progress == 9
    assert "owed" not in msgspec.to_builtins(resumed.state)
    assert scene.choose(give=hand(attack=1)).after("progress") == [9, 15]


def test_the_mover_keeps_its_roll_when_the_robbed_leader_forfeits():
    assert robbed_on_a_six(3).forfeit().after("progress")[0] == 9


@pytest.mark.parametrize("wrong", [{"rolls": 0}, {"rolls": 21}, {"made": -1}, {"guard": "shield"}])
def test_an_impossible_debt_of_rolls_is_refused(wrong):
    position = robbed_on_a_six().position
    message = msgspec.json.decode(to_json(position.decision))
    message["state"]["owed"] |= wrong
    with pytest.raises(BadInput, match=r"state\.owed"):
        position.setup.position(message)


def test_a_turn_ends_even_if_every_total_earns_another_roll():
    scene = raceway(
        {1: {"goto": 0}, 2: {"goto": 0}}, [0], {}, sides=2, again_on=[1, 2], max_rounds=1
    )
    purposes = [roll.purpose for roll in scene.happened("Rolled")]
    assert purposes == ["roll", *(f"again{n + 1}" for n in range(MAX_EXTRA_ROLLS))]


def test_house_rules_that_are_not_used_leave_no_trace():
    unused = {"again_on": [], "starting_cards": {"attack": 0}, "squares.blank.repeat": False}
    plain = load_rules("rolling-raceway")
    assert load_rules("rolling-raceway", overrides=unused).as_files() == plain.as_files()
    assert not {"again_on", "starting_cards"} & plain.as_files()["rules"].keys()


@pytest.mark.parametrize(
    ("squares", "options", "why"),
    [
        (["blank", {"goto": 2}], {}, "go from 0 to 1"),
        (["blank", {"goto": 0, "again": 1}], {}, "at most one key"),
        (["blank", {"again": 21}], {}, "limit of 20"),
        (["blank"], {"again_on": [1]}, "cannot total 1; they show 2 to 12"),
        (["blank"], {"starting_cards": {"atack": 1}}, "did you mean 'attack'"),
        (["back"] * 50, {"again_on": [7], "max_rounds": 100_000}, "lower max_rounds"),
    ],
)
def test_mistakes_are_refused(squares, options, why):
    with pytest.raises(BadInput, match=why):
        set_up("rolling-raceway", {"squares": squares}, **options)


@pytest.mark.parametrize("seed", range(12))
def test_random_house_rules_make_a_sound_game_that_can_be_played_told_and_drawn(seed):
    setup = random_house_rules(Random(seed))
    check_game(setup, games=3, seed=seed)
    record, view, told = play(setup, ["expert", "greedy"], seed), setup.view(), []
    list(record.replay(lambda event, _: told.append((event.tell("ab"), view.route(event)))))
    assert told
    assert view.legend()
