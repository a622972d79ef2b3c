"""Resuming the `sample` schedule with another field."""

from collections import Counter

import pytest

from raceway_cli.bots.home import Home
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.reporter import Reporter, reporting
from raceway_cli.results.reader import open_results
from raceway_cli.running import sample
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.runner import run_tournament


class Counting(Reporter):
    def __init__(self):
        super().__init__()
        self.counts = []

    def show_progress(self, done, total, what, unit):
        self.counts.append((done, total))


def play(out, names, deals, players=2):
    """The games that were announced as stored, and in all. The count must end at the total."""
    home, progress = Home(None), Counting()
    plan = read_plan(None, home, bots=[f"{name}=random" for name in names])
    plan = plan.overridden(schedule="sample", deals=deals, players=players, seed="s")
    with reporting(progress):
        run_tournament(plan, RunOptions(home, out, workers=1))
    stored, total = progress.counts[0]
    assert progress.counts[-1] == (total, total)
    return stored, total


def games(out, bot=None):
    with open_results(out) as results:
        return list(results.rows([bot] if bot else []))


def test_a_bot_that_takes_anothers_place_gets_its_full_share_once(tmp_path):
    out = tmp_path / "r.db"
    play(out, "abcd", 30)
    assert play(out, "abce", 30) == (60, 120)
    opponents = Counter(row.names for row in games(out, "e"))
    assert opponents.total() == 60
    assert set(opponents) == {"a,e", "b,e", "c,e"}
    assert max(opponents.values()) - min(opponents.values()) <= 4

    before = games(out)
    for field in "abce", "bce", "abcde":
        stored, total = play(out, field, 30)
        assert stored == total
    assert games(out) == before


@pytest.mark.parametrize(("first", "then", "players"), [("abcd", "ef", 2), ("abcd", "aefg", 3)])
def test_latecomers_play_each_other_when_too_few_others_are_left(tmp_path, first, then, players):
    out = tmp_path / "r.db"
    play(out, first, 4, players)
    _, total = play(out, then, 4, players)
    for bot in set(then) - set(first):
        assert {row.deal for row in games(out, bot)} == {1, 2, 3, 4}
    assert play(out, then, 4, players) == (total, total)


def test_stored_passes_are_not_searched_for_again(tmp_path, monkeypatch):
    play(tmp_path / "whole.db", "abcdefg", 9)
    play(tmp_path / "r.db", "abcdefg", 7)
    searches, split = [], sample._split
    monkeypatch.setattr(sample, "_split", lambda *given: searches.append(1) or split(*given))
    play(tmp_path / "r.db", "abcdefg", 9)
    assert len(searches) == 2
    assert games(tmp_path / "r.db") == games(tmp_path / "whole.db")
