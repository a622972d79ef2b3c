import re

import pytest
from rich.cells import cell_len

from raceway_cli.engine.setup import view_of
from raceway_cli.views.terminal.board import draw_board
from tests.views.drawing.boards import EVERY, NASTY, monza, setup_of

STYLE = re.compile(r"\x1b\[[0-9;]*m")


@pytest.mark.parametrize("width", [40, 80, 133])
@pytest.mark.parametrize("name", EVERY)
def test_every_cell_is_named_once_within_the_width(name, width):
    text = draw_board(setup_of(name), width=width, color=False)
    assert max(map(cell_len, text.splitlines())) <= width
    numbers = [cell.number for cell in view_of(setup_of(name)).cells if cell.number]
    assert sorted(re.findall(r"\|[A-Z]?(\d+)", text)) == sorted(numbers)


@pytest.mark.parametrize("width", range(20, 100, 3))
def test_the_finish_is_drawn_at_any_width(width):
    assert "|FINISH" in draw_board(setup_of("monza"), width=width, color=False)


@pytest.mark.parametrize("name", ["monza", "rolling-raceway"])
def test_color_adds_nothing_that_the_letters_lack(name):
    plain, painted = (draw_board(setup_of(name), width=80, color=color) for color in (False, True))
    assert "\x1b" not in plain
    assert STYLE.search(painted)
    assert STYLE.sub("", painted).split() == plain.split()


def test_red_is_the_terminals_red():
    assert "48;5;160m|R2" in draw_board(setup_of("monza"), width=80, color=True)


def test_lanes_are_staggered_to_scale():
    setup = monza([["red 2", "blue 4", "tire 2"], ["green 3", "tire 2", "white 3"]])
    assert draw_board(setup, width=60, color=False).splitlines()[2:4] == [
        "       |R1    |B2             |#######|",
        "START  |G4        |#######|W6         |FINISH",
    ]


def test_a_monza_position_shows_cars_tiles_and_dice():
    setup = setup_of("monza-pro")
    game = setup.new_game(3, "42")
    state = game.state
    state.cars[1].space, state.cars[1].progress, state.cars[1].tiles = 38, 7, ("blue", "white")
    state.cars[2].out = True
    text = draw_board(setup, width=80, color=False, state=state, names=["ada", "bob", "cy"])
    assert "|G37   |W@1" in text
    assert "@1 bob  space 38, progress 7  tiles BW  1 reroll" in text
    assert "Dice [B] [G] [Y] [W] [P] [P]" in text
    assert text.count("@2") == 1
    assert "@2 cy   forfeited" in text


def test_a_raceway_position_shows_cards_shields_and_crowds():
    setup = setup_of("rolling-raceway")
    state = setup.new_game(4, "42").state
    for car in state.cars:
        car.progress, car.lap, car.square = 51, 2, 11
    state.cars[0].cards = {"attack": 2, "defense": 0, "utility": 0}
    state.cars[0].shield, state.cars[0].skips = True, 1
    text = draw_board(setup, width=80, color=False, state=state, names="abcd")
    assert "square 12, lap 2 of 4  2 attack  shield  misses 1" in text
    assert "|@0@1@2+|13" in text
    assert "|defense|miss" in text


def test_names_cannot_steer_the_terminal_or_widen_it():
    setup = setup_of("monza")
    state = setup.new_game(2, "1").state
    text = draw_board(setup, width=80, color=False, state=state, names=[NASTY[::-1], "青" * 64])
    assert all(line.isprintable() and cell_len(line) <= 80 for line in text.split("\n"))
