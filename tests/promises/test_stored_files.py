import json
import sqlite3
from contextlib import closing

import pytest

from tests.promises.observe import RELEASES, digest, run, season, trained_game
from tests.user import need_sandbox


@pytest.mark.parametrize("name", ["cup", "sample", "killed"])
def test_a_results_file_opens_whole_and_resumes(recorded, files, name):
    expected = recorded("files")["results"][name]
    assert digest(run(f"games {name}.db", files)) == expected["games"]
    run(f"replay {name}.db --verify", files)
    run(f"tournament {name}.yaml --out {name}.db --deals 9 --workers 1", files)
    assert digest(run(f"games {name}.db", files)) == expected["9 deals"]


def test_a_results_file_takes_on_format_3_when_a_bot_gets_fresh_dice(files):
    def games(flags=""):
        lines = map(json.loads, run(f"games cup.db {flags}", files).splitlines())
        return {line["id"]: line for line in lines}

    before = games()
    (files / "bot/notes.py").write_text("")
    run("tournament cup.yaml --out cup.db --replay-changed --workers 1", files)
    after, every = games(), games("--all-versions")
    assert after.keys() == {id.replace("bot", "bot@2") for id in before}
    for id, game in before.items():
        now = after[id.replace("bot", "bot@2")]
        assert now["seed"] != game["seed"] if "bot" in game["bots"] else now == game
        assert (every[id]["seed"], every[id]["ranks"]) == (game["seed"], game["ranks"])
    with closing(sqlite3.connect(files / "cup.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
    assert "Verified 36 games" in run("verify cup.db --seed cup", files)


def test_the_killed_run_has_its_log(release):
    assert (release / "files/killed.db-wal").stat().st_size


def test_stored_luck_survives_a_resumed_run(files):
    def luck():
        with closing(sqlite3.connect(files / "cup.db")) as db:
            return db.execute(
                "SELECT luck FROM games WHERE deal <= 2 ORDER BY deal, bots"
            ).fetchall()

    stored = luck()
    assert len(stored) == 24
    assert (None,) not in stored
    run("tournament cup.yaml --out cup.db --deals 3 --workers 1", files)
    assert luck() == stored


@pytest.mark.parametrize("name", ["monza", "rolling-raceway"])
def test_a_replay_opens_whole(recorded, files, name):
    told = json.loads(run(f"replay {name}.json --json", files))
    assert told.items() >= recorded("files")["replays"][name].items()
    run(f"replay {name}.json --verify --save again.json", files)
    old, new = (json.loads((files / f"{stem}.json").read_text()) for stem in (name, "again"))
    assert new.items() >= old.items()


def test_a_home_keeps_its_versions_and_takes_another(recorded, files):
    listed = json.loads(run("bot list --json", files))["submitted"]
    for old in recorded("files")["bots"]["submitted"]:
        assert any(new.items() >= old.items() for new in listed), old
    assert json.loads(run("play ada@1 ada@2 --json", files))["faults"] == []
    (files / "bot/notes.py").write_text("")
    run("submit bot --name ada --rules monza", files)
    listed = json.loads(run("bot list --json", files))["submitted"]
    assert [bot["version"] for bot in listed if bot["name"] == "ada"] == [1, 2, 3]


with_a_season = pytest.mark.parametrize(
    "release", [path for path in RELEASES if (path / "files/season").exists()], ids=lambda p: p.name
)


@with_a_season
def test_a_season_opens_whole_and_resumes(recorded, files):
    expected = recorded("files")["season"]
    assert season(files) == expected["stored"]
    assert "Verified 24 games" in run("verify season --seed season", files)
    assert "entries/C*" in run("marks season --reveal", files)
    need_sandbox()
    run("tournament season.yaml --out season --deals 3 --workers 1", files)
    assert season(files) == expected["3 deals"]


@with_a_season
def test_a_site_is_verified_and_written_again(files):
    assert "Verified" in run("verify site --seed season", files)
    run("site season --out site --games 2", files)
    assert "Verified" in run("verify site --seed season", files)


@with_a_season
def test_trained_weights_play_as_they_did(recorded, files):
    assert trained_game(files).items() >= recorded("files")["master"].items()
