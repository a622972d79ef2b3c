"""Pig, installed as another distribution, under every command."""

import json
import shutil
import sys

import pytest

from tests.user import ROOT, bots, need_sandbox

PIG = ("--rules", "pig")
HOLDER = """
import json, sys
for message in map(json.loads, sys.stdin):
    if "id" in message:
        hold = message.get("state", {}).get("at_stake", 0) >= 15
        print(json.dumps({"id": message["id"], "move": {"hold": hold}}), flush=True)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the example as pip would leave it."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(ROOT / "docs/examples/raceway-pig/raceway_pig.py", folder)
    (folder / "raceway_pig-1.0.dist-info").mkdir()
    (folder / "raceway_pig-1.0.dist-info/METADATA").write_text("Name: raceway-pig\nVersion: 1.0\n")
    points = "[raceway.games]\npig = raceway_pig:Pig\nbroken = absent:Game\nmonza = absent:Game\n"
    (folder / "raceway_pig-1.0.dist-info/entry_points.txt").write_text(points)
    return folder


@pytest.fixture
def user(user, installed):
    user.env["PYTHONPATH"] = str(installed)
    user.write("holder.py", HOLDER)
    return user


def test_a_tournament_and_all_that_reads_its_results(user):
    field = bots("holder.py", "greedy", "random")
    flags = (*PIG, "--deals", 30, "--workers", 2, "--seed", 1, "--out", "r.db", "--format", "json")
    standings = user.json("tournament", *field, *flags)["standings"]
    assert (standings[-1]["bot"], [row["faults"] for row in standings]) == ("random", [0, 0, 0])
    assert "180 games" in user.run("replay", "r.db", "--verify").stdout
    assert "greedy: hold." in user.run("replay", "r.db", "--game", "1:greedy,holder").stdout
    assert "pig: 180 games" in user.run("stats", "r.db").stdout
    assert "pig, 2 seats" in user.run("leaderboard", "r.db", "--format", "html").stdout
    debug = ("bot", "debug", "holder.py", "r.db", "--game", "1:greedy,holder")
    assert "answered every message" in user.run(*debug).stdout
    for command in ("analyze", "r.db"), ("leaderboard", "r.db", "--adjust-luck"):
        assert "pig has no evaluator" in user.run(*command, status=2).stderr


def test_a_site_has_plain_pages_which_verify_checks(user):
    field = bots("holder.py", "greedy")
    user.run("tournament", *PIG, *field, "--deals", 1, "--seed", 1, "--out", "r.db")
    user.run("site", "r.db", "--out", "public")
    page, _ = user.folder.glob("public/games/*.html")
    assert page.name in (user.folder / "public/bots/holder.html").read_text("ascii")
    assert "greedy: " in user.run("replay", page.with_suffix(".json")).stdout
    assert "2 games" in user.run("verify", "public", "--seed", 1).stdout
    whole = page.read_text("ascii")
    for true, false in ("greedy rolls 1", "greedy rolls 6"), ('"at_stake":"0"', '"at_stake":"9"'):
        page.write_text(whole.replace(true, false), "ascii")
        assert "another game" in user.run("verify", "public", "--seed", 1, status=1).stderr
    user.run("replay", page.with_suffix(".json"), "--html", "game.html")
    assert "greedy: hold." in (user.folder / "game.html").read_text("ascii")
    assert "holder.html" in user.run("feedback", "r.db", "--out", "private").stdout


def test_single_games(user):
    served = f"served={sys.executable} -m raceway_cli bot serve greedy"
    game = user.play(served, "random", "holder.py", *PIG, "--set", "goal=50", "--replay", "g.json")
    inside = user.play("served=greedy", "random", "holder.py", *PIG, "--set", "goal=50")
    assert game == inside == user.json("replay", "g.json", "--json")
    assert json.loads((user.folder / "g.json").read_text())["rules"]["goal"] == 50
    typed = "hint\nroll again\n" + "hold\n" * 200
    story = user.run("play", "human", "greedy", *PIG, "--seed", 1, input=typed).stdout
    assert "human: roll again." in story
    assert "passed the check" in user.run("bot", "check", "holder.py", *PIG).stdout
    assert "Submitted holder@1" in user.run("submit", "holder.py", *PIG).stdout


def test_compare_leaves_the_luck_in_and_says_so(user):
    done = user.run("compare", "greedy", "random", *PIG, "--elo1", 100, "--seed", 1, "--json")
    assert not json.loads(done.stdout)["luck_adjusted"]
    assert "pig has no evaluator" in done.stderr


def test_the_sandbox(user):
    need_sandbox()
    user.run(
        "tournament", *bots("holder.py", "greedy"), *PIG, "--deals", 2, "--sandbox", "--out", "r.db"
    )
    assert [game["faults"] for game in user.games()] == [[]] * 4


def test_rules_files(user):
    user.write("short.yaml", "extends: pig\ngoal: 20\n")
    assert "rules for pig" in user.run("validate", "short.yaml").stdout
    assert "goal: 20" in user.run("rules", "show", "short.yaml").stdout
    assert "From raceway-pig" in user.run("rules", "list").stdout
    assert "did you mean 'goal'" in user.run("play", *PIG, "--set", "gaol=5", status=2).stderr
    assert "did you mean 'pig'" in user.run("play", "--rules", "pigg", status=2).stderr


@pytest.mark.parametrize(
    ("command", "status", "sentence"),
    [
        (("play", "expert", "random", *PIG), 2, "pig has no evaluator"),
        (("play", "perfect", "random", *PIG), 2, "pig has no solver"),
        (("play", "--watch", *PIG), 2, "pig has no drawing"),
        (("play", "--board", "oval", *PIG), 2, "pig has no board"),
        (("board", "show", "pig"), 2, "pig has no board"),
        (("solve", *PIG), 0, "pig has no solver"),
        (("play", "--rules", "broken"), 2, "the game broken cannot be loaded"),
    ],
)
def test_what_the_game_lacks_is_said_in_a_sentence(user, command, status, sentence):
    done = user.run(*command, status=status)
    assert sentence in done.stdout + done.stderr


def test_a_sweep_needs_only_the_scores(user):
    flags = (*PIG, "--vary", "players=2,3", "--deals", 20, "--workers", 2, "--format", "json")
    variant = user.json("sweep", *flags, "--seed", 1)["variants"][1]
    assert variant["figures"]["margin"]["value"] > 0
    assert variant["figures"]["against_random"]["value"] > 0.5


def test_it_can_be_trained_and_then_judged(user):
    rules = (*PIG, "--set", "goal=21")  # at which holding at 20 is easy to beat
    runs = (user.json("train", *rules, "--minutes", 0.03, "--json") for _ in range(20))
    training = next(run for run in runs if run["weights"])
    assert training["against_greedy"]["elo"] >= 0
    assert training["strength"]["opponent"] == "greedy"
    user.play("master", "greedy", *rules, "--replay", "game.json")
    review = user.json("analyze", "game.json", "--weights", training["file"], "--json")
    assert review["weights"] == training["weights"]


def test_a_game_that_a_worker_cannot_load_is_told_in_a_sentence(user, installed, tmp_path_factory):
    site = shutil.copytree(installed, tmp_path_factory.mktemp("fragile"), dirs_exist_ok=True)
    with (site / "raceway_pig.py").open("a") as source:
        source.write("import sys\nassert '--multiprocessing-fork' not in sys.orig_argv, 'not here'")
    command = ("tournament", *PIG, *bots("greedy", "random"), "--workers", 2)
    done = user.run(*command, env={"PYTHONPATH": str(site)}, status=2)
    assert "the game pig cannot be loaded from raceway_pig:Pig" in done.stderr
    assert "not here" in done.stderr
    done = user.run("sweep", *PIG, "--workers", 2, env={"PYTHONPATH": str(site)}, status=2)
    assert "a worker cannot load the game: AssertionError('not here')" in done.stderr


@pytest.mark.parametrize("command", [("tournament", *bots("greedy", "random")), ("sweep",)])
@pytest.mark.parametrize("workers", [1, 2])
def test_a_games_own_exception_is_told_with_its_line(user, installed, command, workers):
    site = shutil.copytree(installed, user.folder / "site")
    source = (site / "raceway_pig.py").read_text()
    (site / "raceway_pig.py").write_text(source.replace("+= pips[0]", "+= pips[7]"))
    line = source[: source.index("+= pips[0]")].count("\n") + 1
    env = {"PYTHONPATH": str(site)}
    told = user.run(*command, *PIG, "--workers", workers, env=env, status=1).stderr
    assert "raceway_pig raised IndexError" in told and "memory" not in told
    assert f"raceway_pig.py:{line}, in after_roll: state.at_stake += pips[7]" in told


@pytest.mark.parametrize("command", [("tournament", *bots("greedy", "random")), ("sweep",)])
def test_workers_find_a_game_in_the_current_folder_but_no_strangers_file(user, installed, command):
    shutil.copytree(installed, user.folder, dirs_exist_ok=True)
    user.run(*command, *PIG, "--deals", 5, "--workers", 2, env={"PYTHONPATH": str(user.folder)})

    for name in ("numpy", "msgspec", "random"):
        user.write(f"{name}.py", "open('imported', 'w')")
    user.run(*command, *PIG, "--deals", 5, "--workers", 2)
    assert not (user.folder / "imported").exists()
