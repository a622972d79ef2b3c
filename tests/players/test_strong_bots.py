from copy import deepcopy
from random import Random
from statistics import fmean

import pytest

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.analysis.review import review_game
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.outcome import win_shares
from raceway_cli.errors import BadInput
from raceway_cli.players.builtin import make_builtin
from raceway_cli.players.player import Player
from raceway_cli.views.analysis import game_review_text
from tests.analysis.setups import monza, play, raceway, random_setup

pytestmark = pytest.mark.filterwarnings("error")


class Watched(Player):
    """`expert`, which must leave the state alone and need nothing but the decision."""

    def __init__(self, setup, players):
        self._bot = make_builtin("expert", Evaluators(setup, players))

    def choose(self, position):
        before = deepcopy(position.decision)
        move = self._bot.choose(position)
        assert position.copy().decision == before
        assert self._bot.choose(position.setup.position(before)) == move
        return move


def play_and_review(setup, players, seed):
    bots = [Watched(setup, players), *["random", "expert"] * 8][:players]
    review = review_game(play(setup, bots, seed), Evaluators(setup, players).best())
    for turn in review.turns:
        assert sum(turn.chances) == pytest.approx(1, abs=1e-4)
    assert sum(review.luck) == pytest.approx(0, abs=1e-6)
    assert game_review_text(review)


@pytest.mark.parametrize("seed", range(100))
def test_expert_plays_random_set_ups(seed):
    random = Random(seed)
    setup = random_setup(random)
    play_and_review(setup, random.randint(1, setup.rules.players.max), seed)


@pytest.mark.parametrize(
    ("setup", "players"),
    [
        (monza(colors=16, dice=8, rerolls=1, turbo_dice=3, bonus_move=True), 16),
        (monza(colors=10, dice=1, accelerators=True, turbo_dice=6), 3),
        (monza([["red", "blue"] * 1000], dice=1, rerolls=2, max_rounds=20), 3),
        (raceway(["attack", "utility", "bandit", "miss"] * 500, laps=1000, max_rounds=20), 8),
    ],
)
def test_expert_plays_set_ups_too_large_for_its_tables(setup, players):
    play_and_review(setup, players, 1)


@pytest.mark.parametrize(
    ("rules", "rival", "deals", "least"),
    [
        ("monza", "greedy", 200, 0.525),
        ("monza", "perfect", 100, 0.485),
        ("monza-pro", "greedy", 25, 0.75),
        ("rolling-raceway", "greedy", 300, 0.508),
    ],
)
@pytest.mark.slow
def test_expert_is_strong(rules, rival, deals, least):
    setup = load_rules(rules)
    judge, shares = Evaluators(setup, 2).best(), []
    for seed in range(deals):
        for seat, bots in enumerate([["expert", rival], [rival, "expert"]]):
            record = play(setup, bots, seed)
            shares.append(win_shares(record.outcome.ranks)[seat] - luck_of(record, judge)[seat])
    assert fmean(shares) > least


@pytest.mark.parametrize(
    ("rules", "players", "why"),
    [("monza", 3, "3 cars"), ("monza-pro", 2, "tiles"), ("rolling-raceway", 2, "cards")],
)
def test_perfect_refuses_where_there_is_no_solution(rules, players, why):
    with pytest.raises(BadInput, match=f"{why}.*`expert`"):
        make_builtin("perfect", Evaluators(load_rules(rules), players))
