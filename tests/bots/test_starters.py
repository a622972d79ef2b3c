import re

import pytest

from tests.user import ROOT, bots, need, need_sandbox

TOOLS = {
    "python": ["python3"],
    "python-search": [],
    "javascript": ["node"],
    "c": ["cc"],
    "cpp": ["c++"],
    "java": ["javac", "java"],
    "rust": ["rustc"],
    "go": ["go"],
    "shell": ["jq"],
}
LANGUAGES = [
    pytest.param(name, marks=[] if name == "python" else pytest.mark.slow) for name in TOOLS
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_passes_the_check_and_plays_without_a_fault(user, language):
    need(*TOOLS[language])
    user.run("bot", "new", language, "mine")
    report = user.json("bot", "check", "mine", "--json")
    assert report["passed"]
    assert report["deterministic"]
    flags = ("--deals", 10, "--seed", 1, "--format", "json")
    first, second = user.json("tournament", *bots("mine", "random"), *flags)["standings"]
    assert (first["bot"], first["faults"], second["faults"]) == ("mine", 0, 0)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_builds_and_plays_in_the_sandbox_under_a_memory_limit(user, language):
    need(*TOOLS[language])
    need_sandbox()
    user.run("bot", "new", language, "mine")
    flags = ("--sandbox", "--memory-mb", 512, "--rules", "rolling-raceway")
    assert user.play("mine", "random", *flags)["faults"] == []


@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_the_search_starter_plays_four_seats_with_arguments(user, rules):
    user.run("bot", "new", "python-search", "mine")
    table = ("./mine --samples 24 --tile 4", "greedy", "random", "greedy", "--rules", rules)
    assert user.play(*table)["faults"] == []


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["monza", "rolling-raceway"])
def test_the_search_starter_beats_greedy(user, rules):
    user.run("bot", "new", "python-search", "mine")
    verdict = user.run("compare", "./mine", "greedy", "--rules", rules, "--seed", 1).stdout
    assert "mine is stronger" in verdict


def test_the_jq_starter_plays_as_a_script_as_it_does_from_its_folder(user):
    need("jq")
    user.run("bot", "new", "shell", "mine")
    game = user.play("a=mine/bot.jq", "greedy")
    assert game["faults"] == []
    assert game == user.play("a=mine", "greedy")


def test_the_go_starter_builds_inside_another_workspace(user):
    need("go")
    user.write("go.work", "go 1.19\n\nuse ./other\n")
    user.write("other/go.mod", "module other\n\ngo 1.19\n")
    user.run("bot", "new", "go", "mine")
    assert user.play("mine", "greedy")["faults"] == []


def test_a_missing_toolchain_is_named(user):
    user.run("bot", "new", "rust", "mine")
    done = user.run("bot", "check", "mine", env={"PATH": str(user.folder)}, status=1)
    assert "the Rust compiler" in done.stderr


def test_a_starter_overwrites_nothing(user):
    notes = user.write("mine/bot.py", "my work")
    user.run("bot", "new", "python", "mine", status=2)
    assert notes.read_text() == "my work"
    assert "'python'" in user.run("bot", "new", "pyhton", "other", status=2).stderr


@pytest.mark.slow
def test_the_manuals_first_gain_is_one(user):
    guide = (ROOT / "docs/guide-authors.md").read_text(encoding="utf-8")
    snippet = re.search(r"```python\n(.*?)```", guide, re.DOTALL)[1]
    user.run("bot", "new", "python", "mybot")
    user.run("submit", "mybot")
    rules = ("--rules", "rolling-raceway", "--seed", 1)
    unchanged = user.run("compare", "mybot", "mybot@1", *rules, "--max-deals", 1, status=4)
    assert "the same bot; a folder is named ./mybot" in unchanged.stderr

    source, last_line = user.folder / "mybot/bot.py", "    return random.randrange"
    source.write_text(source.read_text().replace(last_line, snippet + last_line))
    assert "mybot is stronger" in user.run("compare", "./mybot", "mybot@1", *rules).stdout
