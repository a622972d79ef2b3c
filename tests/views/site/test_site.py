import json
import re
import shutil
import threading
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urldefrag

import pytest

from raceway_cli.errors import BadRecord
from raceway_cli.results.deals import commitment, race_seed
from raceway_cli.results.replay_file import read_replay
from raceway_cli.views.site.contents import verify_site
from tests.test_schemas import validator
from tests.user import bots
from tests.views.site.season import ENTRANTS, MARKUP_NAME, SEED


def files_in(folder):
    return [file for file in folder.rglob("*") if file.is_file()]


def every_byte(folder):
    """The names and contents of all the files."""
    parts = (f"{file.relative_to(folder)}\n{file.read_text('utf-8')}" for file in files_in(folder))
    return "\n".join(parts)


def listed_games(site):
    return json.loads((site / "site.json").read_bytes())["games"]


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def site(teacher):
    return teacher.folder / "public"


@pytest.fixture
def copy(site, tmp_path):
    return shutil.copytree(site, tmp_path / "copy")


@pytest.fixture
def web_host(teacher):
    """The address of the site, in a subfolder on a server of this test's own."""
    handler = partial(SimpleHTTPRequestHandler, directory=teacher.folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/public/"
        server.shutdown()


def test_nothing_private_is_anywhere_in_it(teacher, site):
    stored = b"".join(file.read_bytes() for file in files_in(teacher.folder / "season"))
    private = [SEED, *ENTRANTS, "STDERR-", "TRACEBACK-", "DETAIL-", "INFO-", "BUILD-LOG-"]
    private += [race_seed(SEED, race) for race in ("oval", "speedway", "HIDDEN-RACE")]
    private += ["HIDDEN-RACE", '"max_rounds":7171', teacher.folder.name]
    published = every_byte(site)
    for text in private:
        assert text.encode() in stored
        assert text not in published
    assert "max_rounds: 7171" not in published


def test_a_revealed_race_is_gone_when_the_site_is_written_without_it(teacher, site, copy):
    (copy / "CNAME").write_text("mine")
    teacher.run("site", "season", "--out", copy, "--reveal", "--games", 9)
    assert "max_rounds: 7171" in every_byte(copy)
    assert "HIDDEN-RACE, deal" in every_byte(copy)
    teacher.run("site", "season", "--out", copy)
    (copy / "CNAME").unlink()
    assert sorted(every_byte(copy).splitlines()) == sorted(every_byte(site).splitlines())


def test_every_link_leads_to_a_file_and_every_file_is_linked(site):
    reached = {site / "index.html", site / "site.json", site / ".raceway-site"}
    for page in site.rglob("*.html"):
        for address in re.findall(r' (?:href|src)="([^"]*)"', page.read_text("ascii")):
            if (path := urldefrag(unescape(address)).url) and not path.startswith("data:"):
                reached.add((page.parent / path).resolve())
    assert reached == set(files_in(site))


@pytest.mark.parametrize(("width", "hosted"), [(360, False), (1280, True)])
def test_two_clicks_lead_from_a_rank_to_a_forfeit(width, hosted, site, web_host, browse):
    page = browse(web_host if hosted else (site / "index.html").as_uri(), width)
    assert fits_the_screen(page)
    page.locator("#standings").get_by_role("link", name="Bob").click()
    # Two deals in two races against two rivals; the third forfeits before Bob can.
    assert "crash: 8 games forfeited" in page.inner_text("#faults")
    assert fits_the_screen(page)
    page.locator("#faults a").first.click()
    page.wait_for_load_state()
    assert "Bob" in page.inner_text("#caption")
    assert "Fault of Bob (crash): The bot exited" in page.inner_text("#commentary")
    assert fits_the_screen(page)
    page.get_by_role("link", name="Spring course").click()
    assert page.inner_text("h1") == "Spring course"


def test_the_keyboard_leads_there_too(site, browse):
    def follow(wanted):
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate(f"document.activeElement.matches('{wanted}')"):
                with page.expect_navigation():
                    return page.keyboard.press("Enter")
        pytest.fail(f"the tab key never reaches {wanted}")

    page = browse((site / "index.html").as_uri())
    follow('a[href$="Bob.html"]')
    follow("#faults a")
    assert re.search(r"/games/\w+\.html#decision=\d+$", page.url)


def test_the_standings_have_the_races_the_unranked_and_the_commitment(teacher, site, browse):
    page = browse((site / "index.html").as_uri())
    rows = teacher.json("leaderboard", "season", "--format", "json")["standings"]
    assert page.locator("#standings .name").all_inner_texts() == [row["bot"] for row in rows]
    assert page.locator("#standings th.race").all_inner_texts() == ["oval", "speedway"]
    for row, shown in zip(rows, page.locator("#standings tbody tr").all(), strict=True):
        races = [float(n.replace("−", "-")) for n in shown.locator(".race").all_inner_texts()]  # noqa: RUF001
        assert sum(races) / 2 == pytest.approx(row["elo"], abs=0.11)
    assert "1 secret race" in page.inner_text("#standings")
    assert page.locator("#unranked dd").all_inner_texts() == [
        "The latest entry is broken: its build failed.",
        "No entry was found.",
    ]
    assert page.inner_text("#dice pre") == commitment(SEED)
    page.get_by_role("link", name="Dee").click()
    assert "its build failed" in page.inner_text("#unranked")


def test_a_name_stays_text_on_every_page(site, browse):
    page = browse((site / "index.html").as_uri())
    page.locator("#standings").get_by_role("link", name=MARKUP_NAME).click()
    assert page.inner_text("h1") == MARKUP_NAME
    page.locator("#faults a").first.click()
    assert MARKUP_NAME in page.inner_text("h1")
    assert "<img src=x" not in "".join(file.read_text("ascii") for file in site.rglob("*.html"))


def test_a_worst_decision_opens_at_that_mistake(site, browse):
    page = browse((site / "index.html").as_uri())
    page.locator("#standings").get_by_role("link", name="Ada L.").click()
    costs = page.locator("#worst .lead").all_inner_texts()
    assert costs == sorted(costs, key=lambda cost: -float(cost[:-1]))
    page.locator("#worst a").first.click()
    page.wait_for_load_state()
    assert f"Mistake of Ada L., costing {costs[0]}" in page.inner_text("#caption")


def test_the_choice_is_bounded_and_has_the_faults_first(teacher, tmp_path):
    teacher.run("site", "season", "--out", tmp_path, "--games", 1)
    games = listed_games(tmp_path)
    assert len(games) <= 4
    forfeiting = {
        game["bots"][fault.seat]
        for game in games
        for fault in read_replay(tmp_path / game["file"]).faults
    }
    assert forfeiting == {"Bob", MARKUP_NAME}
    assert f"shows {len(games)} of 48 games" in (tmp_path / "index.html").read_text("ascii")


def test_the_seed_verifies_the_site_and_each_of_its_replays(teacher, site):
    games = listed_games(site)
    assert f"{len(games)} games" in teacher.run("verify", "public", "--seed", SEED).stdout
    teacher.run("verify", site / games[0]["file"], "--seed", SEED)
    wrong = teacher.run("verify", "public", "--seed", SEED + "0", status=1)
    assert "not the seed that the site is committed to" in wrong.stderr


@pytest.mark.parametrize(
    ("part", "old", "new", "complaint"),
    [
        ("file", r'"deal":\d', '"deal":9', "not those that this seed gives"),
        ("file", r'"rounds":(\d+)', r'"rounds":9\1', "does not hold"),
        ("page", " rolls ", " rolls 6, ", "shows another game"),
        ("page", ' id="data"', "", "holds no game"),
    ],
)
def test_a_changed_game_does_not_verify(part, old, new, complaint, copy):
    file = copy / listed_games(copy)[-1][part]
    file.write_text(re.sub(old, new, file.read_text("utf-8")), "utf-8")
    with pytest.raises(BadRecord, match=complaint):
        verify_site(copy, SEED)


@pytest.mark.parametrize("part", ["file", "page"])
def test_a_site_that_lacks_a_listed_game_does_not_verify(part, copy):
    (copy / listed_games(copy)[-1][part]).unlink()
    with pytest.raises(BadRecord, match="lists it, but it is missing"):
        verify_site(copy, SEED)


def test_the_list_of_games_satisfies_its_schema(site):
    validator("site").validate(json.loads((site / "site.json").read_bytes()))


def test_a_page_that_shows_another_commitment_does_not_verify(copy):
    index = copy / "index.html"
    index.write_text(index.read_text("ascii").replace(commitment(SEED), commitment("other")))
    with pytest.raises(BadRecord, match="committed"):
        verify_site(copy, SEED)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("site", "season", "--out", "."), "which is private"),
        (("site", "season", "--out", "private"), "holds private feedback"),
        (("feedback", "season", "--out", "public/marks"), "is a site to publish"),
        (("site", "roster.csv", "--out", "x"), "not a results file"),
        (("site", "season", "--out", "roster.csv"), "a folder is needed"),
    ],
)
def test_what_would_publish_a_secret_or_cannot_work_is_refused(words, complaint, teacher):
    assert complaint in teacher.run(*words, status=2).stderr


def test_files_on_two_seeds_make_one_site(user):
    flags = (*bots("greedy", "random", "other=random"), "--players", 3, "--deals", 1)
    for seed in "ab":
        user.run("tournament", *flags, "--rules", "rolling-raceway", "--seed", seed, "--out", seed)
    assert "guessed" in user.run("site", "a", "b", "--out", "public", "--games", 12).stderr
    report = verify_site(user.folder / "public", "b")
    assert "in the 6 games shown" in report
    assert "Not checked: 6 games on another seed" in report
