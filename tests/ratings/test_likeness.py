"""Which entries are taken to play alike, from real answers to the quiz."""

from random import Random

import numpy as np
import pytest

from raceway_cli.bots.shape import shape_of_text
from raceway_cli.engine.loading import load_rules
from raceway_cli.experiments.alike import as_question
from raceway_cli.players.quiz import ROUNDS, quiz_positions
from raceway_cli.ratings.likeness import alike_pairs


@pytest.fixture(scope="module")
def questions():
    return list(map(as_question, quiz_positions(load_rules("monza-pro"), 2, "seed")))


def answers(questions, worth, tie=min, reroll=lambda legal, random: 0):
    def choose(question, random):
        if question.kind == "reroll":
            return reroll(question.legal, random)
        scores = list(map(worth, question.legal))
        top = max(scores)
        best = [index for index, score in enumerate(scores) if score == top]
        return tie(best) if tie else random.choice(best)

    return [[choose(q, Random(f"{r}/{i}")) for i, q in enumerate(questions)] for r in range(ROUNDS)]


def pairs(questions, entries, shapes=None, known=()):
    shapes = shapes or list(map(str, range(len(entries))))
    found = alike_pairs(np.array(entries), shapes, list(map(np.array, known)), questions)
    return [pair[:2] for pair in found]


def saving(tile, lane):
    return lambda move: move["progress"] - tile * len(move["tiles"]) + 2 * (move["to"] % lane)


@pytest.mark.parametrize("tie", [min, max, None])
@pytest.mark.parametrize(
    "reroll", [lambda legal, _: len(legal) - 1, lambda legal, random: random.randrange(len(legal))]
)
def test_greedy_bots_are_not_accused_even_if_they_are_the_same(questions, tie, reroll):
    greedy = answers(questions, lambda move: move["progress"], tie, reroll)
    assert pairs(questions, [greedy, greedy], ["same", "same"]) == []


def test_a_copy_is_found_unless_a_starter_or_the_class_explains_it(questions):
    own, other = answers(questions, saving(3, 2)), answers(questions, saving(1, 5))
    assert pairs(questions, [own, other, own]) == [(0, 2)]
    assert pairs(questions, [own, other, own], known=[own]) == []
    assert (len(pairs(questions, [own] * 5)), pairs(questions, [own] * 6)) == (10, [])
    assert pairs(questions, [other] * 6, ["a", "b", "c", "d", "e", "a"]) == [(0, 5)]


def test_names_and_comments_are_no_part_of_a_shape():
    code = 'def f(x):\n    """Doubles."""\n    return x // 2 + len("a # b")\n'
    copy = "# mine\ndef g(y):  # half\n\n  return y//2+len('a # b')\n"
    assert shape_of_text(code, ".py") == shape_of_text(copy, ".py")
    assert shape_of_text(code, ".py") != shape_of_text(code.replace("2", "3"), ".py")
    assert shape_of_text("int a; /* x */ // y", ".c") == shape_of_text("int b;", ".c")
