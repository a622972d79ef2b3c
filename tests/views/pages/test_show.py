"""A replay page at the address #show, in the frame of another page."""

import re

import pytest

from raceway_cli.players.builtin import RandomBot
from raceway_cli.views.pages.replay import replay_page
from raceway_cli.views.story import verdict
from tests.views.drawing.boards import Heckler, play
from tests.views.pages.test_plain_replay import ur
from tests.views.pages.test_replay import blundering, review_of

PARENT = """<iframe src="game.html#show" style="width: 1280px; height: 720px"></iframe>
<script>const heard = []; onmessage = ({ data }) => heard.push(data);</script>"""


class Room:
    """The parent page, whose clock stands still unless it is run."""

    def __init__(self, page):
        self.page = page
        self.game = page.frames[1]

    def run(self, seconds):
        self.page.clock.run_for(1000 * seconds)

    def send(self, message):
        """Send it, and wait until it has arrived."""
        self.game.evaluate("void (arrived = new Promise((done) => { onmessage = () => done() }))")
        self.page.evaluate("message => frames[0].postMessage(message, '*')", message)
        self.game.evaluate("arrived")

    def heard(self):
        """All that the game has sent so far, which arrives before this last message."""
        self.game.evaluate("parent.postMessage('over', '*')")
        self.page.evaluate(
            "new Promise((done) => heard.includes('over') ? done() :"
            " addEventListener('message', ({ data }) => data === 'over' && done()))"
        )
        return self.page.evaluate("heard.splice(heard.indexOf('over')) && heard")

    @property
    def caption(self):
        return self.game.inner_text("#caption")


@pytest.fixture
def room(browser, tmp_path):
    context, trouble = browser.new_context(offline=True), []

    def open_room(record, review):
        html = replay_page(record, review, links=[("Standings", "index.html")])
        (tmp_path / "game.html").write_text(html, "ascii")
        (tmp_path / "room.html").write_text(PARENT, "ascii")
        page = context.new_page()
        page.on("pageerror", lambda complaint: trouble.append(complaint))
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.goto((tmp_path / "room.html").as_uri())
        return Room(page)

    yield open_room
    context.close()
    assert not trouble


GAMES = {
    "monza": blundering,
    "long": lambda: (play("rolling-raceway", seats=4), None),
    "plain": lambda: (ur(), None),
}


@pytest.mark.parametrize("name", GAMES)
def test_it_plays_by_itself_for_20_to_40_seconds_and_then_says_so(room, name):
    record, review = GAMES[name]()
    shown = room(record, review)
    first = shown.caption
    shown.run(20)
    assert shown.caption not in (first, verdict(record))
    assert shown.heard() == []
    shown.run(20)
    assert (shown.caption, shown.heard()) == (verdict(record), ["finished"])


def forfeited():
    record = play("monza", seed="open-sesame", players=[RandomBot(), Heckler()])
    return record, review_of(record)


@pytest.mark.parametrize("game", [forfeited, blundering])
def test_nothing_is_given_away_ahead(room, game):
    shown = room(*game())
    text = shown.game.inner_text("body") + shown.game.title()
    assert not re.search("wins|Fault|forfeit|Mistake|seed|#1", text)
    assert shown.game.locator("a, button, input, [tabindex]").count() == 0
    assert len(shown.game.get_attribute("#plot polyline", "points").split()) == 1
    for _ in range(20):
        shown.run(1)
        assert "Mistake" not in shown.caption
        caption, box = (shown.game.locator(part).bounding_box() for part in ("#caption", "#now"))
        assert caption["height"] <= box["height"]
    assert shown.game.url.endswith("#show")


def test_its_parent_can_pause_it_and_skip_to_the_end(room):
    record = ur()
    shown = room(record, None)
    shown.run(5)
    shown.send("pause")
    paused = shown.game.inner_text("main")
    shown.run(60)
    assert shown.game.inner_text("main") == paused
    shown.send("pause")
    shown.run(5)
    assert shown.game.inner_text("main") != paused
    assert shown.heard() == []
    for message in ("skip", "skip", "pause"):
        shown.send(message)
    shown.run(60)
    assert (shown.caption, shown.heard()) == (verdict(record), ["finished"])
