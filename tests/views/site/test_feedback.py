import re
import subprocess
import sys
from base64 import b64decode

import pytest

from tests.user import WINDOWS
from tests.views.site.season import ENTRANTS, SEED


def with_downloads(file):
    """A page's text, and that of the files in it."""
    page = file.read_text("ascii")
    return page + "".join(b64decode(data).decode() for data in re.findall('base64,(.*?)"', page))


def test_each_entrant_has_one_file_with_nothing_of_anyone_elses(teacher):
    pages = {file.stem: with_downloads(file) for file in teacher.folder.glob("private/*.html")}
    assert pages.keys() == ENTRANTS.keys()
    for id, page in pages.items():
        assert set(re.findall(r"id900\d", page)) <= {id}
        for secret in (SEED, "HIDDEN-RACE", '"max_rounds":7171'):
            assert secret not in page
    assert "played every game out" in pages["id9001"]
    for own in ("STDERR-id9002", "TRACEBACK-id9002", "INFO-id9002"):
        assert own in pages["id9002"]
    assert "DETAIL-id9003" in pages["id9003"]
    assert "BUILD-LOG-id9004" in pages["id9004"]
    assert "No entry was found" in pages["id9005"]


@pytest.mark.skipif(WINDOWS, reason="Windows has no modes")
def test_only_the_organiser_can_read_them(teacher):
    assert (teacher.folder / "private/id9002.html").stat().st_mode & 0o077 == 0


def test_the_downloads_repeat_the_fault(teacher, browse, tmp_path):
    page = browse((teacher.folder / "private/id9002.html").as_uri(), 360)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert "<script>alert(1)</script>" in page.inner_text("#fault-1")
    page.locator("#fault-1").get_by_text("To use a debugger").press("Enter")
    for link in page.locator("#fault-1 a").all():
        with page.expect_download() as download:
            link.click()
        download.value.save_as(tmp_path / download.value.suggested_filename)

    bot = [sys.executable, teacher.folder / "entries/id9002/bot.py", "id9002", "crash"]
    fed = subprocess.run(bot, input=(tmp_path / "fault-1.jsonl").read_bytes(), capture_output=True)
    assert b"TRACEBACK-id9002" in fed.stderr
    game = tmp_path / "fault-1.json"
    debug = teacher.run("bot", "debug", "./entries/id9002", game, "--seat", 0, status=1)
    assert "TRACEBACK-id9002" in debug.stderr
    teacher.run("verify", game, "--seed", SEED)


def test_faults_past_the_limit_are_counted(teacher, tmp_path):
    listing = teacher.run("feedback", "season", "--out", tmp_path, "--faults", 1, "--reveal").stdout
    assert f"{tmp_path / 'id9002.html'}\tBob\n" in listing
    page = (tmp_path / "id9002.html").read_text("ascii")
    examples = page.count("<h2>Fault ")
    others = re.findall(r"(?:happened in|faults below:) (\d+)", page)
    assert (examples, examples + sum(map(int, others))) == (3, 12)


@pytest.mark.parametrize("flag", ["--save", "--html"])
def test_a_replay_for_an_entrant_holds_only_their_own_output(flag, teacher, tmp_path):
    results = next(teacher.folder.glob("season/*oval*.db"))
    game = next(
        game["id"]
        for game in teacher.games(results, "--bot", "Bob")
        if any("DETAIL-id9003" in fault["detail"] for fault in game["faults"])
    )
    for author, own, other in (
        ("Bob", "INFO-id9002", "id9003"),
        ("id9003", "STDERR-id9003", "id9002"),
    ):
        teacher.run("replay", results, "--game", game, "--for", author, flag, tmp_path / "out")
        text = (tmp_path / "out").read_text("utf-8")
        assert own in text
        assert other not in text
    refused = teacher.run("replay", results, "--game", game, "--for", "greedy", status=2)
    assert "no bot 'greedy' in the game" in refused.stderr


def test_forfeits_that_are_not_rated_are_told_apart(teacher, tmp_path):
    assert "leave out" not in (teacher.folder / "private/id9002.html").read_text("ascii")
    teacher.run("feedback", "season", "--out", tmp_path, "--exclude", "greedy")
    assert "leave out 4 games of these" in (tmp_path / "id9002.html").read_text("ascii")
