"""Records and replay files. The files in stored/ are never rewritten: every release opens them."""

import json
from pathlib import Path

import pytest

from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.outcome import Outcome
from raceway_cli.engine.record import Fault, Record
from raceway_cli.errors import BadInput, BadRecord
from raceway_cli.results.replay_file import FORMAT, encode_replay, read_replay
from tests.games.scenes import first_moves

STORED = Path(__file__).parent / "stored"
MONZA = json.loads((STORED / "monza-format-1.json").read_text())
[FAULT] = MONZA["faults"]


def reread(folder, text, encoding="utf-8"):
    (folder / "game.json").write_text(text, encoding)
    return read_replay(folder / "game.json")


def test_a_stored_monza_replay_opens_with_its_fault_and_info():
    record = read_replay(STORED / "monza-format-1.json")
    assert (record.seed, record.bots, record.info) == ("42", ("ann", "bob", "cy"), {1: "flat out"})
    assert record.faults == [Fault(2, "crash", "exited with status 3", 7, "out of fuel\n", 3)]
    assert record.outcome == Outcome((1, 2, 3), 6, "finish")


def test_a_stored_rolling_raceway_replay_opens():
    record = read_replay(STORED / "rolling-raceway-format-1.json")
    assert record.outcome == Outcome((1, 2), 15, "finish")


@pytest.mark.parametrize("name", ["monza", "rolling-raceway"])
def test_a_record_survives_its_file(tmp_path, name):
    record = read_replay(STORED / f"{name}-format-1.json")
    (tmp_path / "game.json").write_bytes(encode_replay(record))
    again = read_replay(tmp_path / "game.json")
    assert again.summary() == record.summary()
    assert (again.moves, again.faults, again.info) == (record.moves, record.faults, record.info)


def test_a_game_forfeited_before_it_began_has_a_replay(tmp_path):
    faults, outcome = [Fault(0, "start", "no answer")], Outcome((2, 1), 0, "forfeit")
    record = Record(load_rules("monza"), "1", ("a", "b"), [], faults, {}, outcome)
    (tmp_path / "game.json").write_bytes(encode_replay(record))
    assert read_replay(tmp_path / "game.json").faults == faults


def test_a_replay_shows_each_decision_before_its_move():
    record = first_moves(load_rules("monza"))
    decision, move = next(record.replay())
    assert (move, [car.space for car in decision.state.cars]) == (0, [0, 0])
    assert record.summary().decisions == len(list(record.replay()))


def test_a_replay_may_be_saved_again_by_an_editor(tmp_path):
    text = json.dumps(MONZA, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert reread(tmp_path, text, "utf-16").moves == MONZA["moves"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ranks": [1, 1, 1]}, r"but it says ranks \[1, 1, 1\]"),
        ({"rounds": 99}, "but it says .* in round 99"),
        ({"ending": "forfeit"}, r"but it says .*\(forfeit\)"),
        ({"seed": "43"}, ""),
        ({"moves": MONZA["moves"][:-1]}, "not over"),
        ({"moves": [*MONZA["moves"], 0]}, "the game ends after"),
        ({"moves": [-1, *MONZA["moves"][1:]]}, "move 1 is not among the legal moves"),
        ({"rules": MONZA["rules"] | {"max_rounds": 999}}, "not those that it was played with"),
        ({"bots": list("abcde")}, "do not seat 5 players"),
        ({"info": {"999": "hm"}}, "belongs to no move"),
        ({"faults": []}, "do not agree"),
        ({"faults": [FAULT | {"seat": 3}]}, "names no seat"),
        ({"faults": [FAULT | {"seat": (FAULT["seat"] + 1) % 3}]}, "move 8 does not agree"),
        ({"faults": [FAULT | {"seat": (FAULT["seat"] + 1) % 3}, FAULT]}, "do not agree"),
    ],
)
def test_tampering_is_found(tmp_path, change, cause):
    with pytest.raises(BadRecord, match=f"game.json: the replay does not hold: .*{cause}"):
        reread(tmp_path, json.dumps(MONZA | change))


def test_a_newer_format_is_refused_whatever_its_shape(tmp_path):
    with pytest.raises(BadInput, match=f"format {FORMAT + 1} is newer .* upgrade"):
        reread(tmp_path, json.dumps({"format": FORMAT + 1, "rules": "elsewhere"}))


@pytest.mark.parametrize(
    "text",
    ["", "[]", '{"format":1}', json.dumps(MONZA)[:-9], '{"format":1,"rules":' + "[" * 100_000],
    ids=["empty", "a list", "bare", "cut short", "deep"],
)
def test_other_files_are_no_replays(tmp_path, text):
    with pytest.raises(BadInput, match="not a replay file"):
        reread(tmp_path, text)
