"""Games that are added the short way, and the checker that their authors call."""

import sys
from math import exp

import pytest
from msgspec import Struct

import raceway_cli as raceway
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.analysis.review import review_game
from tests.user import ROOT

sys.path.append(str(ROOT / "docs/examples/raceway-pig"))
from raceway_pig import Pig, PigRules

RULES = PigRules(game="pig", goal=30)


class Bare(Pig):
    def greedy(self):
        return None


class Leads(raceway.Evaluator):
    def win_chances(self, position):
        state = position.state
        weights = [exp(score / 10) for score in state.scores]
        weights[state.turn] *= exp(state.at_stake / 12)
        return [weight / sum(weights) for weight in weights]


class Judged(Pig):
    def evaluator(self, players, cache):
        return Leads()


class ReusesItsDice(Pig):
    def due(self, state):
        due = super().due(state)
        return raceway.Dice(due.seat, "roll") if isinstance(due, raceway.Dice) else due


class KeepsASecret(Pig):
    extra = 0

    def after_move(self, state, move):
        self.extra ^= 1
        state.at_stake += self.extra
        super().after_move(state, move)


class AsksTheAbsent(Pig):
    def after_forfeit(self, state, seat):
        pass


class Mistyped(Pig):
    move_types = {"hold": type("Other", (Struct,), {})}  # noqa: RUF012


def test_pig_passes_the_checker():
    raceway.check_game(Pig(RULES), games=6)


@pytest.mark.parametrize(
    ("game", "complaint"),
    [
        (ReusesItsDice, "have one purpose"),
        (KeepsASecret, "does not hold all"),
        (AsksTheAbsent, "has forfeited is asked"),
        (Mistyped, "move_types"),
    ],
)
def test_the_checker_finds_a_faulty_game(game, complaint):
    with pytest.raises(AssertionError, match=complaint):
        raceway.check_game(game(RULES))


def test_a_game_that_goes_nowhere_ends_at_the_round_limit():
    setup = Pig(PigRules(game="pig", goal=10_000, max_rounds=5))
    assert raceway.play(setup, [lambda _: 0] * 2, seed=1).outcome == raceway.Outcome(
        (1, 1), 5, "round-limit"
    )


def test_without_a_greedy_bot_rollouts_fall_back_on_random():
    start = Bare(RULES).start(2)
    assert (
        start.rollouts(50, 1)
        == start.rollouts(50, 1, "random")
        != Pig(RULES).start(2).rollouts(50, 1)
    )
    with pytest.raises(raceway.BadInput, match="pig has no `greedy` bot"):
        raceway.play(start.setup, ["greedy", "random"])


def test_winning_chances_are_all_that_luck_reviews_and_expert_need():
    setup = Judged(PigRules(game="pig", goal=31))
    records = [raceway.play(setup, ["expert", "random"], seed=seed) for seed in range(200)]
    shares = [record.win_shares()[0] for record in records]
    lucks = [luck_of(record, Evaluators(setup, 2).best())[0] for record in records]
    assert abs(sum(lucks)) / 200 < 0.1
    mean = sum(shares) / 200
    noise = sum((share - luck - mean) ** 2 for share, luck in zip(shares, lucks, strict=True))
    assert noise < sum((share - mean) ** 2 for share in shares) / 2
    reviews = [review_game(record, Evaluators(setup, 2).best()) for record in records[:20]]
    assert {mistake.seat for review in reviews for mistake in review.mistakes} == {1}


class Choice(Struct):
    hold: bool


class HasChangeableMoves(Pig):
    move_types = {"hold": Choice}  # noqa: RUF012

    def due(self, state):
        due = super().due(state)
        if isinstance(due, raceway.Decision):
            return raceway.Decision(due.seat, due.kind, state, [Choice(m.hold) for m in due.legal])
        return due


def test_a_copy_has_legal_moves_of_its_own():
    position = HasChangeableMoves(RULES).new_game(2, "1").position
    position.copy().legal[0].hold = True
    assert position.legal == [Choice(False), Choice(True)]
    raceway.check_game(position.setup, games=2)


class NeverCopied(Choice):
    def __copy__(self):
        return self


class SharesItsMoves(HasChangeableMoves):
    def due(self, state):
        due = super().due(state)
        if isinstance(due, raceway.Decision):
            due.legal[:] = [NeverCopied(move.hold) for move in due.legal]
        return due


def test_the_checker_notices_copies_that_share_a_part():
    with pytest.raises(AssertionError, match="shares a part"):
        raceway.check_game(SharesItsMoves(RULES))
