import json
import sqlite3
from contextlib import closing

import pytest

from tests.user import User, bots, wait_until
from tests.views.drawing.boards import MARKUP

# `expert` has a bye, and the twins stay level.
FIELD = bots("expert", "twin=greedy", "greedy", "random", "perfect")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    host = User(tmp_path_factory.mktemp("knockout"))
    host.write("k.yaml", f"name: '{MARKUP}'\nschedule: knockout\ndeals: 3\nseed: '1'\n")
    host.run("tournament", "k.yaml", *FIELD, "--out", "r.db", "--workers", 1)
    assert "projector.html" in host.run("site", "r.db", "--out", "public", "--games", 1).stderr
    rounds = host.json("leaderboard", "r.db", "--format", "json")["bracket"]
    host.ties = [tie for each in rounds for tie in each["ties"] if not tie["is_bye"]]
    return host


def address(host, page):
    return (host.folder / "public").as_uri() + "/" + page


def seen(page):
    """What each round shows: the bots in it, and their scores."""
    return [
        [name.inner_text() for name in each.locator(".name:visible, b:visible").all()]
        for each in page.locator(".bracket ol").all()
    ]


def test_the_site_has_the_bracket_and_each_deciding_game(host, browse):
    page = browse(address(host, "index.html"), 360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator(".tie.told .won .name").all_inner_texts() == [
        tie["winner"] for tie in host.ties
    ]
    assert page.locator("#knockout a[href='#standings']").count() == 1
    decided = [tie for tie in host.ties if tie["deciding_game"]]
    links = [link.get_attribute("href") for link in page.locator(".tie .note a").all()]
    assert len(links) == len(decided) == 3
    for tie, link in zip(decided, links, strict=True):
        replay = json.loads((host.folder / "public" / link).with_suffix(".json").read_bytes())
        assert replay["bots"][replay["ranks"].index(1)] == tie["winner"]
    assert "Verified" in host.run("verify", "public", "--seed", 1).stdout


def test_one_key_tells_each_tie_and_nothing_ahead(host, browse):
    page = browse(address(host, "projector.html"), 1920)
    assert page.title() == MARKUP and not page.locator("img").count()
    assert seen(page) == [
        ["expert", "random", "perfect", "twin", "greedy"],
        ["expert", "twin", "greedy"],
        [],
    ]
    for told, tie in enumerate(host.ties, 1):
        before = seen(page)
        page.keyboard.press("Space")
        if tie["deciding_game"]:
            game = page.frame_locator("iframe").locator("body")
            game.get_by_text(tie["winner"]).first.wait_for(state="attached")
            assert seen(page) == before and "deciding game" in page.inner_text("#news")
            page.frames[1].wait_for_load_state()
            page.keyboard.press("Space")  # to its end, after which the winner moves on unasked
        page.wait_for_url(f"**#told={told}")
        assert tie["winner"] in page.inner_text("#news") and not page.locator("iframe").count()
        assert page.locator(".tie.told .won").count() == told
    assert "wins the knockout" in page.inner_text("#news")

    page.keyboard.press("ArrowLeft")
    page.reload()
    assert seen(page)[-1] == [side["bot"] for side in host.ties[-1]["sides"]]
    page.get_by_text("the ratings").focus()
    page.keyboard.press("Enter")
    wait_until(lambda: page.locator("#standings").count())


def test_a_large_bracket_keeps_its_ties_in_line_and_puts_long_rounds_away(user, browse):
    field = bots(*(f"bot{n}={('greedy', 'random')[n > 9]}" for n in range(20)))
    user.run("tournament", *field, "--schedule", "knockout", "--deals", 1, "--out", "r.db")
    user.run("site", "r.db", "--out", "public", "--games", 1)
    page = browse(address(user, "projector.html"), 1920)
    heights = [each.bounding_box()["height"] for each in page.locator(".bracket ol").all()]
    assert len(heights) == 5 and len(set(heights)) == 1
    page.goto(address(user, "projector.html#told=5"))
    assert page.locator(".bracket h3:visible").first.inner_text() == "Round of 16"


def test_an_unfinished_knockout_stops_where_its_games_do(user, browse):
    command = ("tournament", *FIELD, "--schedule", "knockout", "--deals", 3, "--seed", 1)
    user.run(*command, "--out", "r.db", "--workers", 1)
    with closing(sqlite3.connect(user.folder / "r.db")) as db, db:
        db.execute("DELETE FROM games WHERE deal > 1")
    user.run("site", "r.db", "--out", "public", "--games", 1)
    page = browse(address(user, "projector.html"))
    page.keyboard.press("Space")
    assert "not been played yet" in page.inner_text("#news") and page.is_hidden("#next")
