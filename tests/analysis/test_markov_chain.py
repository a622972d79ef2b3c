"""House rules against a Markov chain, written from docs/rules.md with none of raceway's code."""

from collections import Counter, defaultdict
from itertools import pairwise, product
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.analysis.solve import solve
from raceway_cli.engine.loading import load_rules
from tests.analysis.setups import CHUTES, play, raceway, random_house_rules


class Chain:
    """One car. A state is its place, the turns to miss, and the rolls to come and made."""

    def __init__(self, files):
        self.rules = rules = files["rules"]
        named = rules["squares"]
        self.lap = [named[s] if isinstance(s, str) else s for s in files["board"]["squares"]]
        self.goal = len(self.lap) * rules["laps"]
        rolls = list(product(range(1, rules["sides"] + 1), repeat=rules["dice"]))
        self.totals = {total: n / len(rolls) for total, n in Counter(map(sum, rolls)).items()}

    def drive(self, place, steps, visited=()):
        """The place where the car comes to rest, and the effect that is left to act there."""
        end = max(place + steps, 0)
        if end == place or (end > self.goal and self.rules["finish"] == "stay"):
            return place, {}
        if end > self.goal and self.rules["finish"] == "bounce":
            end, steps = max(self.goal - (end - self.goal), 0), -steps
        index = end % len(self.lap)
        if end >= self.goal or index in visited or (visited and not self.rules["chain"]):
            return end, {}
        match self.lap[index]:
            case {"move": further}:
                return self.drive(end, further, (*visited, index))
            case {"goto": target}:
                return self.drive(end, target - index, (*visited, index))
            case {"repeat": True}:
                return self.drive(end, steps, (*visited, index))
            case effect:
                return end, effect

    def turn(self, cars):
        """The chances of the cars that are still racing, a turn later."""
        after, rolling = defaultdict(float), defaultdict(float)
        for (place, skips), chance in cars.items():
            if skips:
                after[place, skips - 1] += chance
            else:
                rolling[place, 0, 1] += chance
        for _ in range(21):
            rolling, before = defaultdict(float), rolling
            for ((place, skips, rolls), chance), total in product(before.items(), self.totals):
                end, effect = self.drive(place, total)
                more = (
                    rolls - 1 + effect.get("again", 0) + (total in self.rules.get("again_on", ()))
                )
                state = end, skips + effect.get("skip", 0)
                if end < self.goal and more:
                    rolling[*state, more] += chance * self.totals[total]
                elif end < self.goal:
                    after[state] += chance * self.totals[total]
        for (place, skips, _), chance in rolling.items():
            after[place, skips] += chance
        return after

    def racing(self, turns):
        cars, chances = {(0, 0): 1.0}, [1.0]
        while chances[-1] > 1e-11 and len(chances) <= turns:
            cars = self.turn(cars)
            chances.append(sum(cars.values()))
        return chances


GOOSE = load_rules("tournaments/goose.yaml", overrides={"first": "seat-order"})
LOOPING = raceway(
    ["blank", {"again": 2}, "miss", {"goto": 0}, {"repeat": True}, {"goto": 1}, "back"],
    laps=1,
    sides=3,
    finish="bounce",
    again_on=[1, 2, 3],
)
SIXES = load_rules(CHUTES, overrides={"again_on": [6], "finish": "bounce"})
RANDOM = [random_house_rules(Random(seed), with_cards=False) for seed in range(8)]


@pytest.mark.parametrize("setup", [GOOSE, LOOPING, SIXES, *RANDOM])
def test_solve_agrees_with_the_chain(setup):
    racing, solution = Chain(setup.as_files()).racing(40), solve(setup, 2, None)
    if solution.turns is None:
        assert racing[-1] > 0.3, solution.unsolved
        return
    ending = [before - after for before, after in pairwise(racing)]
    shown = solution.turns.distribution[1:41]
    assert shown == pytest.approx(ending[: len(shown)], abs=1e-10)
    assert solution.turns.shortest == next(n for n, p in enumerate(ending, 1) if p > 1e-14)
    for percent, rounds in solution.rounds.percentiles.items():
        if rounds < len(racing):
            assert racing[rounds] ** 2 <= 1 - percent / 100 + 1e-9 < racing[rounds - 1] ** 2


def test_the_mean_and_the_first_seats_chance_at_goose():
    racing, solution = Chain(GOOSE.as_files()).racing(2000), solve(GOOSE, 2, None)
    first = sum((now - later) * now for now, later in pairwise(racing))
    assert solution.expected_turns == pytest.approx(sum(racing), abs=1e-7)
    assert solution.win_chance[0] == pytest.approx(first, abs=1e-7)


@pytest.mark.parametrize("setup", [GOOSE, LOOPING, RANDOM[0], RANDOM[1]])
def test_the_referee_agrees_with_the_chain(setup):
    turns = [min(setup.new_game(1, seed).outcome.rounds, 30) for seed in range(2000)]
    mean = sum(Chain(setup.as_files()).racing(29))
    assert abs(fmean(turns) - mean) <= 3.5 * stdev(turns) / sqrt(len(turns))


@pytest.mark.parametrize("setup", [GOOSE, LOOPING, SIXES])
def test_exact_luck_explains_the_whole_result(setup):
    judge, chances = Evaluators(setup, 3).best(), solve(setup, 3, None).win_chance
    for seed in range(20):
        record = play(setup, ["perfect"] * 3, seed)
        luck = luck_of(record, judge)
        left = [won - lucky for won, lucky in zip(record.win_shares(), luck, strict=True)]
        assert left == pytest.approx(chances, abs=1e-7)


def test_exact_chances_hold_in_the_middle_of_a_turn():
    evaluator = Evaluators(LOOPING, 2).exact()
    for step in play(LOOPING, ["perfect"] * 2, 3).steps():
        mean = 0.0
        for outcome, chance in step.position.chances():
            after = step.position.copy()
            after.roll(outcome)
            mean += (
                chance * (after.win_shares() if after.outcome else evaluator.win_chances(after))[0]
            )
        assert evaluator.win_chances(step.position)[0] == pytest.approx(mean, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_estimated_luck_has_a_mean_of_zero_at_every_roll(seed):
    setup = random_house_rules(Random(seed))
    evaluator = Evaluators(setup, 2).estimate()
    for step in play(setup, ["random"] * 2, seed).steps():
        if step.dice is not None and evaluator.luck(step.position, step.dice):
            rolls = step.position.chances()
            mean = sum(chance * evaluator.luck(step.position, dice)[0] for dice, chance in rolls)
            assert mean == pytest.approx(0, abs=1e-12)
