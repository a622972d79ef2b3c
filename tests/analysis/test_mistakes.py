"""Which moves are listed as mistakes, and how the better move is explained."""

from collections import Counter

import pytest

import raceway_cli as raceway
from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.review import review_game
from raceway_cli.bots.home import Home


def reviewed(rules, bots, seed):
    """A game, what judges it, and its mistakes."""
    setup = raceway.load_rules(rules)
    record = raceway.play(setup, bots, seed=seed)
    judge = Evaluators(setup, len(bots), Home().cache).best()
    return record, judge, review_game(record, judge).mistakes


def cost_of_finishing(record, judge):
    """The most that the evaluator holds against any move that finishes."""
    steps = (step for step in record.steps() if step.move is not None)
    return max(
        max(values := judge.move_values(step.position)) - values[step.move]
        for step in steps
        if getattr(step.position.legal[step.move], "finishes", False)
    )


@pytest.mark.parametrize(
    ("bots", "seed", "claimed"),
    [
        (["greedy", "expert"], 72, 0.005),
        (["expert"] * 4, 104, 0.005),  # the "better" move only throws another tile away
        (["greedy", "expert"] * 2, 288, 0.4),  # played out, stopping short is no better
    ],
)
def test_a_finish_that_only_the_network_dislikes_is_no_mistake(bots, seed, claimed):
    record, judge, mistakes = reviewed("monza-pro", bots, seed)
    assert cost_of_finishing(record, judge) > claimed
    assert not [mistake for mistake in mistakes if "the finish" in mistake.played]


@pytest.mark.parametrize(
    ("rules", "bots", "seed", "why"),
    [
        (
            "monza",
            ["random"] * 2,
            21,
            "fewest steps wins. The chance to win would be 100.0%, not 79",
        ),
        ("monza", ["random"] * 2, 73, "sends random-2 back to space 71. The finish in the fewest"),
        ("monza-pro", ["greedy"] * 4, 844, "greedy-4 could still match or beat 5 steps"),
    ],
)
def test_a_finish_that_is_worse_is_listed_with_the_reason(rules, bots, seed, why):
    (finish,) = (each for each in reviewed(rules, bots, seed)[2] if "the finish" in each.played)
    assert why in finish.why


def test_what_is_said_of_a_drive_is_what_the_engine_does():
    told = Counter()
    for seed in range(12):
        record, _, mistakes = reviewed("monza-pro", ["random", "greedy"], seed)
        for mistake in (each for each in mistakes if each.kind == "move"):
            position, line = record.setup.position(mistake.line.turn), mistake.line
            made, best = position.after(line.move), position.after(line.best[0])
            assert mistake.why.endswith(f"not {line.values[line.move]:.1%}.")
            if best.outcome or position.legal[line.best[0]].finishes:
                continue
            earns = bool(best.state.used and not made.state.used)
            assert ("earns the turbo" in mistake.why) == earns
            tiles = [set(each.state.cars[mistake.seat].tiles) for each in (made, best)]
            assert ("keeps the" in mistake.why) == bool(tiles[1] - tiles[0])
            victim = position.legal[line.best[0]].bumps
            if "sends" in mistake.why and not best.state.used:
                space = best.state.cars[victim].space
                assert f"back to {f'space {space}' if space else 'the start'}" in mistake.why
            told.update(word for word in ("earns", "keeps", "sends") if word in mistake.why)
    assert len(told) == 3


def test_what_is_said_of_cards_is_what_the_dice_allow():
    setup = raceway.load_rules("rolling-raceway", overrides={"laps": 1, "first": "seat-order"})
    cards = {"attack": 2, "defense": 0, "utility": 0}
    cars = [{"progress": n, "lap": 1, "square": n, "cards": cards} for n in (29, 0)]
    state = {"round": 5, "turn": 0, "first": 0, "cars": cars}
    position = setup.position({"seat": 0, "decision": "play", "state": state})
    assert [move.count for move in position.legal] == [0, 1, 2]
    # It takes 11 or more, or 4, which leads to the nitrous: 11 rolls of 36 with the card, else 6.
    finishes = "That finishes on 31% of rolls instead of 17%"
    assert setup.explain(position, 0, 1, "ab").startswith(finishes)
    assert setup.explain(position, 2, 1, "ab").endswith("keeps 1 attack card for later.")
