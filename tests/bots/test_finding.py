import os

import pytest

from raceway_cli.bots.bot import read_bot_file
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import distinct
from raceway_cli.bots.prepare import prepare
from raceway_cli.bots.version import version_of
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import read_plan
from tests.user import need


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
        ("x 'y", "a quote that is not closed"),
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


@pytest.mark.parametrize("name", ["bot.yml", "BOT.YAML", "Bot.Yml"])
@pytest.mark.parametrize("empty", ["", "''", "null"])
def test_a_bot_file_under_another_name_and_not_filled_in(user, find, name, empty):
    user.write(f"b/{name}", f"run: x\nname: {empty}\nauthor: {empty}\nbuild:\n")
    for bot in find("b"), find(f"b/{name}"):
        assert (bot.name, bot.run, bot.build, bot.author or None) == ("b", ("x",), (), None)
        assert version_of(bot).files == {}


def test_a_hidden_ending_is_pointed_out(user, find):
    user.write("b/bot.yaml.txt", "run: x")
    with pytest.raises(BadInput, match=r"rename 'bot\.yaml\.txt'"):
        find("b")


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

    unbuilt = version_of(find("b"))
    assert [builds(), builds()] == [1, 1]
    assert version_of(find("b")) == unbuilt
    os.utime(source)
    user.write("b/notes.txt", "written while playing")
    assert builds() == 1
    source.write_text("two")
    assert builds() == 2
    (user.folder / "b/bot").unlink()
    assert builds() == 3
    assert version_of(find("b")).changes_since(unbuilt) == ["bot.sh", "notes.txt"]


def test_arguments_follow_a_folder_or_a_submitted_bot(user):
    user.unruly_folder("my bot")
    user.run("submit", "my bot", "--name", "mine", "--rules", "monza")
    for bot in "'./my bot'", "'my bot/bot.yaml'", "mine", "mine@1":
        (fault,) = user.play(f"{bot} raise --turn 2", "greedy")["faults"]
        assert fault["kind"] == "crash"


def test_an_entrys_arguments_follow_those_in_its_name(user):
    user.write("b/bot.yaml", "run: x")
    cup = user.write("cup.yaml", "bots: [{bot: ./b --depth=3, args: --width 2}, b --depth 4]")
    first, second = read_plan(cup, Home()).bots
    assert (first.name, first.args) == ("b-depth-3-width-2", ("--depth=3", "--width", "2"))
    assert (second.name, second.args, second.kind) == ("b-depth-4", ("--depth", "4"), "folder")


def test_a_program_or_a_path_with_spaces_keeps_its_meaning(user, find):
    need("python3")
    for folder in "python3", "b", "b 2":
        user.write(f"{folder}/bot.yaml", "run: x")
    assert find("python3 bot.py").kind == "command"
    assert (find("b 2").name, find("b 2").args) == ("b_2", ())


def test_a_program_on_the_path_does_not_take_the_place_of_master(user, monkeypatch):
    program = user.write("bin/master", "#!/bin/sh\n", executable=True)
    monkeypatch.setenv("PATH", str(program.parent))
    assert find_bot("master", Home(), user.folder).kind == "builtin"
