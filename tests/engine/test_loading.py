"""Built-in rule sets, `extends` and overrides."""

import pytest

from raceway_cli.config.nodes import Node, Origin
from raceway_cli.engine import loading
from raceway_cli.engine.loading import load_rules
from raceway_cli.errors import BadInput
from tests.config.saved import MONZA, RACEWAY, load


def with_set(rules, *flags):
    overrides = map(loading.parse_override, flags)
    return loading.load(Node(rules, Origin("--rules")), None, overrides).as_files()["rules"]


def test_the_built_in_rule_sets_and_their_boards():
    boards = {name: load_rules(name).board.name for name in loading.builtin("rules")}
    assert boards == {"monza": "oval", "monza-pro": "grand-prix", "rolling-raceway": "speedway"}


def test_options_left_out_are_those_of_the_basic_rules(tmp_path):
    assert load(tmp_path, "game: monza\nboard: oval").digest == load_rules("monza").digest
    bare = load(tmp_path, "game: rolling-raceway", "name: speedway\nsquares: [blank]")
    basic = load_rules("rolling-raceway").as_files()["rules"]
    assert bare.as_files()["rules"] == basic | {"squares": {"blank": {}}, "cards": {}}


def test_a_top_level_key_replaces_the_parents_whole(tmp_path):
    parent = "extends: monza-pro\ndice: 5\nplayers: {min: 1, max: 6}"
    rules = load(tmp_path, "extends: a.yaml\ndice: 4\nplayers: {max: 3}", a=parent).rules
    assert (rules.dice, rules.turbo_dice, rules.players.min, rules.players.max) == (4, 2, 2, 3)


def test_squares_and_cards_merge_by_name_and_null_removes_one(tmp_path):
    changes = "squares: {back: {skip: 2}, oil: {}, miss: null}\ncards: {attack: null, gold: [{}]}"
    rules = load(tmp_path, RACEWAY + changes, "squares: [oil, back]").as_files()["rules"]
    assert (rules["squares"]["back"], rules["squares"]["forward"]) == ({"skip": 2}, {"move": 2})
    assert "oil" in rules["squares"] and "miss" not in rules["squares"]
    assert list(rules["cards"]) == ["defense", "gold", "utility"]


def test_null_for_all_cards_removes_them_all(tmp_path):
    assert load(tmp_path, RACEWAY + "cards: null", "squares: [blank]").rules.cards == {}


def test_a_path_is_relative_to_the_file_that_names_it(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "rules.yaml").write_text(MONZA + "board: track.yaml")
    (tmp_path / "base" / "track.yaml").write_text("lanes: [[red 7]]")
    assert load(tmp_path, "extends: base/rules.yaml", track="lanes: [[red 1]]").board.length == 7


def test_a_board_given_apart_replaces_the_rules_own():
    assert load_rules("monza-pro", "oval").rules.board == "oval"


def test_set_takes_yaml_reaches_inside_and_the_last_one_wins():
    flags = "squares.back.move=-3", "cards.attack.0={push: 1}", "players.max=8", "laps=9", "laps=2"
    rules = with_set("rolling-raceway", *flags)
    assert (rules["squares"]["back"], rules["laps"]) == ({"move": -3}, 2)
    assert rules["cards"]["attack"] == [{"push": 1}, {"dice": 3}, {"stun": 1}]
    assert rules["players"] == {"min": 2, "max": 8}


def test_set_replaces_or_adds_one_square():
    squares = with_set("rolling-raceway", "squares.miss={move: 1}", "squares={oil: {}}")["squares"]
    assert (squares["miss"], squares["oil"], squares["back"]) == ({"move": 1}, {}, {"move": -2})


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("laps", "expected KEY=VALUE"),
        ("lap=2", "did you mean 'laps'?"),
        ("laps=", "found no value"),
        ("laps.x=1", "nothing inside a plain value"),
        ("cards.attack.3={}", "no index from 0 to 2"),
        ("squares.miss.move=1", "at most one key"),
    ],
)
def test_a_wrong_override_is_named(flag, cause):
    with pytest.raises(BadInput) as error:
        with_set("rolling-raceway", flag)
    assert str(error.value).startswith(f"--set {flag!r}: ") and cause in str(error.value)


def test_the_digest_follows_the_content_and_not_the_file(tmp_path):
    digest = load(tmp_path, MONZA + "bonus_move: true").digest
    assert digest == load_rules("monza", overrides={"bonus_move": True}).digest
    assert digest != load_rules("monza").digest
    one, other = (load(tmp_path, MONZA, f"lanes: [[red {length}]]") for length in (1, 2))
    assert one.digest != other.digest


def test_too_many_players_are_told_how_to_get_a_seat():
    with pytest.raises(BadInput, match=r"seat 2 to 4 players, not 5; `--set players\.max=5`"):
        load_rules("monza").new_game(5, "1")
