"""A Python function as an external bot."""

import json
import shlex
import subprocess
import sys

import pytest

import raceway_cli as raceway
from raceway_cli.engine.dice import bot_seed


def served(user, source):
    script = user.write("mine.py", f"import os, random\nfrom raceway_cli import serve\n{source}")
    return "mine=" + shlex.join([sys.executable, str(script)])


@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_it_plays_as_the_function_does_in_process(user, rules):
    bot = served(user, "serve(lambda position: len(position.legal) // 3)")
    setup = raceway.load_rules(rules)
    outside = raceway.play(setup, [bot, "greedy", "random"], seed=1)
    inside = raceway.play(setup, [lambda asked: len(asked.legal) // 3, "greedy", "random"], seed=1)
    assert (outside.moves, outside.faults) == (inside.moves, [])


def test_stray_output_goes_to_stderr_and_info_to_the_replay(user):
    source = """
print("loading")
def choose(position):
    print("thinking")
    os.write(1, b"from C\\n")
    position.play(0)
    return 1, "why not"
serve(choose)
"""
    user.env.pop("PYTHONUNBUFFERED", None)
    done = user.run("play", served(user, source), "greedy", "--json", "--stderr", "--replay", "g")
    assert json.loads(done.stdout)["faults"] == []
    for line in "loading", "thinking", "from C":
        assert f"mine ! {line}" in done.stderr
    assert "why not" in user.run("replay", "g").stdout


def test_randomness_repeats_from_the_seed_of_the_game(user):
    source = """
seeds = []
choose = lambda position: (random.randrange(len(position.legal)), seeds[-1])
serve(choose, start=lambda seat, seed: seeds.append(seed))
"""
    table, setup = [served(user, source), "greedy"], raceway.load_rules()
    first, again = (raceway.play(setup, table, seed=42) for _ in range(2))
    assert first == again
    assert set(first.info.values()) == {str(bot_seed("42", 0))}


@pytest.mark.parametrize(
    ("answer", "told"), [("{}['gear']", "KeyError: 'gear'"), ("None", "must return an index")]
)
def test_a_mistake_in_the_function_shows_as_its_own_traceback(user, answer, told):
    bot = served(user, f"serve(lambda position: {answer})")
    (fault,) = raceway.play(raceway.load_rules(), [bot, "greedy"], seed=1).faults
    assert fault.kind == "crash"
    assert told in fault.stderr


def test_a_bot_does_not_load_the_whole_api():
    source = "import sys; from raceway_cli import Game, Position, serve; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert not {"raceway_cli.api", "numpy", "sqlite3", "typer"} & set(loaded)
