from itertools import permutations
from random import Random

import pytest
import yaml
from msgspec import structs

from raceway_cli.engine.loading import load_rules
from raceway_cli.players.player import Usage
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings
from raceway_cli.reports.ladder import Ladder, Rung
from raceway_cli.reports.standings import Provenance, Standings
from raceway_cli.views.ladder import render_ladder
from raceway_cli.views.pages.leaderboard import leaderboard_page
from tests.user import wait_until
from tests.views.drawing.boards import MARKUP, NASTY, setup_of

SECRET = "open-sesame"


def contest(*fields, deals=10, rules="monza", adjust_luck=False):
    """Round robins within each field. A bot called `broken` forfeits every game."""
    ledger, random = Ledger(), Random(1)
    for pair in (pair for field in fields for pair in permutations(field, 2)):
        for deal in range(deals):
            broken = [seat for seat in (0, 1) if pair[seat] == "broken"]
            loser = broken[0] if broken else random.random() < (0.7 if pair[0] < pair[1] else 0.4)
            ranks = [2, 1] if loser == 0 else [1, 2]
            ledger.add(f"{sorted(pair)}{deal}", pair, ranks, broken, [0, 0])
    board, setup = fit_ratings(ledger, adjust_luck=adjust_luck).leaderboard, setup_of(rules)
    source = Provenance(
        name="Winter cup",
        **setup.as_files(),
        setup=setup.digest,
        players=2,
        schedule="round-robin",
        deals=deals,
        limits={"move_ms": 1000, "memory_mb": None},
        sandbox=True,
        seed=SECRET,
        bots={row.bot: "f" * 64 for row in board.standings},
        version="1.2.3",
    )
    faults = {row.bot: {"timeout": row.faults} for row in board.standings if row.faults}
    usage = {row.bot: Usage(10, 0.05, 0.02) for row in board.standings[:1]}
    return Standings(board, faults, usage, [source])


def html(standings):
    return leaderboard_page(standings, show_seed=False)


@pytest.mark.parametrize(("bots", "width"), [(0, 360), (2, 360), (12, 1280), (40, 360)])
def test_any_field_has_a_row_a_bot_and_fits_the_screen(bots, width, visit):
    standings = contest([f"{'w' * 60}{n}" for n in range(bots)], deals=2)
    page = visit(html(standings), width)
    names = page.locator("#standings .name").all_inner_texts()
    assert names == [row.bot for row in standings.leaderboard.standings]
    assert len(set(page.locator(".heat tbody th").all_inner_texts())) == bots
    assert page.locator(".heat tbody td b").count() == bots * (bots - 1)


def test_intervals_are_drawn_on_the_scale_of_the_axis(visit):
    standings = contest("abcd")
    page = visit(html(standings))

    def middle(element):
        box = element.bounding_box()
        return box["x"] + box["width"] / 2

    ticks = {tick.inner_text(): middle(tick) for tick in page.locator(".tick").all()}
    per_elo = (ticks["+100"] - ticks["0"]) / 100
    bars = page.locator(".interval").all()
    for row, bar in zip(standings.leaderboard.standings, bars, strict=True):
        assert middle(bar) == pytest.approx(ticks["0"] + row.elo * per_elo, abs=1)
        assert bar.bounding_box()["width"] == pytest.approx(2 * row.error * per_elo, abs=1)


def test_the_heat_map_reads_by_row_and_faults_and_seats_are_told(visit):
    standings = contest(["ada", "bob", "broken"], ["cy", "dee"])
    page = visit(html(standings))
    rows = [row.locator("td").all_inner_texts() for row in page.locator(".heat tbody tr").all()]
    assert sorted(rows[-1]) == ["", "", "", *["0\n0\N{EN DASH}20"] * 2]
    assert page.inner_text("#faults tbody").split() == ["broken", "40", "40"]
    seats = zip(
        standings.leaderboard.seat_win_shares, standings.leaderboard.seat_errors, strict=True
    )
    shares = [f"{share:.1%} ±{error:.1%}" for share, error in seats]
    assert page.locator("#seats b").all_inner_texts() == shares
    last = page.inner_text("#standings tbody tr:last-child")
    assert "sweep" in last
    assert page.inner_text("#standings thead th:last-child").lower() == "group"
    assert "5.00" in page.inner_text("#times")


def test_head_to_head_names_each_bot_in_full_and_scrolls_by_keyboard(visit):
    names = [f"team-rocket-{n}-of-many-final" for n in range(12)]
    page = visit(html(contest(names, deals=2)), 360)
    for heads in ("thead", "tbody"):
        assert sorted(page.locator(f".heat {heads} th").all_inner_texts()) == sorted(names)
    page.focus("#standings .scrolls")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    wait_until(lambda: page.locator(".heat-frame").evaluate("frame => frame.scrollLeft"))


def test_the_names_stay_in_view_while_a_phone_scrolls_the_standings(visit):
    page = visit(html(contest("abcd", adjust_luck=True)), 360)
    frame = page.locator("#standings .scrolls")
    assert frame.evaluate("frame => (frame.scrollLeft = 1e4, frame.scrollLeft)") > 100
    name = page.locator("#standings .name").first.bounding_box()
    on_top = page.evaluate("(at) => document.elementFromPoint(at.x + 2, at.y + 5).className", name)
    assert on_top == "name" and name["x"] >= frame.bounding_box()["x"]


