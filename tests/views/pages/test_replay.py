import pytest
from msgspec import structs

from raceway_cli.analysis.results import GameReview, Mistake, TurnChances
from raceway_cli.analysis.review import Reviewer
from raceway_cli.games.events import TurnBegan
from raceway_cli.players.builtin.simple import RandomBot
from raceway_cli.players.player import BotFault
from raceway_cli.views.drawing.looks import look_of
from raceway_cli.views.pages.replay import replay_page
from raceway_cli.views.story import verdict
from tests.views.drawing.boards import MARKUP, NASTY, Heckler, play

# Clicks through the game. At each frame it reads the caption, the drivers, and the number that
# is printed nearest to each car, so it sees where the cars are as a person would.
CLICK_THROUGH = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const at = (g) => g.transform.baseVal[0].matrix;
  const cells = all("#circuit > g[transform]:not(.car)").map((g) => [
    at(g), [...g.children].find((child) => /^\\d+$/.test(child.textContent))?.textContent]);
  const away = (a, b) => Math.hypot(a.e - b.e, a.f - b.f);
  const under = (car) => car.matches(".gone") ? null : cells.reduce(
    (best, cell) => away(cell[0], at(car)) < away(best[0], at(car)) ? cell : best)[1];
  return Array.from({ length: Number(document.querySelector("#scrub").max) }, () => {
    document.querySelector("#next").click();
    return {
      caption: document.querySelector("#caption").textContent,
      cells: all(".car").map(under),
      hands: all(".hand").map((hand) => [...hand.children].map((piece) => piece.textContent)),
      dice: all("#dice .piece").map(
        (die) => die.textContent || `${die.querySelectorAll(".pip").length}`),
      trail: all("#trail polyline").length > 0,
    };
  });
}"""


def review_of(record, exact=False):
    """A made-up review, in which seat 0's chance is the number of the turn, in percent."""
    seats, turns = len(record.bots), []

    def watch(event, state):
        if isinstance(event, TurnBegan):
            chances = [(len(turns) + 1) / 100] + [0.0] * (seats - 1)
            turns.append(TurnChances(state.round, event.seat, chances, [0.0] * seats))

    list(record.replay(watch))
    mistakes = [Mistake(1, 1, 1, 1, "move", "dawdle", f"hurry {MARKUP}", 0.125)]
    zeros = [0.0] * seats
    return GameReview(exact, record.bots, turns, zeros, zeros, zeros, [0] * seats, mistakes)


def page_of(record, **options):
    return replay_page(record, review_of(record), **options)


def position(page):
    return int(page.input_value("#scrub"))


@pytest.mark.parametrize("name", ["monza-pro", "rolling-raceway"])
def test_clicking_through_a_game_shows_what_the_engine_recorded(name, visit):
    record = play(name, seats=3)
    look = look_of(record.setup)
    numbers = {cell.spot: cell.number for cell in look.cells}
    page = visit(page_of(record))
    page.emulate_media(reduced_motion="reduce")
    frames = iter(page.evaluate(CLICK_THROUGH))

    def compare(event, state):
        if isinstance(event, TurnBegan):
            return
        frame = next(frames)
        assert frame["caption"] == event.tell(record.bots)
        assert frame["trail"] == bool(look.route(event))
        if dice := look.dice(state, event):
            assert frame["dice"] == [die.mark for die in dice]
        for car, cell, hand in zip(state.cars, frame["cells"], frame["hands"], strict=True):
            assert cell == numbers.get(look.spot(car), cell)
            assert hand == [piece.mark for piece in look.hand(car)]

    list(record.replay(compare))
    assert [frame["caption"] for frame in frames] == [verdict(record)]
    ranks = page.locator(".chance").all_inner_texts()
    assert ranks == [f"#{rank}" for rank in record.outcome.ranks]


def test_keys_buttons_and_scrubbing_move_through_the_game(visit):
    page = visit(page_of(play("monza")))
    last = int(page.get_attribute("#scrub", "max"))
    presses = {"End": last, "ArrowRight": last, "ArrowLeft": last - 1, "Home": 0, "ArrowDown": 2}
    for key, frame in presses.items():
        page.keyboard.press(key)
        assert position(page) == frame
    assert page.locator(".chance").first.inner_text() == "2%"
    for button, frame in {"#next": 3, "#back": 2, "#last": last, "#first": 0}.items():
        page.click(button)
        assert position(page) == frame
    page.fill("#scrub", "7")
    assert page.locator("#commentary .event").count() == 8
    page.click("#commentary [data-frame='5']")
    assert position(page) == 5
    page.click("#plot", position={"x": page.locator("#plot").bounding_box()["width"] / 2, "y": 9})
    assert abs(position(page) - last / 2) <= 1


def test_play_runs_to_the_end_and_pause_stops_it(visit):
    page = visit(page_of(play("one-space")))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.click("#play")
    page.keyboard.press("Space")
    page.clock.run_for(5000)
    assert position(page) == 1
    page.keyboard.press("Space")
    page.clock.run_for(20_000)
    assert position(page) == int(page.get_attribute("#scrub", "max"))
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_a_mistake_is_marked_on_the_graph_and_leads_to_its_move(visit):
    page = visit(page_of(play("monza")))
    page.click(".blunder")
    assert page.inner_text("#commentary .event:last-child .mistake") == (
        f"Mistake of bob, costing 12.5%: dawdle. Better: hurry {MARKUP}."
    )
    assert page.inner_text("#caption").startswith(("bob drives", "bob stays"))


def test_what_users_and_bots_wrote_stays_text(visit):
    record = play("eight-lanes", seed=NASTY, players=[RandomBot(), Heckler()])
    page = visit(page_of(structs.replace(record, bots=("青" * 64, NASTY))), width=360)
    page.keyboard.press("End")
    assert page.locator("img").count() == 0
    assert f"info {MARKUP}\\x1b" in page.locator(".info").first.inner_text()
    assert f"(crash): detail {MARKUP}" in page.inner_text(".fault")
    assert f"first line\nstderr {MARKUP}" in page.inner_text(".fault pre")
    assert f"seed {MARKUP}" in page.inner_text("header")
    assert page.locator(".car.gone").count() == 1


def test_a_board_too_large_to_read_is_followed(visit):
    page = visit(page_of(play("long-lap")))
    close = page.get_attribute("#circuit", "viewBox").split()
    page.keyboard.press("f")
    assert float(page.get_attribute("#circuit", "viewBox").split()[2]) > 4 * float(close[2])


def test_a_game_that_nobody_started_has_a_page(visit):
    class Absent(RandomBot):
        def start(self, seat, seed):
            raise BotFault("start", "no such file")

    record = play("rolling-raceway", players=[Absent(), Absent()])
    page = visit(replay_page(record, Reviewer(record.setup, 2, None).review(record)))
    page.keyboard.press("End")
    assert page.locator(".fault").count() == 2
    assert page.inner_text("#caption") == verdict(record)


def test_the_graph_says_whether_it_is_exact():
    record = play("monza")
    assert "Exact, under best play" in replay_page(record, review_of(record, exact=True))
    assert "Estimated, not exact" in page_of(record)


def test_the_seed_can_be_left_out():
    record = play("monza", seed="open-sesame")
    assert "open-sesame" in page_of(record)
    assert "open-sesame" not in page_of(record, show_seed=False)
