"""However a file was typed or saved, it means the same."""

import codecs
import json
import unicodedata

import pytest

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import builtin
from tests.config.saved import MONZA, RACEWAY, load

SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "Notepad's UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian UTF-16": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-le"),
    "Latin-1 in a comment": lambda text: ("# café\n" + text).encode("latin-1"),
    "trailing blanks": lambda text: text.replace("\n", " \t \n"),
    "document markers": lambda text: f"---\n{text}---\n",
    "no last newline": str.rstrip,
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "a Markdown fence": lambda text: f"```yaml\n{text}```\n",
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize(("rules", "board"), [("monza", "oval"), ("rolling-raceway", "speedway")])
def test_a_file_saved_another_way_gives_the_same_set_up(tmp_path, save, rules, board):
    texts = builtin("rules")[rules].read_text(), builtin("boards")[board].read_text()
    assert load(tmp_path, *map(save, texts)).digest == load_rules(rules).digest


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (MONZA + "bonus-move: yes", MONZA + "bonus_move: true"),
        (MONZA + "Bonus Move: ON", MONZA + "bonus_move: true"),
        (MONZA + 'max_rounds: "500"', MONZA + "max_rounds: 500"),
        (MONZA + "max_rounds: 1e2", MONZA + "max_rounds: 100"),
        (MONZA + "max_rounds: 010", MONZA + "max_rounds: 10"),
        (MONZA + "dice: 5.0", MONZA + "dice: 5"),
        (MONZA + "path: Longest", MONZA + "path: longest"),
        (MONZA + "colours: [RED, Blue, green, yellow, white, purple]", MONZA),
        ("Extends: Monza Pro", "extends: monza-pro"),
        ("extends: \uff4donza", MONZA),
        (RACEWAY + "game: Rolling Raceway", RACEWAY),
        (RACEWAY + "squares: {Defence: {draw: defence}}", RACEWAY),
        (RACEWAY + "squares: {back: {move: \u22122}}", RACEWAY),
        (
            RACEWAY + "squares: {a: &a {move: 1}, b: &b {move: 2}, x: {<<: [*a, *b]}}",
            RACEWAY + "squares: {a: {move: 1}, b: {move: 2}, x: {move: 1}}",
        ),
        (
            MONZA + "<<: [{dice: 4, path: longest}, {dice: 3, max_rounds: 9}]\npath: free",
            MONZA + "dice: 4\nmax_rounds: 9\npath: free",
        ),
        (
            RACEWAY + "squares: {forward: &two {move: +2}, x: *two}",
            RACEWAY + "squares: {x: {move: 2}}",
        ),
    ],
)
def test_another_spelling_gives_the_same_rules(tmp_path, typed, clean):
    assert load(tmp_path, typed).digest == load(tmp_path, clean).digest


def test_spaces_in_any_spelling(tmp_path):
    board = load(tmp_path, MONZA, "lanes: [[Red 3, RED  3, blue], [red, tyre 5, red 1]]").board_file
    assert board.lanes == (("red 3", "red 3", "blue 1"), ("red 1", "tire 5", "red 1"))


def test_squares_in_any_spelling(tmp_path):
    board = load(tmp_path, RACEWAY, "Squares: [Blank, defence, {Move: 3}]").board
    assert [square.name for square in board.squares] == ["blank", "defense", None]
    assert board.squares[2].effect.move == 3


@pytest.mark.parametrize("word", ["no", "on", "007", "1e3", "12:30", "2026-12-25"])
def test_text_that_looks_like_something_else_stays_as_typed(tmp_path, word):
    rules = MONZA + f"colors:\n- {word}\n- red\nplayers: {{min: 1, max: 2}}"
    setup = load(tmp_path, rules, f"name: {word}\nlanes:\n- - {word} 2")
    assert (setup.rules.colors[0], setup.board.name, setup.board.spaces[1].color) == (word,) * 3


@pytest.mark.parametrize("name", ["<script>", "=1+1", "a|b", "Nürburg", "👩\u200d🔧"])
def test_a_name_is_only_text_and_has_one_form(tmp_path, name):
    board = f"name: '{unicodedata.normalize('NFD', name)}'\nlanes: [[red]]"
    assert load(tmp_path, MONZA, board).board.name == name


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["🏁 Nürburg", "\\ud83c"])
def test_json_is_yaml_too(tmp_path, name, indent):
    board = json.dumps({"name": name, "lanes": [["red"]]}, indent=indent)
    assert load(tmp_path, MONZA, board).board.name == name


def test_a_path_may_have_windows_slashes(tmp_path):
    (tmp_path / "my boards").mkdir()
    (tmp_path / "my boards" / "short.yaml").write_text("lanes: [[red]]")
    assert load(tmp_path, MONZA + r"board: my boards\short.yaml").board.name == "short"
