"""An author's tools: the ladder, a bot's own rules, a quick comparison, and where chances go."""

import csv

import pytest

import raceway_cli as raceway
from tests.planning.course import script
from tests.test_schemas import validator
from tests.user import bots, press_ctrl_c, strict_json, wait_until

FURTHEST = 'max(range(len(legal)), key=lambda i: legal[i]["progress"])'
SOMETIMES = f'{FURTHEST} if message["state"]["round"] % 4 else len(legal) // 2'
ADD = "ladder", "add", "./mybot", "--precision", 25, "--workers", 1
NOTE = "=<b>drive</b> | far"


def write_bot(user, move, more=""):
    user.write("mybot/bot.py", script(move))
    user.write("mybot/bot.yaml", f"run: python3 -S bot.py\n{more}")


def rungs(ladder):
    return {rung["bot"]: rung for rung in ladder["standings"]}


@pytest.fixture
def climbed(user):
    write_bot(user, SOMETIMES)
    user.run(*ADD, "--note", "first", "--seed", 1)
    write_bot(user, FURTHEST)
    return user.json(*ADD, "--note", NOTE, "--format", "json")


def test_each_version_is_rated_to_the_precision_and_earlier_games_are_used_again(user, climbed):
    validator("ladder").validate(climbed)
    rows = rungs(climbed)
    first, second = rows["mybot@1"], rows["mybot@2"]
    assert rows.keys() == {"mybot@1", "mybot@2", "random", "greedy", "expert", "perfect"}
    assert (first["note"], first["step"], second["note"]) == ("first", None, NOTE)
    assert second["step"] == pytest.approx(second["elo"] - first["elo"], abs=0.02)
    assert second["step"] > second["step_error"]
    assert max(second["error"], second["step_error"]) <= 25
    assert second["mean_ms"] > 0 and second["added"] and rows["greedy"]["elo"] == 0

    assert user.json(*ADD, "--format", "json") == climbed == user.json("ladder", "--format", "json")
    finer = user.json("ladder", "add", "mybot@2", "--precision", 12, "--format", "json")
    assert rungs(finer)["mybot@2"]["error"] <= 12

    ordinary = "leaderboard", climbed["results"], "--adjust-luck", "--anchor", "greedy"
    assert (
        rungs(user.json(*ordinary, "--format", "json"))["mybot-v2"]["elo"]
        == rungs(finer)["mybot@2"]["elo"]
    )
    assert user.games(climbed["results"], "--bot", "mybot@2")


def test_it_is_printed_in_every_format_and_a_note_stays_text(user, climbed):
    printed = {}
    for format in "table", "markdown", "csv", "json", "latex", "html":
        for _ in range(2):
            user.run("ladder", "mybot", "--format", format, "--save", f"ladder.{format}")
        printed[format] = (user.folder / f"ladder.{format}").read_text("utf-8")
        assert "mybot@2" in printed[format]
    assert NOTE in printed["table"]
    assert "<b>drive" not in printed["html"] + printed["markdown"]
    assert (
        rungs({"standings": csv.DictReader(printed["csv"].splitlines())})["mybot@2"]["note"]
        == f"'{NOTE}"
    )
    assert printed["html"].count("<circle") == 2


@pytest.mark.slow
def test_at_three_seats_an_opponents_copies_are_one_bot(user):
    write_bot(user, FURTHEST)
    ladder = user.json(*ADD, "--players", 3, "--max-deals", 160, "--seed", 1, "--format", "json")
    assert rungs(ladder).keys() == {"mybot@1", "random", "greedy", "expert", "master"}
    assert ladder["games"] == 3 * ladder["deals"]
    write_bot(user, FURTHEST + " + 0")
    user.run(*ADD, "--players", 3, "--max-deals", 250)
    assert user.games(ladder["results"], "--bot", "mybot@1")


def test_a_hopeless_version_or_built_in_takes_few_games_and_holds_up_no_later_one(user):
    for move in FURTHEST, FURTHEST.replace("max", "min"), FURTHEST + " + 0":
        write_bot(user, move)
        done = user.run(*ADD, "--seed", 1, "--format", "json")
    rows = rungs(strict_json(done.stdout))
    assert "not measured" not in done.stderr and rows["mybot@3"]["games"] <= 600
    assert rows["random"]["games"] <= 200


def test_a_refusal_submits_nothing_a_note_stays_and_a_removed_bot_starts_afresh(user, climbed):
    write_bot(user, SOMETIMES + " + 0")
    assert "other limits" in user.refused(*ADD, "--move-ms", 5000)
    assert "mybot@3" not in user.run("bot", "list").stdout
    write_bot(user, SOMETIMES)
    assert (
        rungs(user.json(*ADD, "--note", "back", "--format", "json"))["mybot@1"]["note"] == "first"
    )

    user.run("bot", "remove", "mybot")
    write_bot(user, FURTHEST)
    assert "mybot@2" not in user.run(*ADD).stdout
    (kept,) = user.folder.glob(".raceway/results/mybot-ladders-*/*.db")
    assert "mybot@2" in user.run("ladder", kept).stdout
    assert "holds another mybot@1" in user.refused(*ADD, "--out", kept)


