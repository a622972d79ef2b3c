import json
from hashlib import sha256
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raceway_cli.engine.loading import load_rules
from raceway_cli.players.player import BotFault
from raceway_cli.players.replies import read_info, read_move, read_reply
from tests.user import unruly

LEGAL = load_rules().new_game(2, "0").decision.legal


def answer(line):
    try:
        reply = read_reply(line, 7)
        read_info(reply.info)
        return read_move(reply.move, LEGAL)
    except BotFault as fault:
        fault.detail.encode()  # it must be fit to store
        return fault.kind


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        ("0", 0),
        ("14", 14),
        ("2.0", 2),
        ('{"to":47}', 13),
        ('{"to":2,"path":[1,24,2]}', 4),
        ('{"to":0,"progress":0,"path":[],"tiles":[],"bumps":null,"finishes":false}', 14),
        *((bad, "illegal") for bad in ("15", "-1", "true", "1.5", '"0"', "null", "[0]", "{}")),
        ("1" * 400, "illegal"),
        ('{"to":2}', "illegal"),
        ('{"to":47,"colour":1}', "illegal"),
        ('{"to":false}', "illegal"),
        ('{"path":[true]}', "illegal"),
    ],
)
def test_what_names_a_move(move, expected):
    assert answer(b'{"id":7,"move":%b}' % move.encode()) == expected


@pytest.mark.parametrize(
    "line",
    [
        b"0",
        b'[{"id":7,"move":0}]',
        b'{"move":0}',
        b'{"id":8,"move":0}',
        b'{"id":"7","move":0}',
        b'{"id":7,"move":0} {"id":7,"move":0}',
        b'{"id":7,"move":NaN}',
        b'{"id":7,"move":0,"skipped":"\xff"}',
        b'{"id":7,"move":' + b"[" * 100_000,
    ],
    ids=lambda line: repr(line[:30]),
)
def test_what_is_malformed(line):
    assert answer(line) == "malformed"


def test_true_is_not_the_id_of_hello():
    with pytest.raises(BotFault, match="does not repeat"):
        read_reply(b'{"id":true}', 1)


def test_info_is_cut_and_may_hold_half_an_emoji():
    assert read_info("é" * 300) == "é" * 200
    assert read_info(read_reply(b'{"id":1,"info":"cut \\ud83d"}', 1).info) == "cut ?"


def test_a_faults_text_does_not_depend_on_how_long_the_process_has_run():
    def detail(id):
        with pytest.raises(BotFault) as caught:
            read_reply(b"{'id': %d, 'move': 0}" % id, id)
        return caught.value.detail

    assert detail(2) == detail(345)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["to", "path", "x"]), inner),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.fixed_dictionaries({"id": st.just(7) | VALUES}, optional={"move": VALUES, "info": VALUES})
)
def test_no_json_raises_out_of_the_referee(reply):
    assert answer(json.dumps(reply).encode()) in (*range(len(LEGAL)), "malformed", "illegal")


def test_no_damaged_reply_raises_out_of_the_referee():
    random, seen = Random(1), set()
    pieces = [b"\\ud800", b"1e999", b"\xff", b"\0", b"[" * 2000, b'"', b"-", b"{", b"9" * 5000, b""]
    for _ in range(20_000):
        line = bytearray(b'{"id":7,"move":{"to":47,"path":[47]},"info":"hello"}')
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(line) + 1)
            line[at : at + random.randint(0, 3)] = random.choice([*pieces, random.randbytes(1)])
        seen.add(answer(bytes(line)))
    assert seen == {13, "malformed", "illegal"}


def test_the_conversation_is_as_documented(user):
    game = user.play(unruly("--log", "seen.log"), "greedy", seed=0)
    entries = map(json.loads, (user.folder / "seen.log").read_text().splitlines())
    lines = [entry["line"] for entry in entries if "line" in entry]
    hello, start, *turns, end = map(json.loads, lines)
    assert all(line == json.dumps(json.loads(line), separators=(",", ":")) + "\n" for line in lines)
    assert lines[0].startswith('{"type":"hello","id":1,"protocol":1,"game":"monza","players":2,')
    assert hello["limits"] == {
        "start_ms": 10000,
        "move_ms": 1000,
        "bank_ms": 2000,
        "memory_mb": None,
    }
    assert start == {
        "type": "start",
        "seat": 0,
        "seed": int(sha256(b"0/0/0/bot").hexdigest(), 16) % 2**31,
    }
    assert lines[2].startswith('{"type":"turn","id":2,"seat":0,"decision":"move","time_ms":3000,')
    assert [turn["id"] for turn in turns] == list(range(2, len(turns) + 2))
    assert (end["type"], end["ranks"], end["rounds"]) == ("end", game["ranks"], game["rounds"])
