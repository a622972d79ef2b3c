"""A forfeit before the game and at each kind of decision."""

import pytest

from raceway_cli.engine.loading import load_rules
from tests.games.scenes import car, hand, monza, raceway

STRAIGHT = ["red, blue, green, yellow, white, purple"]
both_games = pytest.mark.parametrize("rules", ["monza", "rolling-raceway"])


@both_games
@pytest.mark.parametrize(
    ("players", "absent", "ranks"),
    [(2, [0], (2, 1)), (2, [0, 1], (1, 1)), (4, [0, 1, 3], (2, 2, 1, 2))],
)
def test_faults_before_the_game_that_leave_one_car_or_none_end_it(rules, players, absent, ranks):
    outcome = load_rules(rules).new_game(players, "1", absent).outcome
    assert (outcome.ending, outcome.ranks, outcome.rounds) == ("forfeit", ranks, 0)


@both_games
def test_the_others_race_on_and_all_who_forfeit_share_the_last_rank(rules):
    game = load_rules(rules).new_game(4, "1", absent=[0])
    quitter = game.decision.seat
    game.forfeit()
    while game.decision:
        assert game.decision.seat not in (0, quitter)
        game.play(0)
    assert game.outcome.ending == "finish"
    assert [seat for seat in range(4) if game.outcome.ranks[seat] == 3] == [0, quitter]


@both_games
def test_only_a_legal_move_is_played_and_only_while_the_game_lasts(rules):
    game = load_rules(rules).new_game(2, "1")
    for index in (-1, len(game.decision.legal)):
        with pytest.raises(ValueError, match="no move"):
            game.play(index)
    game.forfeit()
    for too_late in (game.forfeit, lambda: game.play(0)):
        with pytest.raises(ValueError, match="the game is over"):
            too_late()


def test_a_forfeit_that_leaves_one_car_ends_the_game_whoever_leads():
    assert monza(STRAIGHT, [6, 0], "red").forfeit().outcome == ("forfeit", (2, 1), 1)


def test_a_lone_cars_forfeit_ends_the_game():
    assert monza(STRAIGHT, [0], "red").forfeit().outcome == ("forfeit", (1,), 1)


def test_a_forfeit_at_reroll_ends_the_turn_and_freezes_the_car():
    scene = monza(STRAIGHT, [1, 0, 0], "blue", rerolls=1).forfeit()
    assert [scene.after(field)[0] for field in ("out", "space", "rerolls")] == [True, 1, 1]


def test_a_forfeit_at_turbo_brings_no_bump_and_no_bonus():
    rolls = {"roll": "blue", "turbo": "green"}
    scene = monza(STRAIGHT, [1, 2, 0], rolls, turbo_dice=1, bonus_move=True)
    assert scene.choose(to=2).forfeit().after("space") == [2, 2, 0]
    assert scene.position.state.used == 0


def test_a_forfeit_at_bonus_declines_it_and_the_next_car_has_its_turn():
    scene = monza(STRAIGHT, [1, 4, 0], {"roll": "blue", "2/1/roll": "red"}, bonus_move=True)
    scene.choose(to=2).forfeit()
    assert (scene.after("space"), scene.after("out")) == ([2, 4, 0], [False, True, False])
    assert scene.asked == (2, "move")


def test_a_car_that_left_is_not_bumped_and_has_no_bonus():
    scene = monza(STRAIGHT, [1, 2, 0], "blue", absent=[1], bonus_move=True)
    assert scene.legal("bumps") == [None, None]
    assert scene.choose(to=2).after("space") == [2, 2, 0]


def test_a_car_that_left_occupies_no_space():
    assert monza(STRAIGHT, [2, 2, 3], "green", absent=[1]).choose(to=3).after("space") == [3, 2, 2]
    scene = monza(STRAIGHT, [0, 2, 0], "red", absent=[1], bonus_move=True).choose(to=1)
    assert scene.legal("to") == [2, 1]


def test_a_forfeit_in_the_last_round_does_not_prolong_the_race():
    scene = monza(STRAIGHT, [6, 1, 6], {"roll": "red", "1/1/roll": "red"}).choose(finishes=True)
    assert scene.forfeit().outcome == ("finish", (1, 2, 3), 1)


def test_a_forfeit_at_play_brings_no_roll():
    scene = raceway({}, [car(5, attack=1), 0, 0], 3).forfeit()
    assert (scene.after("progress")[0], scene.after("cards")[0]) == (5, hand(attack=1))


def test_a_forfeit_at_give_out_of_turn_makes_the_first_legal_give():
    scene = raceway({3: "bandit"}, [0, car(9, attack=1, utility=1), 1], 3).forfeit()
    assert scene.after("cards") == [hand(), hand(), hand(utility=1)]
    assert scene.after("out") == [False, True, False]


def test_a_movers_forfeit_at_give_gives_nothing():
    scene = raceway({3: "bandit"}, [car(attack=1, utility=1), 0, 1], 3).choose(card=None)
    assert scene.asked == (0, "give")
    assert scene.forfeit().after("cards") == [hand(attack=1, utility=1), hand(), hand()]


def test_a_car_that_left_does_not_roll_for_who_starts():
    rolls = {"0/0/order1": 6, "1/0/order1": 1, "2/0/order1": 2}
    assert raceway({}, [0, 0, 0], rolls, absent=[0], first="highest-roll").position.state.first == 2


@pytest.mark.parametrize(("count", "progress"), [(1, 6), (2, 4), (3, 6)])
def test_a_car_that_left_is_no_company_and_is_not_pushed_or_stolen_from(count, progress):
    scene = raceway({}, [car(5, utility=3), car(5, attack=1), 0], 1, absent=[1]).choose(count=count)
    assert scene.after("progress") == [progress, 5, 0]
    assert scene.after("cards")[1] == hand(attack=1)


def test_a_car_that_left_cannot_be_stunned():
    assert raceway({}, [car(attack=3), 0, 0], 1, absent=[1]).legal("target")[3:] == [2]


def test_a_car_that_left_is_neither_first_nor_last_for_the_bandit():
    cars = [0, car(30, attack=1), car(9, utility=1), 0]
    scene = raceway({3: "bandit"}, cars, 3, absent=[1, 3])
    assert scene.after("cards") == [hand(utility=1), hand(attack=1), hand(), hand()]
