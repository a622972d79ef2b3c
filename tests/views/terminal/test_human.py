import io
import re
from functools import cache

import pytest

from raceway_cli.games.rolling_raceway.state import CardSet, RacewayCar, RacewayState
from raceway_cli.views.terminal.human import Human
from tests.views.drawing.boards import NAMES, NASTY, SMALL, play, setup_of


def answer(name, decision, *typed):
    """The move that typing gives, or None if the person is still being asked; and the output."""
    ask, out = io.StringIO("".join(f"{line}\n" for line in typed)), io.StringIO()
    names = NAMES[: len(decision.state.cars)]
    human = Human(setup_of(name), names, lambda d: len(d.legal) - 1, ask, out, color=False)
    position = setup_of(name).position(decision)
    try:
        return decision.legal[human.choose(position)], out.getvalue()
    except KeyboardInterrupt:
        return None, out.getvalue()


def listed(output):
    return re.findall(r"^ *(\d+)\. (.*)", output, re.MULTILINE)


@cache
def professional_game(kind):
    game = setup_of("monza-pro").new_game(2, "42")
    if kind == "move":
        game.play(0)
    return game


def professional(kind):
    """Seed 42 rolls blue, green, yellow, white and two purples."""
    return professional_game(kind).decision


def cards(kind):
    setup = setup_of("rolling-raceway")
    cars = [RacewayCar(0, 1, 0, {"attack": 0, "defense": 0, "utility": 0}) for _ in range(3)]
    cars[0].cards = {"attack": 3, "defense": 2, "utility": 1}
    state = RacewayState(1, 0, 0, cars)
    if kind == "give":  # the last seat has come to the bandit, and the first leads
        state.turn = 2
        cars[0].progress = cars[0].square = 25
        cars[2].progress = cars[2].square = 19
    return setup.position({"seat": 0, "decision": kind, "state": state}).decision


def test_hundreds_of_moves_become_a_short_list_with_the_furthest_and_the_thriftiest():
    decision = professional("move")
    _, output = answer("monza-pro", decision)
    assert len(decision.legal) > 100
    assert "Dice [B] [G] [Y] [W] [P] [P]" in output
    assert "tiles RBGYWP" in output
    offered = [answer("monza-pro", decision, number)[0] for number, _ in listed(output)]
    assert len(offered) == 6
    assert decision.legal[0] in offered
    assert next(move for move in decision.legal if not move.tiles) in offered


def test_all_lists_every_move_under_a_number_that_picks_it():
    decision = professional("reroll")
    moves = dict(listed(answer("monza-pro", decision, "all")[1]))
    assert len(moves) == len(decision.legal)
    for number, text in moves.items():
        move, _ = answer("monza-pro", decision, number)
        assert setup_of("monza-pro").describe(move, NAMES) == text


@pytest.mark.parametrize("typed", ["2,", "02", "play 2"])
def test_a_number_alone_is_never_taken_for_a_space(typed):
    decision = professional("move")
    assert answer("monza-pro", decision, typed)[0] == answer("monza-pro", decision, "2")[0]


def test_a_hint_names_a_move_and_does_not_make_it():
    decision = professional("move")
    move, output = answer("monza-pro", decision, "hint")
    number, _ = listed(output)[-1]
    assert move is None
    assert answer("monza-pro", decision, number)[0] == decision.legal[-1]


@pytest.mark.parametrize("typed", ["p p b", "BPP", "reroll purple, blue and purple"])
def test_dice_are_picked_by_letter_or_name(typed):
    assert answer("monza-pro", professional("reroll"), typed)[0].reroll == (
        "blue",
        "purple",
        "purple",
    )


@pytest.mark.parametrize(
    ("typed", "to", "tiles"),
    [("p1", 1, ()), (" To 37 ", 37, ()), ("R75 with red", 75, ("red",)), ("stay", 0, ())],
)
def test_a_space_is_typed_as_the_board_shows_it(typed, to, tiles):
    move, _ = answer("monza-pro", professional("move"), typed)
    assert (move.to, move.tiles) == (to, tiles)


def test_a_space_means_the_way_that_earns_the_turbo_or_else_the_shortest():
    decision = professional("move")
    for move in decision.legal[::29]:
        ways = [m for m in decision.legal if (m.to, m.tiles) == (move.to, move.tiles)]
        turbo = [m for m in ways if len(m.path) - len(m.tiles) == 6]
        typed = f"to {move.to} with {' '.join(move.tiles) or 'no tiles'}"
        assert answer("monza-pro", decision, typed)[0] == (turbo or ways)[0]


def test_words_that_fit_several_moves_list_them():
    move, output = answer("rolling-raceway", cards("play"), "attack 3")
    assert move is None
    assert [text[-8:] for _, text in listed(output.partition("fits 2")[2])] == [
        "stun bob",
        " stun cy",
    ]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("none", CardSet(None, 0, None)),
        ("play 2 defence", CardSet("defense", 2, None)),
        ("utility", CardSet("utility", 1, None)),
        ("3 attack cy", CardSet("attack", 3, 2)),
        ("attack 3 @1", CardSet("attack", 3, 1)),
    ],
)
def test_cards_are_played_in_words(typed, meant):
    assert answer("rolling-raceway", cards("play"), typed)[0] == meant


def test_counts_of_a_gift_go_with_the_kind_that_follows():
    move, _ = answer("rolling-raceway", cards("give"), "give 1 attack, 2 defense")
    assert move.give == {"attack": 1, "defense": 2, "utility": 0}


@pytest.mark.parametrize(
    "typo", ["", "0", "-1", "1.5", "9" * 5000, "to 9999", "to", "_", "{0}", NASTY]
)
def test_a_typo_asks_again(typo):
    decision = professional("move")
    move, output = answer("monza-pro", decision, typo, "1")
    assert move == decision.legal[0]
    assert output.count("ada, round 1, move:") == 2
    assert output.replace("\n", "").isprintable()


def test_bytes_that_are_no_text_ask_again():
    ask, out = io.TextIOWrapper(io.BytesIO(b"\xff\n"), "utf-8"), io.StringIO()
    human = Human(setup_of("monza-pro"), NAMES[:2], None, ask, out, color=False)
    with pytest.raises(KeyboardInterrupt):
        human.choose(professional_game("move").position)
    assert "is no legal move" in out.getvalue()


def test_quit_leaves():
    assert answer("monza-pro", professional("move"), "quit", "1")[0] is None


@pytest.mark.parametrize("name", SMALL)
def test_two_people_share_a_keyboard_for_a_whole_game(name):
    typed, out = io.StringIO("board\nhelp\n1\n" * 500), io.StringIO()
    people = [Human(setup_of(name), NAMES[:2], None, typed, out, color=False) for _ in range(2)]
    record = play(name, players=people)
    assert record.outcome.ending == "finish"
    assert out.getvalue().count("hint: what") == len(record.moves)
