import sqlite3
from contextlib import closing

import pytest

from raceway_cli.results.deals import EXTRA_DEALS
from tests.planning.course import hand_in, script
from tests.user import bots, unruly

KNOCKOUT = ("tournament", "--schedule", "knockout", "--seed", 1, "--workers", 1, "--out", "r.db")
FIVE = bots("e=expert", "d=random", "c=greedy", "b=random", "a=random")


def bracket(user, results="r.db"):
    return user.json("leaderboard", results, "--format", "json")["bracket"]


def ties(user):
    return [tie for each in bracket(user) for tie in each["ties"] if not tie["is_bye"]]


def names(tie):
    return [side and side["bot"] for side in tie["sides"]]


def sql(user, statement):
    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:
        return db.execute(statement).fetchall()


def test_the_order_of_the_bots_seeds_it_and_the_best_seeds_have_byes(user):
    told = user.run(*KNOCKOUT, *FIVE, "--deals", 2).stdout
    first, semis, final = rounds = bracket(user)
    assert [each["name"] for each in rounds] == ["Quarter-finals", "Semi-finals", "Final"]
    assert list(map(names, first["ties"])) == [["e", None], ["b", "a"], ["d", None], ["c", None]]
    assert [tie["is_bye"] for tie in first["ties"]] == [True, False, True, True]
    for before, after in (first, semis), (semis, final):
        assert [bot for tie in after["ties"] for bot in names(tie)] == [
            tie["winner"] for tie in before["ties"]
        ]
    assert f"{final['ties'][0]['winner']} wins the knockout" in told
    assert "Verified" in user.run("verify", "r.db", "--seed", 1).stdout
    assert sql(user, "PRAGMA user_version") == [(3,)]


def test_a_tie_ends_at_the_first_lead_and_names_the_game_that_settled_it(user):
    kinds = "expert", "perfect", "expert", "perfect", "greedy", "random", "greedy", "greedy"
    field = bots(*(f"bot{n}={kind}" for n, kind in enumerate(kinds)))
    user.run(*KNOCKOUT, *field, "--deals", 3)
    games, played = user.games(), ties(user)
    assert len(played) == 7 and len(games) == 2 * sum(tie["deals"] for tie in played)
    assert {bool(tie["extra_deals"]) for tie in played} == {False, True}
    for tie in (tie for tie in played if tie["sides"][0]["wins"] != tie["sides"][1]["wins"]):
        own = [game for game in games if set(game["bots"]) == set(names(tie))]
        leads = [0]
        for game in own:
            rank_of = dict(zip(game["bots"], game["ranks"], strict=True))
            leads.append(leads[-1] + sum(game["ranks"]) - 2 * rank_of[tie["winner"]])
        assert leads[-1] > 0 and not any(leads[6:-1:2]) and len(own) == 6 + 2 * tie["extra_deals"]
        assert leads[-1] == abs(tie["sides"][0]["wins"] - tie["sides"][1]["wins"])
        settled = next(n for n, lead in enumerate(leads) if lead > len(own) - n)
        assert tie["deciding_game"] == own[settled - 1]["id"]


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_the_higher_seed_goes_through_a_tie_that_stays_level(user, order):
    told = user.run(*KNOCKOUT, *bots(*(f"{name}=greedy" for name in order)), "--deals", 2).stdout
    [tie] = ties(user)
    assert (tie["winner"], tie["deals"], tie["deciding_game"]) == (order[0], 2 + EXTRA_DEALS, None)
    assert "level, so the higher seed goes through" in told


def test_a_forfeit_is_a_loss(user):
    user.run(*KNOCKOUT, *bots(unruly("raise"), "random"), "--deals", 1)
    [tie] = ties(user)
    assert [side["wins"] for side in tie["sides"]] == [0, 2] and tie["winner"] == "random"


@pytest.mark.parametrize("lost", ["deal > 1", "deal = 1 AND bots > names", "names LIKE '%e%'"])
def test_it_resumes_to_the_same_games_and_gives_no_marks_before(user, lost):
    command = (*KNOCKOUT, *FIVE, "--deals", 2)
    whole, games = user.run(*command).stdout, user.games()
    sql(user, f"DELETE FROM games WHERE {lost}")
    assert "to finish" in user.refused("marks", "r.db")
    assert "not finished" in user.run("leaderboard", "r.db").stdout
    assert user.run(*command).stdout == whole
    assert user.games() == games
    assert "are rough" in user.run("marks", "r.db").stderr


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((*bots("random", "greedy"), "--deals", 2), "a knockout of greedy, random, in that order"),
        ((*bots("greedy", "random", "expert"), "--deals", 2), "began without expert"),
        ((*bots("greedy", "random"), "--deals", 3), "a knockout with `deals: 2`"),
    ],
)
def test_a_knockout_that_has_begun_cannot_be_drawn_again(user, flags, cause):
    user.run(*KNOCKOUT, *bots("greedy", "random"), "--deals", 2)
    assert cause in user.refused(*KNOCKOUT, *flags)


