import json
from collections import defaultdict
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev, variance

import pytest

import raceway_cli
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.engine.decision import to_json
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.outcome import win_shares
from raceway_cli.players.player import BotFault, Player
from tests.analysis.setups import monza, play, raceway

CARDS = ["blank", "defense", "miss", "attack", "defense", "bandit", "utility", "miss", "back"]


class SoreLoser(Player):
    """Forfeits whenever it is behind, so that its forfeits depend on the dice."""

    def choose(self, position):
        progress = [car.progress for car in position.state.cars]
        if progress[position.seat] + 2 < max(progress):
            raise BotFault("crash", "gave up")
        return 0


def kind_of_roll(position):
    """What the dice that are due are for, as the event of a roll names it."""
    told, probe = [], position.copy()
    probe.watch = lambda event, _: told.append(event)
    probe.sample(Random(0))
    if type(told[0]).__name__ != "Rolled":
        return type(told[0]).__name__.lower()
    more_dice = len(told[0].dice) > position.setup.rules.dice
    return "more dice" if more_dice else told[0].purpose.rstrip("0123456789")


@pytest.mark.parametrize(
    ("setup", "players", "exact", "kinds"),
    [
        (monza(turbo_dice=2, bonus_move=True), 2, True, {"roll", "turbo"}),
        (monza(turbo_dice=1, max_rounds=3, path="longest"), 2, True, {"roll", "turbo"}),
        (monza(turbo_dice=2, rerolls=2, accelerators=True), 3, False, {"roll", "reroll", "turbo"}),
        (raceway(), 3, True, {"starts", "roll"}),
        (raceway(CARDS, laps=6), 3, False, {"starts", "roll", "again", "more dice", "stole"}),
    ],
)
def test_each_kind_of_roll_has_no_luck_on_average(setup, players, exact, kinds):
    evaluator = Evaluators(setup, players).best()
    largest = defaultdict(float)

    def check(position):
        before, chances = to_json(position.state), dict(position.chances())
        lucks = [evaluator.luck(position, outcome) or [0] * players for outcome in chances]
        assert to_json(position.state) == before
        kind = kind_of_roll(position)
        for luck in lucks:
            assert sum(luck) == pytest.approx(0, abs=1e-9)
            largest[kind] = max(largest[kind], *luck)
        for seat_lucks in zip(*lucks, strict=True):
            assert fmean(seat_lucks, list(chances.values())) == pytest.approx(0, abs=1e-10)

    for seed in range(30):
        first = SoreLoser() if seed % 3 == 0 else "random"
        for step in play(setup, [first, *["random"] * (players - 1)], seed).steps():
            if not step.position.decision:
                check(step.position)
    assert evaluator.exact == exact
    assert {kind for kind, luck in largest.items() if luck > 0.01} == kinds


@pytest.mark.parametrize(
    ("setup", "players"), [(monza(turbo_dice=1, bonus_move=True), 2), (raceway(finish="stay"), 4)]
)
def test_under_best_play_exact_luck_is_the_whole_result(setup, players):
    judge = Evaluators(setup, players).best()
    records = [play(setup, ["perfect"] * players, seed) for seed in range(100)]
    skill = [win_shares(r.outcome.ranks)[0] - luck_of(r, judge)[0] for r in records]
    assert max(skill) - min(skill) < 1e-6


@pytest.mark.parametrize(
    ("setup", "players"), [(monza(), 2), (monza(rerolls=1), 3), (raceway(CARDS), 3)]
)
def test_forfeits_do_not_bias_luck(setup, players):
    judge = Evaluators(setup, players).best()
    records = [play(setup, [SoreLoser(), *["greedy"] * (players - 1)], n) for n in range(1500)]
    lucks = [luck_of(record, judge) for record in records]
    for seat_lucks in zip(*lucks, strict=True):
        assert abs(fmean(seat_lucks)) < 3.5 * stdev(seat_lucks) / sqrt(len(records))
    # Leaving those games out would have been a bias.
    assert fmean(luck[0] for luck, r in zip(lucks, records, strict=True) if r.faults) < -0.02


@pytest.mark.parametrize(
    ("rules", "players", "bot", "saving"),
    [
        ("monza", 4, "expert", 6),
        ("monza", 4, "master", 25),  # only if a bump is charged to the car that is bumped
        ("rolling-raceway", 3, "expert", 8),
        ("monza-pro", 2, "expert", 3),
    ],
)
@pytest.mark.slow
def test_estimated_luck_explains_most_of_the_result(rules, players, bot, saving):
    setup = load_rules(rules)
    judge = Evaluators(setup, players).best()
    records = [play(setup, [bot] * players, seed) for seed in range(80)]
    shares = [share for record in records for share in win_shares(record.outcome.ranks)]
    lucks = [luck for record in records for luck in luck_of(record, judge)]
    assert not judge.exact
    assert variance(shares) > saving * variance(map(float.__sub__, shares, lucks))


def test_dice_too_many_to_average_count_no_luck():
    setup = raceway(CARDS * 100, laps=100, sides=10_000, first="seat-order")
    assert luck_of(play(setup, ["expert", "random"], 1), Evaluators(setup, 2).best()) == (0, 0)


def test_luck_is_what_047f335_measured(tables):
    """Stored luck is not measured again, so old and new figures share a results file."""
    for line in Path(__file__).with_name("released-luck.jsonl").read_text().splitlines():
        rules, seed, luck = json.loads(line).values()
        setup, field = load_rules(rules), ["random", "greedy", "random", "greedy"][: len(luck)]
        judge = Evaluators(setup, len(luck), tables).best()
        assert luck_of(raceway_cli.play(setup, field, seed=seed), judge) == pytest.approx(
            luck, abs=1.1e-9
        )


@pytest.mark.parametrize("rules", ["monza-pro", "rolling-raceway"])
def test_judging_together_gives_what_judging_one_by_one_does(rules, tables):
    setup = load_rules(rules)
    evaluators, rolls, decisions = Evaluators(setup, 3, tables), [], []
    for seed in range(3):
        record = play(setup, ["random", SoreLoser(), "greedy"], seed)
        for position, dice, _ in record.follow(record.opening()):
            (decisions if position.choices else rolls).append((position.copy(), dice))
    together, alone = evaluators.lookahead(), evaluators.lookahead()
    for judge in together, alone:
        judge.load(evaluators.weights.network())
    for roll, luck in zip(rolls, together.lucks(rolls), strict=True):
        assert luck == pytest.approx(alone.luck(*roll), abs=1e-12)
    positions = [position for position, _ in decisions]
    for position, values in zip(positions, together.each_move_values(positions), strict=True):
        assert values == pytest.approx(alone.move_values(position), abs=1e-12)
