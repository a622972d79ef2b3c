import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from raceway_cli.engine.outcome import win_shares
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings


@pytest.mark.parametrize(
    ("ranks", "forfeits", "shares"),
    [
        ([2, 1], [], (0, 1)),
        ([1, 3, 1, 4], [], (0.5, 0, 0.5, 0)),
        ([1], [], (1,)),
        ([1, 1], [0], (0, 1)),
        ([1, 2, 3], [0], (0, 1, 0)),
        ([1, 1, 1], [0, 1, 2], (0, 0, 0)),
    ],
)
def test_winners_split_the_win_and_a_forfeit_gets_none(ranks, forfeits, shares):
    assert win_shares(ranks, forfeits) == shares


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 4), st.booleans()), min_size=1, max_size=16))
def test_the_leaderboard_splits_a_win_the_same_way(seats):
    ranks = [rank for rank, _ in seats]
    forfeits = [seat for seat, (_, forfeited) in enumerate(seats) if forfeited]
    ledger = Ledger()
    ledger.add(None, [f"bot{seat}" for seat in range(len(seats))], ranks, forfeits)
    assert fit_ratings(ledger).leaderboard.seat_win_shares == pytest.approx(
        win_shares(ranks, forfeits), abs=1e-6
    )


def test_shares_and_result_types_load_without_numpy():
    imports = "import raceway_cli.engine.outcome, raceway_cli.ratings.leaderboard"
    code = f"import sys; {imports}; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
