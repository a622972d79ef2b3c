"""A wrong file is refused with its name, the line and the cause."""

import pytest

from tests.config.saved import MONZA, RACEWAY, refusal


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("dice: 5\ndice: 6", 3, "the key 'dice' is given twice, first on line 2"),
        ("bonus_move: yes\nbonus-move: no", 3, "given twice, first on line 2"),
        ("players:\n  min: 1\n  Min: 2", 4, "given twice, first on line 3"),
        ("\nbonus_mvoe: true", 3, "unknown key 'bonus_mvoe'; did you mean 'bonus_move'?"),
        ("players:\n  mx: 3", 3, "players: unknown key 'mx'; did you mean 'max'?"),
        ("players:\n\tmin: 1", 3, "a tab in the indentation"),
        ("dice: 5\n  path: free", 3, "check the indentation"),
        ("dice:5\npath: free", 2, "a space after the colon"),
        ("players: {min:1}", 2, "a space after the colon"),
        ("players: {min: 1\ndice: 3", 3, "begins on line 2"),
        ("colors: [red,, blue]", 2, "a bracket is not closed, or a comma is missing or misplaced"),
        ('board: "a.yaml', 2, "a quotation mark is not closed"),
        (r'board: "C:\Users\a.yaml"', 2, "so use single quotes"),
        (r'board: "boards\my.yaml"', 2, "so use single quotes"),
        ("board: *.yaml", 2, "must be in quotes"),
        ("board: @home", 2, "must be in quotes"),
        ('board: "my board".yaml', 2, "put quotes around the whole of a value"),
        ("path: longets", 2, "did you mean 'longest'?"),
        ("path: \u201cfree\u201d", 2, "curly quotes"),
        ("dice:", 2, "expected a whole number, but found no value"),
        ("dice: 2.5", 2, "expected a whole number, but found '2.5'"),
        ("max_rounds: 1.000", 2, "expected a whole number"),
        ("dice: 0", 2, "dice: must be at least 1, not 0"),
        ("bonus_move: maybe", 2, "expected true or false"),
        ("colors: red, blue", 2, "expected a list"),
        ("colors:\n- red\n- Red", 4, "'Red' is given twice"),
        ("colors: [red, tyre]", 2, "a kind of space, not a color"),
        ("colors: [red, ' ']", 2, "is no name"),
        ('colors: [red, "\\e[2J"]', 2, "'\\x1b[2J' is no name"),
        ("players: {min: 3, max: 2}", 2, "more than max"),
        ("game: monza-pro", 2, "write `extends: monza-pro`"),
        ("game: [monza]", 2, "expected monza or rolling-raceway"),
        ("board: ovl", 2, "did you mean 'oval'?"),
        ("board: speedway", 2, "a board for rolling-raceway, but the rules are for monza"),
        ("board: r.yaml", 2, "a rules file, but a board is needed"),
        ("board: ''", 2, "expected a file, or one of the built-in boards"),
        ("board: .", 2, "neither a file nor"),
        ("board: ~nobody-at-all/b.yaml", 2, "neither a file nor"),
        ("board: " + "é" * 200 + "/b.yaml", 2, "neither a file nor"),
        ("dice: !!python/object/apply:int [6]", 2, "is not supported"),
        ("<<: [{dice: 5}, 6]", 2, "`<<` merges `key: value` entries"),
        ('path: "\\ud83c"', 2, "half of a character"),
        ("---\ndice: 5", 3, "a second document"),
        ("dice: \x07", 2, "a control character"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_wrong_monza_rules(tmp_path, lines, line, cause):
    message = refusal(tmp_path, MONZA + lines)
    assert message.startswith(f"r.yaml:{line}: ") and cause in message


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ("sides: 1", 2, "must be at least 2"),
        ("squares:\n  oil: {move: 1, skip: 1}", 3, "at most one key, but this has move and skip"),
        ("squares:\n  oil: {draw: atack}", 3, "did you mean 'attack'?"),
        ("squares:\n  oil: {advance: nitros}", 3, "did you mean 'nitrous'?"),
        ("squares:\n  oil:", 3, "write {} for no effect"),
        ("squares:\n  mis: null", 3, "did you mean 'miss'?"),
        ('squares:\n  "\\e[2J": 3', 3, "squares.\\x1b[2J: expected keys"),
        ("cards:\n  attack: []", 3, "must not be empty"),
        ("cards:\n  attack:\n  - {add: 1}\n  - {add: 1, push: 1}", 5, "at most one key"),
        ("cards:\n  attack: [{guard: sheild}]", 3, "did you mean 'shield'?"),
    ],
)
def test_wrong_raceway_rules(tmp_path, lines, line, cause):
    message = refusal(tmp_path, RACEWAY + lines)
    assert message.startswith(f"r.yaml:{line}: ") and cause in message


@pytest.mark.parametrize(
    ("rules", "board", "line", "cause"),
    [
        (MONZA, "lanes:\n- [red 3]\n- [red 2]", 3, "lane 2 has length 2, but lane 1 has length 3"),
        (MONZA, "lanes:\n- [red,\n   blue,\n   tire]", 3, "a dead end: space 2 of lane 1"),
        (MONZA, "lanes:\n- [tire, red]", 1, "every lane begins with a tire"),
        (MONZA, "lanes:\n- [red,\n   bleu 2]", 3, "unknown color 'bleu'; did you mean 'blue'?"),
        (MONZA, "lanes:\n- [red 3 blue 2]", 2, "not one color and a whole length"),
        (MONZA, "lanes:\n- [red 0]", 2, "a length is from 1"),
        (MONZA, "lanes: []", 1, "must not be empty"),
        (MONZA, "name: Nürburg\nlanes: [[red]]".encode("latin-1"), 1, "save the file as UTF-8"),
        (MONZA, "# nothing yet\n", 1, "the file is empty"),
        (RACEWAY, "sqares: [blank]", 1, "did you mean 'squares'?"),
        (RACEWAY, "squares:\n- blank\n- bandt", 3, "did you mean 'bandit'?"),
        (RACEWAY, "squares:\n- blank\n- nitrous", 3, "needs at least two"),
        (RACEWAY, "squares:\n- {draw: gold}", 2, "unknown kind of card 'gold'"),
    ],
)
def test_a_wrong_board(tmp_path, rules, board, line, cause):
    message = refusal(tmp_path, rules, board)
    assert message.startswith(f"b.yaml:{line}: ") and cause in message


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("dice: 5", "rules need the key 'game'"),
        ("extend: monza", "did you mean 'extends'?"),
        ("game: monza", "the key 'board' is missing"),
        ("extends:monza\ndice: 5", "a space after the colon"),
        ("- monza", "expected lines of `key: value`"),
    ],
)
def test_a_file_that_is_no_rules(tmp_path, rules, cause):
    message = refusal(tmp_path, rules)
    assert message.startswith("r.yaml:1: ") and cause in message


def test_a_board_in_place_of_rules(tmp_path):
    message = refusal(tmp_path, "extends: a.yaml", a="game: monza\nlanes: [[red]]")
    assert message == "r.yaml:1: a.yaml is a board, but rules are needed here"


def test_an_extends_loop(tmp_path):
    message = refusal(tmp_path, "extends: a.yaml", a="dice: 5\nextends: r.yaml")
    assert message == "a.yaml:2: extends: a loop: r.yaml extends a.yaml extends r.yaml"


def test_a_parents_mistake_is_reported_in_the_parent(tmp_path):
    assert refusal(tmp_path, "extends: a.yaml", a=MONZA + "\ndice: x").startswith("a.yaml:3: ")
