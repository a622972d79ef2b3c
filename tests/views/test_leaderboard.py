import csv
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
        ([], "No deal is complete"),
        ([(["a", "b"], [1, 2])], "too few deals"),
        ([(["a", "b"], [1, 2])] * 100, "nearly everything"),
        ([(["a", "b"], [1, 1])] * 100, "cannot yet be told apart"),
        ([(["a", "b"], [1, 2]), (["c", "d"], [1, 2])] * 5, "never met"),
    ],
)
def test_thin_or_odd_results_are_finite_and_explained(show, games, note):
    assert note in show(games, "table")
    assert all(row["error"] != 0 for row in strict_json(show(games, "json"))["standings"])
    for format in FORMATS:
        assert " nan" not in show(games, format, head_to_head=True, times=True)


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
