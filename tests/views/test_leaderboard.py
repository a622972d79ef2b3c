import csv
import html
import io
import json

import pytest

from raceway_cli.reports.merging import read_standings
from raceway_cli.views.leaderboard import render
from tests.user import strict_json

HOSTILE = ["<script>x</script>", "=1+1", "a|b", "\x1b[2J\n!", "50%_\\input{x}&", "007"]
FORMATS = ["table", "markdown", "csv", "json", "latex", "html"]


@pytest.fixture
def show(user):
    def rendered(games, format, **options):
        lines = "".join(json.dumps({"bots": bots, "ranks": ranks}) + "\n" for bots, ranks in games)
        return render(read_standings([user.write("lines", lines)]), format, **options)

    return rendered


def hostile(show, format):
    return show([([name, "ada"], [1, 2]) for name in HOSTILE], format, head_to_head=True)


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_passes_on_a_terminal_escape(show, format):
    assert "\x1b" not in hostile(show, format)


def test_names_stay_text(show):
    rows = list(csv.reader(io.StringIO(hostile(show, "csv"))))
    assert {"'=1+1", "a|b", "007"} < {row[1] for row in rows}
    markdown = hostile(show, "markdown")
    assert r"a\|b" in markdown
    assert "<script>" not in markdown
    assert r"50\%\_\textbackslash{}input\{x\}\&" in hostile(show, "latex")
    assert "<script>x" not in hostile(show, "html")
    assert " 007 " in hostile(show, "table")
    assert {row["bot"] for row in json.loads(hostile(show, "json"))["standings"]} == {
        *HOSTILE,
        "ada",
    }


@pytest.mark.parametrize(
    ("games", "note"),
    [
        ([], "no games to rate"),
        ([(["a", "b"], [1, 2])], "too few games"),
        ([(["a", "b"], [1, 2])] * 100, "nearly everything"),
        ([(["a", "b"], [1, 1])] * 100, " 1\N{EN DASH}2 "),
        ([(["a", "b"], [1, 2]), (["c", "d"], [1, 2])] * 5, "never met"),
    ],
)
def test_thin_or_odd_results_are_finite_and_explained(show, games, note):
    assert note in show(games, "table")
    assert all(row["error"] != 0 for row in strict_json(show(games, "json"))["standings"])
    for format in FORMATS:
        assert " nan" not in show(games, format, head_to_head=True, times=True)


def test_every_format_has_the_rank_ranges(show):
    games = [(["a", "b"], [1, 1])] * 50 + [(["a", "c"], [1, 2]), (["c", "b"], [2, 1])] * 50
    games += [(bots[::-1], ranks[::-1]) for bots, ranks in games]
    rows = strict_json(show(games, "json"))["standings"]
    assert [row["rank_range"] for row in rows] == [[1, 2], [1, 2], [3, 3]]
    rows = csv.DictReader(io.StringIO(show(games, "csv")))
    assert [row["best_rank"] + row["worst_rank"] for row in rows] == ["12", "12", "33"]
    for format in "table", "markdown", "latex", "html":
        assert html.unescape(show(games, format)).count("1\N{EN DASH}2") == 2


def test_the_mean_place_is_shown_only_where_the_wins_do_not_tell_it(show):
    assert "place" not in show([(["a", "b"], [1, 2])], "table")
    assert "Mean place" in show([(["a", "b", "c"], [1, 2, 3])], "table")


def test_head_to_head(show):
    games = [(["a", "b"], [1, 2])] * 3 + [(["a", "b"], [2, 1])]
    assert show(games, "table", head_to_head=True).splitlines()[-2].split() == [
        "1",
        "a",
        "-",
        "75.0%",
    ]
    assert (
        next(csv.DictReader(io.StringIO(show(games, "csv", head_to_head=True))))["v. b"] == "0.75"
    )
    assert "head_to_head" not in show(games, "json")