@pytest.mark.parametrize("schedules", [("knockout", "sample"), ("sample", "knockout")])
def test_a_file_holds_a_knockout_or_another_schedule(user, schedules):
    command = ("tournament", *bots("greedy", "random"), "--deals", 2, "--out", "r.db", "--schedule")
    user.run(*command, schedules[0])
    assert f"holds the schedule `{schedules[0]}`" in user.refused(*command, schedules[1])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("players: 3", "for 2 players, not 3"),
        ("deals: 0", "at least 1 deal"),
        ("exclude: [random]", "cannot `exclude`"),
        ("races: [{name: oval}]", "race cannot be a knockout"),
    ],
)
def test_what_a_knockout_cannot_be(user, line, cause):
    user.write("k.yaml", f"schedule: knockout\nbots: [expert, greedy, random]\n{line}\n")
    assert cause in user.refused("tournament", "k.yaml", "--out", "out")
    assert cause in user.refused("validate", "k.yaml")


def test_top_seeds_it_by_rank_on_dice_that_were_committed_to(user):
    field = user.unruly_folder("a", "raise"), user.unruly_folder("b")
    command = ("tournament", *bots(*field), "--deals", 3, "--seed", 1, "--format", "json")
    ranked = [row["bot"] for row in user.json(*command, "--out", "cup.db")["standings"]]
    user.write("k.yaml", "schedule: knockout\ndeals: 1\nbots: [{top: 2, of: cup.db}, random]\n")
    commitment = user.run("seed", "k.yaml", "--out", "r.db").stdout.strip()
    user.run("tournament", "k.yaml", "--out", "r.db")
    seeds = {side["seed"]: side["bot"] for tie in ties(user) for side in tie["sides"]}
    assert [seeds[n] for n in (1, 2, 3)] == [*ranked, "random"] == ["b", "a", "random"]
    assert user.run("seed", "k.yaml", "--out", "r.db").stdout.strip() == commitment
    seed = user.run("seed", "r.db", "--reveal").stdout.strip()
    user.run("verify", "r.db", "--seed", seed, "--commitment", commitment)
    user.run("tournament", "k.yaml", "--out", "r.db")


def test_the_seeds_do_not_give_away_the_order_of_a_roster(user):
    rows = [f"{n},{name},entries/{name}.py" for n, name in enumerate("cab")]
    user.write("roster.csv", "\n".join(["id,name,files", *rows]))
    for move, name in enumerate("cab"):
        hand_in(user, f"{name}.py", script(move))
    user.write("k.yaml", "schedule: knockout\ndeals: 1\nroster: roster.csv\nsandbox: false\n")
    user.run("tournament", "k.yaml", "--out", "r.db", "--seed", 1)
    seeds = {side["seed"]: side["bot"] for tie in ties(user) for side in tie["sides"]}
    assert seeds == {1: "a", 2: "b", 3: "c"}

    hand_in(user, "b.py", script(5), day=1)
    assert "new version of b" in user.refused("tournament", "k.yaml", "--out", "r.db")
    (user.folder / "entries/b.py").unlink()
    assert "would now not play" in user.refused("tournament", "k.yaml", "--out", "r.db")


@pytest.mark.parametrize("flags", [(), ("--replay-changed",), ("--replay-bot", "mine")])
def test_no_new_version_can_undo_a_tie(user, flags):
    command = (*KNOCKOUT, *bots(user.unruly_folder("mine", "raise"), "random"), "--deals", 2)
    user.run(*command)
    user.unruly_folder("mine")
    assert "by a new version of mine" in user.refused(*command, *flags)


def test_the_bracket_is_not_shown_without_one_of_its_bots(user):
    user.run(*KNOCKOUT, *FIVE, "--deals", 1)
    done = user.run("leaderboard", "r.db", "--exclude", "a")
    assert "bracket is not shown" in done.stderr and "Final" not in done.stdout


def test_a_seeding_of_other_bots_is_damage(user):
    user.run(*KNOCKOUT, *bots("greedy", "random"), "--deals", 1)
    sql(user, """UPDATE tournament SET header = replace(header, '["greedy",', '["random",')""")
    assert "damaged" in user.refused("leaderboard", "r.db")
