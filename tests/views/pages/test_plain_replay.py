"""The replay page of a game that has no drawing, or no evaluator."""

import json

import msgspec
import pytest

import raceway_cli as raceway
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.review import review_game
from raceway_cli.views.pages.replay import replay_page
from tests.engine.test_simple_games import Judged, PigRules
from tests.experiments.test_train_added_game import Ur, UrRules
from tests.views.drawing.boards import MARKUP, play


def ur(seed=1):
    return raceway.play(Ur(UrRules(game="ur", pieces=2)), ["greedy", "random"], seed=seed)


def state_on(page):
    return dict(
        zip(*(page.locator(f"#state {x}").all_inner_texts() for x in ("dt", "dd")), strict=True)
    )


def test_each_decision_opens_on_its_move_after_the_state_that_the_bot_was_sent(visit):
    record = ur()
    page = visit(replay_page(record, None), 375)
    for number, (decision, move) in enumerate(record.replay()):
        page.evaluate("n => { location.hash = `#decision=${n}` }", number)
        page.wait_for_url("**#moment=*")
        told = f"{record.bots[decision.seat]}: start {decision.legal[move].start}."
        assert page.inner_text("#caption") == told
        page.keyboard.press("ArrowLeft")
        shown = {
            name: list(map(json.loads, text.split("\n"))) for name, text in state_on(page).items()
        }
        sent = msgspec.to_builtins(decision.state)
        assert shown == {name: v if name == "pieces" else [v] for name, v in sent.items()}
        assert page.locator("#dice .die").count() == 4
        assert "steps" in page.locator("#state .changed dt").all_inner_texts()
        if number == 2:
            break
    assert number == 2


def test_a_forced_move_is_told_too():
    record, told = ur(), []
    list(record.replay(lambda event, _: told.append(event.tell(record.bots))))
    assert sum(": start " in line for line in told) > len(record.moves)


@pytest.mark.parametrize("record", [ur, lambda: play("monza")], ids=["plain", "drawn"])
def test_without_an_evaluator_the_keys_work_and_there_are_no_chances(visit, record):
    record = record()
    page = visit(replay_page(record, None))
    assert page.locator("#graph, #mistakes").count() == 0
    for key in ("ArrowDown", "ArrowDown", "f"):
        page.keyboard.press(key)
    assert 2 <= int(page.input_value("#scrub")) < 9
    assert page.locator(".chance").all_inner_texts() == ["", ""]
    page.keyboard.press("End")
    assert page.locator(".chance").all_inner_texts() == [f"#{n}" for n in record.outcome.ranks]


def test_with_an_evaluator_it_has_chances_and_mistakes(visit):
    setup = Judged(PigRules(game="pig", goal=31))
    record = raceway.play(setup, ["expert", "random"], seed=1)
    page = visit(replay_page(record, review_game(record, Evaluators(setup, 2).best())))
    page.locator("#mistakes button").first.press("Enter")
    assert "The chance to win would be" in page.inner_text("#caption")
    assert page.locator("#plot polyline").count() == 2
    assert page.locator(".chance").first.inner_text().endswith("%")
    assert state_on(page)["rolling"] == "false"


def test_a_games_own_words_stay_text(visit):
    class Chatty(Ur):
        def after_move(self, state, move):
            super().after_move(state, move)
            state.out = [*state.out[:2], MARKUP]

        def describe(self, move, names):
            return MARKUP

    record = raceway.play(Chatty(UrRules(game="ur", pieces=1)), ["random"] * 2, seed=1)
    page = visit(replay_page(record, None))
    page.keyboard.press("End")
    assert page.locator("img").count() == 0
    assert json.loads(state_on(page)["out"])[2] == MARKUP
    assert MARKUP in page.inner_text("#commentary")
