import re
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import pytest

from raceway_cli.engine.setup import view_of
from raceway_cli.views.drawing.circuit import Circuit
from raceway_cli.views.drawing.palette import PAINTS, letters, paints
from raceway_cli.views.drawing.sheet import board_svg
from raceway_cli.views.drawing.svg import tag
from raceway_cli.views.drawing.track import TrackDrawing
from tests.views.drawing.boards import EVERY, MARKUP, NASTY, SMALL, setup_of

SVG = "{http://www.w3.org/2000/svg}"


def texts(name):
    root = ElementTree.fromstring(board_svg(setup_of(name)))
    assert not [element for element in root.iter() if element.tag.endswith(("img", "script"))]
    return ["".join(element.itertext()) for element in root.iter(f"{SVG}text")]


@pytest.mark.parametrize("name", EVERY)
def test_a_sheet_is_xml_that_numbers_every_cell(name):
    numbers = {cell.number for cell in view_of(setup_of(name)).cells} - {""}
    assert numbers <= set(texts(name))


def test_a_monza_sheet_has_a_letter_for_each_space_and_a_legend():
    printed = texts("monza")
    reds = sum(space.color == "red" for space in setup_of("monza").board.spaces)
    assert printed.count("R") == reds + 1
    assert {"START", "FINISH", "red", "tire: no entry"} <= set(printed)


def test_a_sheet_says_what_squares_and_cards_do():
    printed = " ".join(texts("rolling-raceway"))
    for meaning in ("go to the next nitrous", "miss 1 turn", "3 to raise a shield", "4 laps"):
        assert meaning in printed
    assert {"+37", "to 38", "0"} <= set(texts("chutes"))


def test_a_sheet_reminds_only_of_the_rules_in_force():
    assert "tile" in " ".join(texts("monza-pro"))
    assert "tile" not in " ".join(texts("monza"))


def test_monzas_sheet_gives_the_win_only_to_a_car_that_finished():
    assert "Of the cars that finished, the one that took the fewest" in " ".join(texts("monza"))


def test_the_speedways_sheet_gives_the_rules_as_refereed():
    printed = " ".join(texts("rolling-raceway"))
    for rule in (
        "go to the next nitrous, and stop there",
        "A square that you are pushed to does nothing",
        "stun an opponent, who misses 1 turn",
        "stops one negative square or stun",
        "half, rounded up",
    ):
        assert rule in printed


def test_each_ladder_and_chute_is_drawn_from_its_square_to_its_end():
    view = view_of(setup_of("chutes"))
    track = TrackDrawing(view)
    middles = {
        key: track.circuit.point(location.distance) for key, location in track.locations().items()
    }
    drawn = []
    for shaft in ElementTree.fromstring(track.svg()).findall("g[@class='link']/path[1]"):
        numbers = [float(n) for n in re.findall(r"[-\d.]+", shaft.get("d"))]
        ends = complex(*numbers[:2]), complex(*numbers[-2:])
        drawn.append([min(middles, key=lambda key: abs(middles[key] - end)) for end in ends])
    squares = enumerate(setup_of("chutes").board.squares)
    assert drawn == [[n, n + square.effect.move] for n, square in squares if square.effect.move]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="no pdftotext on PATH")
@pytest.mark.parametrize("name", SMALL)
def test_a_board_prints_whole_on_one_sheet_of_a4(name, browser, tmp_path):
    (tmp_path / "board.svg").write_text(board_svg(setup_of(name)), "utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "board.svg").as_uri())
        pdf = page.pdf(format="A4", prefer_css_page_size=True)
    boxes = subprocess.run(
        ["pdftotext", "-bbox", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout
    (sheet,) = ElementTree.fromstring(boxes).findall(".//{*}page")
    width, height = float(sheet.get("width")), float(sheet.get("height"))
    assert sorted([width, height]) == pytest.approx([595, 842], abs=1)

    view = view_of(setup_of(name))
    numbers = {cell.number for cell in view.cells} - {""}
    assert numbers | {view.reminder().split()[-1]} <= {word.text for word in sheet}
    for word in sheet:
        left, top, right, bottom = (float(word.get(k)) for k in ("xMin", "yMin", "xMax", "yMax"))
        assert 0 < left < right < width
        assert 0 < top < bottom < height
        if name == "chutes" and word.text in numbers:
            assert bottom - top > 6.5  # points


def test_names_stay_text():
    assert any(MARKUP[:20] in text for text in texts("eight-lanes"))
    element = ElementTree.fromstring(tag("a", NASTY + "\ud800", title=NASTY))
    assert element.text == MARKUP + r"\x1b[2J\x00\ufffe\u202e\ud800"
    assert element.get("title").startswith(MARKUP)


@pytest.mark.parametrize("length", [1, 2600, 4000, 9000, 30_000])
@pytest.mark.parametrize("width", [54, 162, 432])
def test_a_circuit_is_closed_and_never_runs_into_itself(length, width):
    circuit = Circuit(length, width)
    assert circuit.length >= length
    count = 300
    step = circuit.length / count
    points = [circuit.point(step * n) for n in range(count)]
    for (i, here), (j, there) in combinations(enumerate(points), 2):
        driven = step * min(j - i, count - j + i)
        assert abs(here - there) <= driven + 1e-6
        assert driven < 2 * width + 200 or abs(here - there) > width + 20
    for point in points:
        inside = point - circuit.corner
        assert 0 < inside.real < circuit.size.real
        assert 0 < inside.imag < circuit.size.imag


@pytest.mark.parametrize("name", ["monza-pro", "eight-lanes", "lopsided"])
def test_spaces_touch_in_the_drawing_just_where_a_step_is_legal(name):
    locations = TrackDrawing(view_of(setup_of(name))).locations()
    back = {key: location.distance - location.length / 2 for key, location in locations.items()}
    front = {key: location.distance + location.length / 2 for key, location in locations.items()}
    spaces = [space for space in setup_of(name).board.spaces[1:-1] if space.color != "tire"]
    for a in spaces:
        touched = [
            b.id
            for b in spaces
            if abs(locations[a.id].offset - locations[b.id].offset) < 1.5 * locations[a.id].width
            and back[b.id] < front[a.id] + 0.01 < front[b.id]
        ]
        assert touched == [to for to in a.next if to <= spaces[-1].id]


def test_colors_get_different_letters_and_paints():
    names = ["black", "blue", "lime", "青", "赤", "Grey"]
    assert letters(names) == dict(zip(names, "BULACG", strict=True))
    painted = paints(names)
    assert len(set(painted.values())) == len(names)
    assert (painted["blue"], painted["Grey"]) == (PAINTS["blue"], PAINTS["gray"])