def test_chinese_names_stand_upright_over_the_map(visit):
    page = visit(html(contest(["\u4e00\u4e8c", "ada"])))
    tops = page.locator(".heat thead span", has_text="\u4e00").evaluate(
        """(name) => [0, 1].map((at) => {
            const letter = document.createRange();
            letter.setStart(name.firstChild, at);
            letter.setEnd(name.firstChild, at + 1);
            return letter.getBoundingClientRect().top;
        })"""
    )
    assert tops[0] < tops[1]


def test_the_page_of_a_thousand_bots_stays_under_2_mb():
    names, random = [f"a-team-with-a-long-name-{n}" for n in range(1000)], Random(1)
    standings = contest(*(random.sample(names, 4) for _ in range(3000)), deals=1)
    assert len(standings.leaderboard.standings) == 1000
    usage = dict.fromkeys(names, Usage(10, 0.05, 0.02))
    page = html(structs.replace(standings, usage=usage))
    assert len(page) < 2_000_000 and "too large to show" in page


def test_a_sweep_goes_off_the_scale_rather_than_squeeze_it():
    assert 'class="beyond"' in html(contest(["ada", "bob", "cy", "broken"]))
    assert 'class="beyond"' not in html(contest(["ada", "broken"]))


def test_marks_are_explained_only_where_they_appear():
    plain = html(contest("ab", deals=200))
    for words in ("nearly everything", "groups never met", "Adjusted", "too few"):
        assert words not in plain
    assert "nearly everything" in html(contest(["ada", "broken"]))
    assert "too few games" in html(contest("ab", deals=1))
    assert "Adjusted" in html(contest("ab", adjust_luck=True))


def test_the_seed_is_nowhere_unless_asked_for():
    standings = contest("ab")
    assert SECRET not in html(standings)
    assert SECRET in leaderboard_page(standings, show_seed=True)


@pytest.mark.parametrize("rules", ["monza-pro", "own-squares"])
def test_the_files_on_the_page_give_the_same_set_up(rules, visit, tmp_path):
    page = visit(leaderboard_page(contest("ab", rules=rules), show_seed=True))
    for file in page.locator("details:has(pre)").all():
        name = file.locator("summary").inner_text()
        (tmp_path / name).write_text(file.locator("pre").text_content(), "utf-8")
    tournament = yaml.safe_load((tmp_path / "tournament.yaml").read_bytes())
    assert (tournament["seed"], sorted(tournament["bots"])) == (SECRET, ["a", "b"])
    assert load_rules(tmp_path / tournament["rules"]).digest == setup_of(rules).digest


def test_the_tournament_file_has_the_bots_arguments_and_stored_names(visit):
    standings = contest(["Ada L.", "deep", "quick"])
    source = structs.replace(
        standings.sources[0],
        bots={"Ada L.": "f" * 64, "deep": "e" * 64, "quick": "greedy"},
        args={"deep": ("--depth", "3")},
        stored_names={"Ada L.": "entrant-1"},
    )
    page = visit(html(structs.replace(standings, sources=[source])))
    assert yaml.safe_load(page.text_content("details pre"))["bots"] == [
        "entrant-1",
        {"bot": "deep", "name": "deep", "args": ["--depth", "3"]},
        "quick=greedy",
    ]


def test_names_stay_text(visit):
    standings = contest([NASTY, "ada"])
    source = structs.replace(standings.sources[0], name=NASTY, seed=NASTY, version=NASTY)
    page = visit(leaderboard_page(structs.replace(standings, sources=[source]), show_seed=True))
    assert page.locator("img, script").count() == 0
    assert page.title().startswith(MARKUP + "\\x1b")


def test_results_from_json_lines_have_no_set_up():
    page = html(structs.replace(contest("ab"), sources=[], usage={}))
    assert "<h1>Leaderboard</h1>" in page
    assert "Set-up</h2>" not in page


@pytest.mark.parametrize("width", [360, 1280])
def test_a_ladder_charts_elo_by_version(visit, width):
    def rung(bot, elo, version=None):
        return Rung(1, bot, elo, 5.0, None, None, 100, 0, None, version, None, NASTY, False)

    rungs = [rung(f"mybot@{n}", elo, n) for n, elo in enumerate([-40, 10, -5], 1)]
    rungs += [rung("master", 17), rung("expert", 16), rung("greedy", 0), rung("random", -400)]
    ladder = Ladder(700, 350, "mybot", "monza on oval", 2, "greedy", True, "r.db", rungs)
    page = visit(render_ladder(ladder, "html"), width)
    first, second, third = (dot.bounding_box() for dot in page.locator("circle").all())
    assert first["x"] < second["x"] < third["x"] and second["y"] < third["y"] < first["y"]
    master, expert, _ = (name.bounding_box() for name in page.locator("text.builtin").all())
    assert master["y"] + master["height"] <= expert["y"]
