import pytest
from msgspec.structs import replace

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.analysis.review import review_bot, review_game
from raceway_cli.analysis.solve import solve
from raceway_cli.engine.events import TurnBegan
from raceway_cli.engine.loading import load_rules
from raceway_cli.views.analysis import bot_review_text, game_review_text, solution_text
from tests.analysis.setups import monza, play, raceway

SETUP = monza(bonus_move=True, turbo_dice=1)


def reviews(games):
    judge = Evaluators(SETUP, 2).best()
    return [
        (str(n), review_game(play(SETUP, ["random", "perfect"], n), judge)) for n in range(games)
    ]


def test_an_exact_review_accounts_for_the_whole_result():
    for _, review in reviews(50):
        change = review.luck[0] - review.given_away[0] + review.given_away[1]
        assert review.turns[0].chances[0] + change == pytest.approx(review.final[0], abs=1e-6)
        assert review.given_away[1] == 0


def test_mistakes_point_at_their_turn_and_decision():
    setup = load_rules("rolling-raceway")
    record = play(setup, ["random", "expert", "random"], 1)
    review = review_game(record, Evaluators(setup, 3).best())
    events, asked = [], []
    for decision, move in record.replay(lambda event, _: events.append(event)):
        turn = sum(isinstance(event, TurnBegan) for event in events) - 1
        asked.append((turn, decision.seat, setup.describe(decision.legal[move], record.bots)))
    assert [turn.seat for turn in review.turns] == [e.seat for e in events if type(e) is TurnBegan]
    assert tuple(review.luck) == luck_of(record, Evaluators(setup, 3).best())
    assert {mistake.seat for mistake in review.mistakes} in ({0}, {2}, {0, 2})
    for mistake in review.mistakes:
        assert asked[mistake.decision] == (mistake.turn, mistake.seat, mistake.played)
        assert mistake.better != mistake.played
    assert "estimated" in game_review_text(review)


def test_a_bot_is_judged_over_its_games():
    games = reviews(30)
    review = review_bot("a", iter(games), "show {}".format, worst=3)
    costs = sorted((m.cost, game) for game, each in games for m in each.mistakes)
    assert [worst.mistake.cost for worst in review.worst] == [cost for cost, _ in costs[:-4:-1]]
    assert all(worst.command == f"show {worst.game}" for worst in review.worst)
    assert review.decisions == sum(each.decisions[0] for _, each in games)
    given_away = sum(each.given_away[0] for _, each in games)
    assert review.given_away_per_decision == pytest.approx(given_away / review.decisions)
    assert review_bot("b", games, str).worst == []
    assert review_bot("nobody", games, str).games == 0
    assert review.worst[0].command in bot_review_text(review)


@pytest.mark.parametrize("players", [1, 2, 4, 6, 8])
def test_text_fits_a_terminal_and_is_harmless(players):
    setup = raceway()
    record = replace(play(setup, ["random"] * players, 1), bots=("\x1b[2J" + "x" * 60,) * players)
    review = game_review_text(review_game(record, Evaluators(setup, players).best()))
    assert "chances are exact" in review
    assert "\x1b" not in review
    solutions = [solution_text(solve(each, 3, None), each) for each in (setup, monza())]
    assert max(map(len, "\n".join([review, *solutions]).splitlines())) <= 80
