"""Several races in one folder, a final, and the proof that the dice were fair."""

import json
import shutil
import sqlite3
import sys
from contextlib import closing
from hashlib import sha256

import pytest

from raceway_cli import rate
from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput, BadRecord
from raceway_cli.planning.read_plan import read_plan, read_plan_without_bots
from raceway_cli.reports.combining import read_ranking
from raceway_cli.reports.fairness import stored_seed, verify_replay, verify_stored
from raceway_cli.results.reader import open_results
from raceway_cli.results.replay_file import encode_replay
from raceway_cli.running.runner import draw_seed
from raceway_cli.views.leaderboard import render
from tests.planning.course import hand_in, run, script, seeds
from tests.user import User

SEED = "9f2c51d0a7e34b68c1f5d2908be7a463"
SEASON = f"""
seed: {SEED}
bots: [greedy, entries/*]
deals: 6
races:
  - {{name: Oval, weight: 1.5}}
  - {{name: ../Night, set: {{dice: 5}}, deals: 4, weight: 0.5, secret: true}}
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    organiser = User(tmp_path_factory.mktemp("season"))
    organiser.write("cup.yaml", SEASON)
    hand_in(organiser, "first.py", script(0))
    hand_in(organiser, "last.py", script(-1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RACEWAY_HOME", str(organiser.folder / ".raceway"))
        run(organiser, "season")
    return organiser.folder / "season"


@pytest.fixture
def season(played, user):
    return shutil.copytree(played, user.folder / "season")


def test_the_rating_is_the_weighted_mean_of_the_races_columns(season):
    board = json.loads(render(read_ranking([season], reveal=True), "json"))
    oval, night = board["races"]
    assert (oval["games"], night["games"], board["games"]) == (36, 24, 60)
    alone = {row.bot: row.elo for row in rate(season / "race-oval.db").standings}
    for row in board["standings"]:
        one, other = oval["ratings"][row["bot"]], night["ratings"][row["bot"]]
        assert one["elo"] == pytest.approx(alone[row["bot"]], abs=0.02)
        assert row["elo"] == pytest.approx(0.75 * one["elo"] + 0.25 * other["elo"], abs=0.02)
    assert board["commitments"] == [sha256(f"{SEED}/commitment".encode()).hexdigest()]


def test_a_secret_race_shows_nowhere_until_it_is_revealed(season):
    files = sorted(season.glob("*.db"))
    for standings in (read_ranking([season]), read_ranking(files, combine=True)):
        assert standings.leaderboard.games == 36
        for format in ("table", "markdown", "csv", "json", "latex", "html"):
            assert "Oval" in render(standings, format)
            assert "Night" not in render(standings, format)
    with pytest.warns(UserWarning, match="1 secret race"):
        assert rate(season).games == 36
    with pytest.raises(BadInput, match="--reveal"):
        read_ranking(files[:1])
    with pytest.raises(BadInput, match="--combine"):
        read_ranking(files, reveal=True)


def test_each_race_has_dice_of_its_own(season):
    with open_results(season / "race-oval.db") as oval:
        assert oval.header.seed == sha256(f"{SEED}/race/Oval".encode()).hexdigest()[:32]
    one, other = (set(seeds(file).values()) for file in season.glob("*.db"))
    assert one.isdisjoint(other)


def test_a_command_for_one_file_names_a_seasons_races(season):
    with pytest.raises(BadInput, match=r"name one of its races: .*race-oval\.db"):
        open_results(season).__enter__()


def test_a_bot_that_missed_a_race_is_unranked(season, user):
    user.write("other.jsonl", '{"bots": ["first", "greedy"], "ranks": [1, 2]}')
    standings = read_ranking([season, user.folder / "other.jsonl"])
    assert {row.bot for row in standings.leaderboard.standings} == {"first", "greedy"}
    assert [(entry.bot, entry.reason) for entry in standings.unranked] == [
        ("last", "it has no complete deal in other")
    ]


def test_a_final_seats_the_best_but_no_built_in(season, user):
    best = next(row.bot for row in rate(season, reveal=True).standings if row.bot != "greedy")
    plan = read_plan(
        user.write("final.yaml", "rules: monza\nbots: [{top: 1, of: season}, random]"), Home()
    )
    assert [bot.name for bot in plan.bots] == [best, "random"]
    with pytest.raises(BadInput, match="ranks only 2 bots"):
        read_plan(user.write("final.yaml", "bots: [{top: 3, of: season}]"), Home())


@pytest.mark.parametrize(
    ("races", "cause"),
    [
        ("[{name: Oval}, {name: oval}]", "too like an earlier"),
        ("[{name: a, weight: 0}]", "weight: must be at least"),
        ("[{name: a, weight: '1,5'}]", "expected a number"),
        ("[{name: a}, {name: b, players: 3}]", "the race b: a table of 3"),
    ],
)
def test_a_wrong_race_is_refused_before_any_is_played(user, races, cause):
    user.write("cup.yaml", f"bots: [greedy, random]\nraces: {races}")
    with pytest.raises(BadInput, match=cause):
        run(user, "season")
    assert not (user.folder / "season").exists()


@pytest.mark.parametrize("races", ["", "races: [{name: a}]"])
def test_the_seed_that_was_drawn_before_any_entry_is_the_one_played(user, races):
    file, out = user.write("cup.yaml", f"roster: none.csv\n{races}"), user.folder / "out"
    draw_seed(read_plan_without_bots(file), out)
    seed = stored_seed(out)
    assert not read_ranking([out]).leaderboard.standings
    user.write("cup.yaml", f"bots: [greedy, random]\ndeals: 1\nrules: monza-pro\n{races}")
    assert seed not in run(user, "out")
    assert verify_stored(out / "race-a.db" if races else out, seed) == 2
    user.write("cup.yaml", f"bots: [greedy, random]\nrules: monza-pro\nseed: x\n{races}")
    with pytest.raises(BadInput, match="seed"):
        run(user, "out")


def test_verify_finds_another_seed_and_a_changed_result(season, user):
    assert "Verified 60 games" in user.run("verify", "season", "--seed", SEED).stdout
    with pytest.raises(BadRecord):
        verify_stored(season / "race-oval.db", SEED + "0")
    with closing(sqlite3.connect(season / "race-oval.db")) as db, db:
        db.execute("UPDATE games SET ranks = '[2,1]' WHERE deal = 3 AND ranks = '[1,2]'")
    assert "game 3:" in user.run("verify", "season", "--seed", SEED, status=1).stderr


def test_a_replay_is_checked_by_itself(season, user):
    path = user.folder / "game.json"
    with open_results(season / "race-oval.db") as results:
        record, race_seed = results.record(results.row("5:last,greedy")), results.header.seed
        path.write_bytes(encode_replay(record, results.origin(results.row("5:last,greedy"))))
        verify_replay(path, SEED)
        with pytest.raises(BadRecord, match="not those that this seed gives"):
            verify_replay(path, "another")
        for game in ("4:last,greedy", "5:first,greedy"):
            path.write_bytes(encode_replay(record, results.origin(results.row(game))))
            with pytest.raises(BadRecord):
                verify_replay(path, SEED)
    path.write_bytes(encode_replay(record))  # as saved before replays stated their deals
    verify_replay(path, race_seed)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always Unicode")
def test_a_race_whose_file_the_locale_cannot_name_is_explained(user):
    user.write("cup.yaml", "bots: [greedy, random]\ndeals: 1\nraces: [{name: Nürburg}]")
    only_ascii = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = user.run("tournament", "cup.yaml", "--out", "season", env=only_ascii, status=1)
    assert "use a UTF-8 locale" in done.stderr
    user.run("tournament", "cup.yaml", "--out", "season", env=only_ascii | {"PYTHONUTF8": "1"})
