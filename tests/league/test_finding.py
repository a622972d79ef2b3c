import os

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.league.bot import read_bot_file
from raceway_cli.league.finding import find_bot
from raceway_cli.league.home import Home
from raceway_cli.league.names import distinct
from raceway_cli.league.prepare import content, prepare


@pytest.fixture
def find(user):
    return lambda text: find_bot(text, Home(), user.folder)


def test_each_way_to_name_a_bot(user, find):
    user.write("greedy/bot.yaml", "run: x")
    user.write("deep one/bot.yaml", "run: node 'my bot.js' --depth 3")
    user.write("a=b.js", "")
    assert find("greedy").kind == "builtin"
    assert find("./greedy").kind == "folder"
    assert (find("deep one").name, find("deep one").run) == (
        "deep_one",
        ("node", "my bot.js", "--depth", "3"),
    )
    assert find("a=b.js").run == ("node", "./a=b.js")
    assert find("node bot.js --depth=3").name == "bot"
    assert find("हिन्दी=random").name == "हिन्दी"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("<b>=greedy", "no name"),
        ("x 'y", "quotation"),
        ("", "empty"),
    ],
)
def test_a_bot_that_is_misnamed(find, text, cause):
    with pytest.raises(BadInput, match=cause):
        find(text)


def test_the_same_name_twice():
    assert distinct(["a", "a", "b", "a"]) == ["a", "a-2", "b", "a-3"]
    assert distinct(["a", "a", "a-2"]) == ["a", "a-3", "a-2"]
    assert [len(name) for name in distinct(["x" * 64] * 2)] == [64, 64]


def test_a_bot_file_as_notepad_saves_it(user):
    text = "---\r\nName: no  \r\nRun: [./bot, --seed, 007, on]\r\nauthor: 2026-12-25\r\n"
    bot = read_bot_file(user.write("b/bot.yaml", text.encode("utf-16")))
    assert (bot.name, bot.run, bot.author) == ("no", ("./bot", "--seed", "007", "on"), "2026-12-25")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("run: x\nbiuld: make", r"bot.yaml:2: .*did you mean 'build'"),
        ("name: x", r"bot.yaml:1: .*'run' is missing"),
        ("run: x\nbuild: make && make test", r"bot.yaml:2: build: .*sh -c"),
        ("run: x\n\nname: <script>", r"bot.yaml:3: name: "),
        ("run: ['']", r"bot.yaml:1: run: .*empty"),
    ],
)
def test_a_bad_bot_file(user, text, message):
    with pytest.raises(BadInput, match=message):
        read_bot_file(user.write("b/bot.yaml", text))


def test_a_bot_is_built_only_when_its_sources_change(user, find):
    user.write("b/bot.yaml", "run: ./bot\nbuild: sh -c 'cp bot.sh bot; echo >>../builds'")
    source = user.write("b/bot.sh", "one")

    def builds():
        prepare(find("b"), Home(), sandbox=None, memory_mb=None)
        return len((user.folder / "builds").read_text())

    unbuilt = content(find("b"))
    assert [builds(), builds()] == [1, 1]
    assert content(find("b")) == unbuilt
    os.utime(source)
    user.write("b/notes.txt", "written while playing")
    assert builds() == 1
    source.write_text("two")
    assert builds() == 2
    (user.folder / "b/bot").unlink()
    assert builds() == 3
    assert content(find("b")).changes_since(unbuilt) == ["bot.sh"]