def test_what_cannot_be_rated_ends_soon_and_says_why(user):
    assert "ladder add" in user.refused("ladder")
    write_bot(user, "1 // 0")
    assert "was not submitted" in user.run(*ADD, status=1).stderr
    write_bot(user, FURTHEST)
    assert "--max-deals came first" in user.run(*ADD, "--max-deals", 5, "--seed", 1).stderr
    user.run("tournament", *bots("./mybot", "greedy"), "--deals", 1, "--out", "r.db")
    assert "is no ladder" in user.refused(*ADD, "--out", "r.db")
    assert "is no ladder" in user.run("ladder", "r.db", status=2).stderr


def test_a_bots_own_rules_are_the_default(user):
    user.write("mine.yaml", "extends: rolling-raceway\nlaps: 1")
    write_bot(user, "0 * legal[0].get('count', legal[0].get('to'))", "rules: ../mine.yaml")
    wanted = raceway.load_rules(user.folder / "mine.yaml").digest
    assert user.play("./mybot", "greedy")["setup"] == wanted
    assert user.play("./mybot", "greedy", "--rules", "monza")["setup"] != wanted
    assert "monza" not in user.run("bot", "check", "./mybot").stdout.lower()
    assert "monza" not in user.run("submit", "mybot").stdout.lower()
    assert user.play("greedy", "mybot@1")["setup"] == wanted
    quick = "--raw", "--workers", 1, "--json"
    compared = user.json("compare", "greedy", "mybot", "--max-deals", 1, *quick, status=4)
    tuned = user.json("tune", "./mybot", "--param", "a=1,2", "--deals", 1, *quick)
    by_api = raceway.compare("mybot", "greedy", max_deals=1, adjust_luck=False, workers=1)
    assert "laps" in compared["rules"] == tuned["rules"] == by_api["rules"]

    write_bot(user, 0, "rules: monza")
    assert "different rules" in user.refused("compare", "new=./mybot", "mybot@1")
    write_bot(user, 0, "rules: mnza")
    assert "did you mean 'monza'" in user.refused("validate", "mybot")


def test_namesakes_that_are_written_for_different_rules_are_refused(user):
    write_bot(user, 0, "rules: monza")
    user.run("submit", "mybot")
    write_bot(user, 0, "rules: rolling-raceway")
    assert "different rules" in user.refused("compare", "./mybot", "mybot")


def test_compare_plays_to_a_precision(user):
    compare = "compare", "perfect", "greedy", "--seed", 1, "--json", "--precision"
    rough, fine = (user.json(*compare, precision) for precision in (15, 4))
    assert rough["error"] <= 15 and 3.9 < fine["error"] <= 4
    assert 4 * rough["deals"] < fine["deals"]
    assert user.json(*compare, 4, "--workers", 1) | {"results": ""} == fine | {"results": ""}
    assert "--max-deals came before" in user.run(*compare, 1, "--max-deals", 60).stderr
    assert user.json(*compare, 1, "--max-deals", 10, status=4)["verdict"] == "undecided"
    assert "--alpha" in user.refused(*compare, 4, "--alpha", 0.01)


def test_ctrl_c_prints_the_estimate_so_far(user):
    flags = "--precision", 0.1, "--raw", "--out", "r.db", "--json", "--max-deals", 10**9
    run = user.start("compare", "greedy", "random", *flags)
    wait_until(lambda: user.stored() > 100)
    press_ctrl_c(run.pid)
    printed, told = run.communicate(timeout=60)
    result = strict_json(printed)
    assert (run.returncode, result["verdict"]) == (130, "undecided")
    assert result["elo"] > result["error"] and "--out r.db" in told
    assert user.stored() <= result["games"] + 2  # nothing that was played ahead


def test_analyze_says_where_the_chances_go(user):
    flags = "--rules", "rolling-raceway", "--deals", 10, "--seed", 1, "--out", "r.db"
    write_bot(user, 0)  # it never plays a card
    user.run("tournament", *bots("./mybot", "greedy"), *flags)
    analyze = (
        "analyze",
        "r.db",
        "--bot",
        "mybot",
        "--by",
        "decision",
        "--by",
        "phase",
        "--by",
        "move",
    )
    review = user.json(*analyze, "--json")
    validator("analyze").validate(review)
    total = review["given_away_per_game"] * 1600 / 2.302585
    for by in "decision", "phase", "move":
        losses = [loss for loss in review["losses"] if loss["by"] == by]
        assert sum(loss["elo"] for loss in losses) == pytest.approx(total, abs=0.1)
        assert sum(loss["decisions"] for loss in losses) == review["decisions"]
    assert losses[0]["group"] == "play no cards" and 0 < losses[0]["error"] < losses[0]["elo"]
    assert f"better: {losses[0]['swaps'][0]['better']}" in user.run(*analyze).stdout
    assert "did you mean 'move'" in user.refused("analyze", "r.db", "--by", "moves")
