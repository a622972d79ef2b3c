"""`board show`, and the rules that it gives with a board."""

import shutil

import pytest

from tests.user import ROOT

BOARD = ROOT / "tournaments/chutes-and-ladders-board.yaml"


def printed(user, *words):
    told = user.run("board", "show", *words, "--svg", "board.svg").stderr
    return (user.folder / "board.svg").read_text("utf-8"), told


def test_a_board_is_printed_with_the_rules_that_name_it(user):
    sheet, told = printed(user, BOARD)
    assert "Roll 1 die" in sheet and "1 lap " in sheet and "cards" not in sheet
    assert "chutes-and-ladders.yaml" in told
    assert "Roll 3 dice" in printed(user, BOARD, "--set", "dice=3")[0]
    assert "1 lap " in printed(user, BOARD, "--set", "dice=3")[0]
    assert "4 laps" in printed(user, BOARD, "--rules", "rolling-raceway")[0]
    assert "a tile of each color" in printed(user, "grand-prix")[0]


def test_a_board_that_no_rules_name_is_shown_without_any(user):
    shutil.copy(BOARD, user.folder / "alone.yaml")
    sheet, told = printed(user, "alone.yaml")
    text = user.run("board", "show", "alone.yaml").stdout
    for shown in sheet, text:
        assert "go forward as far as it says" in shown
        assert not [word for word in ("laps", "dice", "cards") if word in shown]
    assert "without rules" in told


@pytest.mark.parametrize("words", [[BOARD], ["alone.yaml", "--set", "laps=1"]])
def test_the_next_command_plays_the_board_that_was_shown(user, words):
    shutil.copy(BOARD, user.folder / "alone.yaml")
    command = user.run("board", "show", *words).stderr.partition(": ")[2].strip()
    assert "on chutes-and-ladders" in user.shell(f"{command} --deals 2 --bot greedy").stdout
