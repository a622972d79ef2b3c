"""The features by which a position is shown to what learns from it."""

from random import Random

import numpy as np
import pytest

import raceway_cli as raceway

SETUPS = [
    ("monza", {}, 2),
    ("monza-pro", {"bonus_move": True, "rerolls": 3}, 4),
    ("rolling-raceway", {}, 3),
    ("rolling-raceway", {"laps": 1, "finish": "stay", "max_rounds": 4}, 2),
]


def positions(setup, players, games=4):
    """Every position of some random games, with a forfeit now and then."""
    rng = Random(1)
    for _ in range(games):
        position = setup.start(players)
        while not position.outcome:
            yield position
            if not position.choices:
                position.sample(rng)
            elif rng.random() < 0.01:
                position.forfeit()
            else:
                position.play(rng.randrange(min(position.choices, 3)))
        yield position


@pytest.mark.parametrize(("rules", "options", "players"), SETUPS)
def test_features_are_bounded_and_tell_seats_and_decisions_apart(rules, options, players):
    setup = raceway.load_rules(rules, overrides=options)
    features, legal_by_features = setup.features(players), {}
    for position in positions(setup, players):
        views = np.array([features.array(position, seat) for seat in range(players)])
        assert views.shape == (players, features.size)
        assert views.min() >= 0 and views.max() <= 1
        assert len(np.unique(views, axis=0)) == players
        if position.choices:
            seen = views[position.seat].tobytes()
            assert legal_by_features.setdefault(seen, position.choices) == position.choices


def test_a_position_and_its_message_have_the_same_features():
    for rules, options, players in SETUPS:
        setup = raceway.load_rules(rules, overrides=options)
        features = setup.features(players)
        for position in positions(setup, players, games=1):
            if position.choices:
                resumed = setup.position(position.decision)
                assert (features.array(resumed, 0) == features.array(position, 0)).all()
