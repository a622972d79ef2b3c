"""What a version is made of, and what becomes of a bot's earlier ones."""

import json
import sqlite3
from contextlib import closing

import pytest

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.version import version_of
from tests.experiments.test_train import SHORT, put_weights
from tests.planning.course import script
from tests.user import bots, need_sandbox, unruly

QUICK = "--deals", 2, "--workers", 1, "--out", "r.db"
WITH_HELPER = "import strategy\n" + script("strategy.MOVE")


def with_helper(user, folder, move=0):
    user.write(f"{folder}/bot.py", WITH_HELPER)
    user.write(f"{folder}/strategy.py", f"MOVE = {move}\n")
    return f"{folder}/bot.py"


def names(user, *words):
    return {row["bot"] for row in user.json(*words, "--format", "json")["standings"]}


def test_a_script_has_the_files_that_it_mentions_and_those_that_they_do(user):
    user.write("w/main.py", "import strategy, pkg.deep\nopen('run.log'); 'r.db game.json env'")
    user.write("w/strategy.py", "load('my weights.npy'); strategy_old = 'table'")
    counted = ["my weights.npy", "pkg/__init__.py", "pkg/deep.py", "tables.json"]
    for name in [*counted, "run.log", "table.csv", "strategy_o.py", "other.py", "env/pyvenv.cfg"]:
        user.write(f"w/{name}", "open('tables.json')" if name == "pkg/deep.py" else "")
    user.run("tournament", *bots("greedy", "random"), "--deals", 1, "--out", "w/r.db")
    user.run("play", "--replay", "w/game.json")
    bot = find_bot("w/main.py", Home(), user.folder)
    assert set(version_of(bot).files) == {"main.py", "strategy.py", *counted}
    assert set(version_of(bot, sandboxed=True).files) == {"main.py"}


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("python3 w/bot.py --model=net.bin", {"bot.py", "strategy.py", "net.bin"}),
        ("python3 -m w.bot", {"w/bot.py", "w/strategy.py", "w/rival.py"}),
    ],
)
def test_a_command_line_has_the_files_that_it_names(user, command, files):
    with_helper(user, "w")
    user.write("w/rival.py", "")
    user.write("net.bin", "")
    assert set(version_of(find_bot(command, Home(), user.folder)).files) == files


def test_scripts_that_differ_in_a_helper_are_two_versions_and_an_edit_gets_a_new_verdict(user):
    pair = f"new={with_helper(user, 'new', 0)}", f"old={with_helper(user, 'old', -1)}"
    compare = "compare", *pair, "--raw", "--seed", 1, "--elo1", 100, "--out", "r.db"
    assert (
        "same bot" not in (first := user.run(*compare)).stderr and "identical" not in first.stderr
    )
    with_helper(user, "new", -1)
    assert "as version 2" in user.run(*compare, status=3).stderr


def test_a_changed_helper_is_refused_and_submit_copies_it(user):
    command = "tournament", *bots(with_helper(user, "w"), "greedy"), *QUICK
    user.run(*command)
    user.run("submit", "w/bot.py", "--name", "ada", "--rules", "monza")
    with_helper(user, "w", -1)
    assert "bot (strategy.py)" in user.refused(*command)
    assert "w/bot.py has changed since" in user.run("play", "ada", "greedy").stderr.replace(
        "\\", "/"
    )
    assert "changed since" not in user.run("play", "ada@1", "greedy").stderr

    user.run("bot", "export", "ada@1", "back")
    assert (user.folder / "back/strategy.py").read_text() == "MOVE = 0\n"
    assert user.play("./back", "greedy")["faults"] == []
    assert "already there" in user.refused("bot", "export", "ada@1", "back")
    assert "strategy.py changed" in user.refused("bot", "export", "bot", "x", "--from", "r.db")


def test_a_strangers_script_gains_no_file_by_mentioning_it(user):
    need_sandbox()
    user.run("submit", with_helper(user, "w"), "--sandbox", "--rules", "monza", status=1)
    glob = "tournament", *bots("w/b*.py", "greedy"), *QUICK, "--no-sandbox"
    assert "No module named 'strategy'" in user.run(*glob, status=1).stderr


