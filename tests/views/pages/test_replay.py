from functools import cache
from itertools import pairwise
from typing import get_args

import pytest
from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import GameReview, TurnChances
from raceway_cli.analysis.review import review_game
from raceway_cli.engine.events import TurnBegan
from raceway_cli.engine.record import FaultKind
from raceway_cli.engine.setup import view_of
from raceway_cli.players.builtin import RandomBot
from raceway_cli.players.player import BotFault
from raceway_cli.views.pages.replay import replay_assets, replay_page
from raceway_cli.views.story import FAULT_EXPLANATIONS, verdict
from tests.views.drawing.boards import MARKUP, NASTY, Heckler, play, setup_of

# Clicks through the game. At each frame it reads the caption, the drivers, and the number that
# is printed nearest to each car, so it sees where the cars are as a person would.
CLICK_THROUGH = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const at = (g) => g.transform.baseVal[0].matrix;
  const cells = all("#circuit > svg > g[transform]").map((g) => [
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

# The number that is printed nearest to an element of the circuit.
NUMBER_UNDER = """(selector) => {
  const at = (g) => g.transform.baseVal[0].matrix;
  const mark = at(document.querySelector(selector));
  const away = (g) => Math.hypot(at(g).e - mark.e, at(g).f - mark.f);
  const cells = [...document.querySelectorAll("#circuit > svg > g[transform]")];
  return cells.sort((a, b) => away(a) - away(b))[0].lastChild.textContent;
}"""

# How far a seat's car is from the nearest ladder or chute, as they are drawn.
OFF_THE_LINKS = """(seat) => {
  const { e, f } = document.querySelectorAll(".car")[seat].transform.baseVal[0].matrix;
  const points = [...document.querySelectorAll(".link path:first-child")].flatMap((link) =>
    Array.from({ length: link.getTotalLength() }, (_, n) => link.getPointAtLength(n)));
  return Math.min(...points.map(({ x, y }) => Math.hypot(x - e, y - f)));
}"""


def review_of(record, exact=False):
    """A made-up review, in which seat 0's chance is the number of the turn, in percent."""
    seats, turns = len(record.bots), []

    def watch(event, state):
        if isinstance(event, TurnBegan):
            chances = [(len(turns) + 1) / 100] + [0.0] * (seats - 1)
            turns.append(TurnChances(state.round, event.seat, chances, [0.0] * seats))

    list(record.replay(watch))
    zeros = [0.0] * seats
    return GameReview(exact, record.bots, turns, zeros, zeros, zeros, [0] * seats, [])


def page_of(record, **options):
    return replay_page(record, review_of(record), **options)


@cache
def blundering():
    """A game of Monza with rerolls between random bots, and its true review."""
    record = play("monza-pro", seed="3")
    return record, review_game(record, Evaluators(record.setup, 2).best())


def position(page):
    return int(page.input_value("#scrub"))


@pytest.mark.parametrize("name", ["monza-pro", "rolling-raceway"])
def test_clicking_through_a_game_shows_what_the_engine_recorded(name, visit):
    record = play(name, seats=3)
    view = view_of(record.setup)
    numbers = {cell.location: cell.number for cell in view.cells}
    page = visit(page_of(record))
    page.emulate_media(reduced_motion="reduce")
    frames = iter(page.evaluate(CLICK_THROUGH))

    def compare(event, state):
        if isinstance(event, TurnBegan):
            return
        frame = next(frames)
        assert frame["caption"] == event.tell(record.bots)
        assert frame["trail"] == bool(view.route(event))
        if dice := view.dice(state, event):
            assert frame["dice"] == [die.mark for die in dice]
        for car, cell, hand in zip(state.cars, frame["cells"], frame["hands"], strict=True):
            assert cell == numbers.get(view.location(car), cell)
            assert hand == [piece.mark for piece in view.hand(car)]

    list(record.replay(compare))
    assert [frame["caption"] for frame in frames] == [verdict(record)]
    ranks = page.locator(".chance").all_inner_texts()
    assert ranks == [f"#{rank}" for rank in record.outcome.ranks]


def test_a_car_goes_up_the_ladder_and_down_the_chute(visit):
    record = play("chutes")
    page = visit(page_of(record))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    frames = page.evaluate("JSON.parse(document.querySelector('#data').textContent).frames")
    for way in ("forward", "back"):
        at = next(n for n, frame in enumerate(frames) if f"is sent {way}" in frame["text"])
        page.fill("#scrub", str(at - 1))
        page.click("#next")
        page.clock.run_for(600)
        assert page.evaluate(OFF_THE_LINKS, frames[at]["seat"]) < 3
        page.clock.run_for(1000)
        square = frames[at]["text"].removesuffix(".").split()[-1]
        assert page.evaluate(NUMBER_UNDER, f".car:nth-of-type({frames[at]['seat'] + 2})") == square


def test_each_step_of_a_drive_is_shown_paid_by_one_die_or_tile():
    view, drives = view_of(setup_of("monza-pro")), []

    def check(event, state):
        if getattr(event, "decision", "bonus") != "bonus":
            spent = [die.name for die in view.dice(state, event) if die.kind == "spent"]
            assert sorted(spent) == sorted(event.dice)
            assert len(spent) + len(event.tiles) == len(event.path)
            drives.append(event)

    for seed in "123":
        list(play("monza-pro", seats=4, seed=seed).replay(check))
    assert any(drive.path and drive.path[-1].lane is None for drive in drives)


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


def test_space_presses_the_focused_button(visit):
    page = visit(page_of(play("monza")))
    page.focus("#last")
    page.keyboard.press("Space")
    assert position(page) == int(page.get_attribute("#scrub", "max"))
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_the_address_holds_the_moment(visit):
    page = visit(page_of(play("monza")))
    page.fill("#scrub", "9")
    page.wait_for_url("**#moment=9")
    page.reload()
    assert position(page) == 9
    for address, frame in {"#decision=0": 2, "#moment=x": 0}.items():
        page.evaluate("address => { location.hash = address }", address)
        page.wait_for_url(f"**#moment={frame}")
        assert position(page) == frame


@pytest.mark.slow
def test_mistakes_are_ranked_and_each_opens_on_its_own_decision(visit):
    record, review = blundering()
    ranked = sorted(review.mistakes, key=lambda mistake: -mistake.cost)
    assert {mistake.kind for mistake in ranked} >= {"reroll", "move"}
    asked = [
        (list(decision.state.dice), list(decision.legal), move)
        for decision, move in record.replay()
    ]
    page = visit(replay_page(record, review))
    for entry, mistake in zip(page.locator("#mistakes button").all(), ranked, strict=True):
        assert entry.inner_text().startswith(f"{mistake.cost:.1%}")
        entry.press("Enter")
        advice = f"Better: {mistake.better}. {mistake.why}"
        assert page.inner_text("#caption").endswith(f"{mistake.played}. {advice}")
        assert entry.inner_text().endswith(advice)
        dice, legal, move = asked[mistake.decision]
        assert page.eval_on_selector_all("#dice .die", "all => all.map(d => d.title)") == dice
        if mistake.kind != "reroll":
            (best,) = (m for m in legal if record.setup.describe(m, record.bots) == mistake.better)
            for mark, to in {"played": legal[move].to, "better": best.to}.items():
                if 0 < to < len(record.setup.board.spaces) - 1:
                    assert page.evaluate(NUMBER_UNDER, f"#advice .{mark}") == str(to)


@pytest.mark.parametrize("width", [360, 1280])
def test_marks_grow_with_the_cost_and_work_after_text_is_selected(visit, width):
    record, review = blundering()
    page = visit(replay_page(record, review), width)
    marks = page.locator("#marks button").all()
    costs = sorted((mistake.cost for mistake in review.mistakes), reverse=True)
    lengths = [float(m.evaluate("m => m.style.getPropertyValue('--cost')")[:-1]) for m in marks]
    assert lengths == pytest.approx([100 * cost / costs[0] for cost in costs], abs=0.1)
    boxes = sorted((mark.bounding_box() for mark in marks), key=lambda box: box["x"])
    assert all(a["x"] + a["width"] <= b["x"] + 0.1 for a, b in pairwise(boxes))
    page.locator("h1").select_text()
    marks[0].click()
    assert page.inner_text("#caption").startswith("Mistake of")


def test_all_of_the_commentary_can_be_read_on_a_phone(visit):
    record = play("rolling-raceway", seats=4)
    page = visit(page_of(structs.replace(record, bots=[name * 16 for name in record.bots])), 360)
    last = int(page.get_attribute("#scrub", "max"))
    page.keyboard.press("End")
    assert page.locator("#commentary .event").count() == last + 1 > 200
    page.keyboard.press("ArrowLeft")
    caption, panel = (page.locator(part).bounding_box() for part in ("#caption", "#now"))
    assert caption["y"] + caption["height"] <= panel["y"] + panel["height"]


@pytest.mark.parametrize(("seats", "shown"), [(None, True), ({1}, True), ({0}, False), ((), False)])
def test_a_bots_own_words_are_only_for_those_who_may_see_them(seats, shown):
    html = page_of(play("monza", players=[RandomBot(), Heckler()]), private_seats=seats)
    for words in ("first line", "(crash): detail", "u201cinfo"):
        assert (words in html) == shown
    assert (FAULT_EXPLANATIONS["crash"] in html) != shown


def test_every_kind_of_fault_is_explained():
    assert set(FAULT_EXPLANATIONS) == set(get_args(FaultKind))


def test_a_page_of_a_site_shares_its_files_and_opens_at_a_forfeit(browser, tmp_path):
    record = play("monza", players=[RandomBot(), Heckler()])
    review = structs.replace(review_of(record), final=[1.0, 0.0])
    links = [("Standings", "index.html")]
    html = replay_page(record, review, shared="assets/", private_seats=(), links=links)
    assert len(html) < len(page_of(record)) / 3
    (tmp_path / "game.html").write_text(html, "ascii")
    (tmp_path / "assets").mkdir()
    for name, text in replay_assets(record.setup).items():
        (tmp_path / "assets" / name).write_text(text, "ascii")

    with browser.new_context(offline=True) as context:
        page, fetched = context.new_page(), []
        page.on("requestfinished", lambda request: fetched.append(request.url.rpartition("/")[2]))
        page.goto(f"{(tmp_path / 'game.html').as_uri()}#decision={record.faults[0].decision}")
        assert page.inner_text("#caption") == "bob forfeits and leaves the track."
        assert "Fault of bob (crash): The bot exited" in page.inner_text("#forfeits")
        assert page.locator("#drivers .chance").all_inner_texts() == ["100%", ""]
        assert page.get_attribute("nav a", "href") == "index.html"
        assert set(fetched) >= set(replay_assets(record.setup))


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
    page = visit(replay_page(record, review_game(record, Evaluators(record.setup, 2).best())))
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
