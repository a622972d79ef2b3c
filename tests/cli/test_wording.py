"""What a library finds wrong with a file reaches the user in our own sentence."""

import json
import re
import zipfile

import pytest

DEEP = "[" * 100_000 + "]" * 100_000


@pytest.fixture
def replay(user):
    user.run("play", "--replay", "g.json")
    return json.loads((user.folder / "g.json").read_text())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda file: file | {"seed": 5}, "`seed` must be text, but is a whole number"),
        (
            lambda file: file | {"ranks": [1, None]},
            "`ranks[1]` must be a whole number, but is null",
        ),
        (lambda file: file | {"ending": "rain"}, "`ending` has a value that is not allowed"),
        (lambda file: file | {"faults": [{}]}, "the key `faults[0].seat` is missing"),
        (lambda file: [file], "it must be an object, but is a list"),
    ],
)
def test_a_value_of_the_wrong_kind(user, replay, change, cause):
    user.write("g.json", json.dumps(change(replay)))
    assert user.refused("replay", "g.json") == f"raceway: g.json: not a replay file: {cause}\n"


@pytest.mark.parametrize(
    "command", ["replay x.json", "leaderboard x.json", "bot test greedy x.json", "leaderboard x"]
)
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"note": "a', "it is cut short"),
        ('{"a": 1; "b": 2}', "it is not JSON (from character|near byte) [89]"),
        (f'{{"a": {DEEP}}}', "it is nested too deeply"),
    ],
    ids=["cut", "malformed", "deep"],
)
def test_text_that_is_not_json(user, command, text, cause):
    for name in ("x.json", "x/season.json"):
        user.write(name, text)
    assert re.search(cause, user.refused(*command.split()))


def test_a_message_that_no_referee_sends(user):
    told = user.run("bot", "serve", "greedy", input='{"type": "hello"}\n', status=2).stderr
    assert told == "raceway: input line 1: not a referee's message: the key `game` is missing\n"


def test_a_command_with_an_open_quote(user):
    user.write("mine/bot.yaml", "run: python3 'bot.py\n")
    assert "the command has a quote that is not closed" in user.refused("validate", "mine/bot.yaml")


def test_a_roster_with_an_open_quote(user):
    user.write("roster.csv", 'id,name,files\n1,"Ada,' + "a\n" * 100_000)
    user.write("cup.yaml", "roster: roster.csv\nsandbox: false")
    assert "is a quote left open?" in user.refused("tournament", "cup.yaml")


def test_an_archive_that_is_damaged_or_has_a_password(user):
    with zipfile.ZipFile(user.folder / "a.zip", "w") as archive:
        archive.writestr("bot.py", "print()")
    data = bytearray((user.folder / "a.zip").read_bytes())
    for name in ("b.zip", "b.tar.gz"):
        user.write(name, bytes(data[:40]))
        assert user.refused("submit", name).endswith("read: it is cut short or damaged\n")
    data[data.rindex(b"PK\x01\x02") + 8] |= 1  # the flag of an encrypted entry
    user.write("a.zip", bytes(data))
    assert "the entry 'bot.py' needs a password" in user.refused("submit", "a.zip")
