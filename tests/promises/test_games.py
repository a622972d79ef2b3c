"""A seed gives the games, the messages and the story that it gave in each release."""

import re

import pytest

from tests.promises import observe

pytestmark = pytest.mark.parametrize("name", observe.SETUPS)


def test_the_setups_hash(recorded, name):
    assert observe.load(name).digest == recorded("games")[name]["setup"]


def test_the_messages_to_bots(recorded, tmp_path, name):
    old = recorded("games")[name]
    sent = observe.messages(name, tmp_path)
    keys = set(old["keys"])
    assert {game: observe.message_digest(sent[game], keys) for game in sent} == old["messages"]
    for line in sent["4 seats, seed 1"]:  # a bot with no JSON library relies on this order
        assert re.match(r'\{"type":"(start"|end"|[-\w]+","id":\d)', line)


@pytest.mark.parametrize(
    "bots",
    ["random greedy", pytest.param("expert perfect", marks=pytest.mark.slow)],
)
def test_the_moves_of_built_in_bots(recorded, name, bots):
    old = recorded("games")[name]["moves"]
    tables = [table.split() for table in old if table.split()[0] in bots.split()]
    assert tables
    for bot, seats in tables:
        assert observe.moves(name, bot, int(seats)) == old[f"{bot} {seats}"], (bot, seats)


def test_the_told_story(recorded, tmp_path, name):
    """Lines may be added, but each of the release's is there unchanged, and in its order."""
    told = observe.stories(name, tmp_path)
    for table, old in recorded("games")[name]["stories"].items():
        new = iter(observe.line_digests(told[table]).split())
        for number, line in enumerate(old.split(), 1):
            assert line in new, f"{table}: line {number} of the release's story is changed or gone"