def test_earlier_versions_keep_their_games_and_are_rated_on_request(user):
    command = "tournament", *bots("ada=" + with_helper(user, "w"), "greedy", "random"), *QUICK
    user.run(*command)
    first = user.games()
    with_helper(user, "w", -1)
    assert names(user, *command, "--replay-changed") == {"ada", "greedy", "random"}
    now = user.games("r.db", "--bot", "ada")
    assert (now[0]["id"], now[0]["bots"]) == ("1:ada@2,greedy", ["ada", "greedy"])
    every = user.games("r.db", "--all-versions")
    assert len({game["id"] for game in every}) == len(every) == 20
    assert (every[0]["id"], every[0]["bots"]) == ("1:ada,greedy", ["ada@1", "greedy"])

    rating = "leaderboard", "r.db", "--all-versions"
    assert names(user, *rating, "--adjust-luck") == {"ada", "ada@1", "greedy", "random"}
    assert names(user, *rating, "--exclude", "ada@1") == {"ada", "greedy", "random"}
    assert names(user, *rating, "--exclude", "ada@2") == {"ada@1", "greedy", "random"}
    assert names(user, *rating, "--exclude", "ada") == {"greedy", "random"}
    assert user.json("stats", "r.db", "--json", "--all-versions")["games"] == 20
    assert user.json("stats", "r.db", "--json")["games"] == 12
    assert user.json("analyze", "r.db", "--bot", "ada@1", "--json")["games"] == 8
    assert (
        user.json("replay", "r.db", "--game", "1:ada@1,greedy", "--json")["seed"]
        == first[0]["seed"]
    )
    debugged = user.run(
        "bot", "debug", "ada=w/bot.py", "r.db", "--game", "2:ada,greedy", "--earlier", 1
    )
    assert "Game 2 of 2" in debugged.stdout and "the record goes on with" in debugged.stdout
    seed = user.run("seed", "r.db", "--reveal").stdout.strip()
    user.run("replay", "r.db", "--game", now[0]["id"], "--save", "game.json")
    user.run("verify", "game.json", "--seed", seed)
    assert "20 games" in user.run("verify", "r.db", "--seed", seed).stdout

    with_helper(user, "w", 0)
    assert "12 are already stored" in user.run(*command).stderr
    assert user.games() == first
    with_helper(user, "w", 1)
    user.run(*command, "--replay-changed")
    seeds = {game["seed"] for game in user.games("r.db", "--bot", "ada")}
    assert seeds.isdisjoint(game["seed"] for game in every)


def test_a_changed_bot_under_sample_meets_the_same_opponents(user):
    field = bots("a=random", "a-b=random", "a0=random", "greedy", "c=random")
    command = "tournament", *field, "--schedule", "sample", "--deals", 5, "--out", "r.db"
    user.run(*command)
    before = user.games()
    user.run(*command, "--replay-bot", "a")
    assert [game | {"id": game["id"].replace("@2", "")} for game in user.games()] == before
    user.run("marks", "r.db")


def test_a_script_that_an_earlier_release_stored_without_its_helper_resumes(user):
    command = "tournament", *bots(with_helper(user, "w"), "greedy"), *QUICK
    user.run(*command)
    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:
        paths = "'$.seen', '$.content.files.\"strategy.py\"'"
        db.execute(f"UPDATE bots SET entry = json_remove(entry, {paths})")
    told = user.run(*command).stderr
    assert "4 are already stored" in told and "whether bot had strategy.py" in told
    with_helper(user, "w", -1)
    assert "bot (strategy.py)" in user.refused(*command)


@pytest.mark.slow
def test_new_weights_make_master_a_new_version(user):
    command = "tournament", *bots("master", "greedy"), *SHORT, *QUICK
    for seed in 1, 2:
        put_weights(user.folder / ".raceway", seed)
        told = user.run(*command, "--replay-changed").stderr
    assert "master again as version 2, on fresh dice. Changed: its weights" in told
    assert user.stored() == 8


def test_a_variant_is_named_for_its_arguments_and_a_version_plays_once(user):
    user.run("submit", user.unruly_folder("h"), "--rules", "monza")
    field = bots("h@1 --depth 3", "h@1", "h", "twin=h", "greedy")
    assert names(user, "tournament", *field, *QUICK) == {"h-v1-depth-3", "h-v1", "twin", "greedy"}


def test_a_bot_that_has_played_with_its_arguments_keeps_its_name(user):
    bot = user.unruly_folder("h")
    user.run("tournament", *bots(f"{bot} --depth 3", "greedy"), *QUICK)
    before = user.games()
    user.run("tournament", *bots(f"{bot} --depth 3", "greedy", bot), *QUICK)
    assert all(game in user.games() for game in before)


def test_a_bot_may_have_limits_of_its_own(user):
    def write(move_ms):
        slow = unruly("think", 0.3, "--turn", 1, "--log", "seen.log").partition("=")[2]
        own = [{"bot": slow}, {"bot": slow, "limits": {"move_ms": move_ms, "bank_ms": 0}}]
        user.write(
            "cup.yaml", json.dumps({"bots": own, "limits": {"start_ms": None, "move_ms": 60000}})
        )

    write(20)
    command = "tournament", "cup.yaml", "--deals", 1, "--out", "r.db", "--format", "json"
    faults = {row["bot"]: row["faults"] for row in user.json(*command)["standings"]}
    ((hurried, forfeits),) = [
        each for each in faults.items() if each[0].endswith("move_ms-20-bank_ms-0")
    ]
    assert (forfeits, sum(faults.values())) == (2, 2)
    assert (
        r"\"limits\":{\"start_ms\":null,\"move_ms\":20," in (user.folder / "seen.log").read_text()
    )
    game = user.games()[0]
    debug = (
        "bot",
        "debug",
        unruly(),
        "r.db",
        "--game",
        game["id"],
        "--seat",
        game["bots"].index(hurried),
    )
    assert "of 20 ms" in user.run(*debug).stdout

    user.write("cup.yaml", "bots: [{bot: greedy, limits: {move_ms: 5}}, random]")
    assert "takes no `args`, `env` or `limits`" in user.refused("tournament", "cup.yaml")


def test_other_limits_make_another_version(user):
    cup = "bots: [{bot: %s, limits: {move_ms: %d}}, greedy]"
    user.write("cup.yaml", cup % (user.unruly_folder("ada"), 5000))
    user.run("tournament", "cup.yaml", *QUICK)
    user.write("cup.yaml", cup % ("./ada", 6000))
    assert "ada (its limits)" in user.refused("tournament", "cup.yaml", *QUICK)
