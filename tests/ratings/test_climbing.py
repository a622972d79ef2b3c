"""Runs that stop by their interval's width, on made-up games between bots of known strength."""

from collections import defaultdict
from random import Random
from statistics import fmean

import pytest

from raceway_cli.ratings.climbing import climb
from raceway_cli.ratings.lead import LEAST_DEALS, Lead, Score, expected_share
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings

TRUTH = {"greedy": 0, "random": -250, "v1": 20, "v2": 45}


class Ladder:
    def __init__(self, random):
        self.random, self.ledger = random, Ledger()
        self.pairings = defaultdict(lambda: Lead(2, adjust_luck=False))

    def gaps(self, bot, others):
        _, numbers, elo, intervals = fit_ratings(self.ledger)
        pairs = [(numbers[bot], numbers[other]) for other in others]
        return [(elo[a] - elo[b], intervals.of_difference(a, b)) for a, b in pairs]

    def add(self, bot, opponents, references, precision, most=10**6):
        def play(opponent, deals):
            chance = expected_share(TRUTH[bot] - TRUTH[opponent], 2)
            while (lead := self.pairings[bot, opponent]).deals < deals:
                wins = [self.random.random() < chance for _ in range(2)]
                seed = f"{bot} {opponent} {lead.deals}"
                self.ledger.add(seed, (bot, opponent), (1, 2) if wins[0] else (2, 1))
                self.ledger.add(seed, (opponent, bot), (2, 1) if wins[1] else (1, 2))
                lead.add([Score(fmean(wins))])

        def errors():
            return [error for _, error in self.gaps(bot, references)]

        return climb(bot, opponents, references, precision, most, self.pairings, play, errors)


@pytest.mark.slow
def test_a_ladders_intervals_hold_the_truth_though_it_chooses_when_to_stop():
    random, ratings, steps = Random(1), [], []
    for _ in range(400):
        ladder = Ladder(random)
        assert ladder.add("v1", ["greedy", "random"], ["greedy"], 35)
        assert ladder.add("v2", ["greedy", "random", "v1"], ["greedy", "v1"], 35)
        (rating, error), (step, step_error) = ladder.gaps("v2", ["greedy", "v1"])
        assert max(error, step_error) <= 35
        ratings.append(abs(rating - 45) <= error)
        steps.append(abs(step - 25) <= step_error)
    # Three standard errors of 400 trials are 3.3 points.
    assert 0.92 <= fmean(ratings) <= 0.98
    assert 0.92 <= fmean(steps) <= 0.98


def test_an_opponent_that_tells_little_gets_few_deals_and_little_is_played_past_the_precision():
    ladder = Ladder(Random(2))
    ladder.add("v1", ["greedy", "random"], ["greedy"], 10)
    ladder.add("v2", ["greedy", "random", "v1"], ["greedy", "v1"], 10)
    deals = {opponent: ladder.pairings["v2", opponent].deals for opponent in TRUTH}
    assert deals["random"] == LEAST_DEALS
    assert min(deals["greedy"], deals["v1"]) > 10 * LEAST_DEALS
    assert 9 < max(error for _, error in ladder.gaps("v2", ["greedy", "v1"])) <= 10


def test_it_gives_up_at_the_most_deals():
    ladder = Ladder(Random(3))
    assert not ladder.add("v1", ["greedy", "random"], ["greedy"], 1, most=130)
    assert sum(lead.deals for lead in ladder.pairings.values()) == 130


def test_a_few_level_deals_do_not_pass_for_a_known_lead():
    lead = Lead(2, adjust_luck=False)
    while not lead.is_known_to(100):
        lead.add([Score(0.5)])
    assert lead.deals == LEAST_DEALS
