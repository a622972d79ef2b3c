"""Python entries as a class might write them, and copies of those, for `measure-marks`.

Each honest student picks from a few common ideas, with round numbers, so that some coincide by
chance as real students' do. The ideas are made up, and rest on no real class.
"""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

STARTER = (Path(__file__).resolve().parents[1] / "bots/python/bot.py").read_text()

_TIES = (
    "best[0]",
    "best[-1]",
    "random.choice(best)",
    "max(best, key=lambda i: len(legal[i].get('tiles', ())))",
    "min(best, key=lambda i: len(legal[i].get('path', ())))",
)
_OPENINGS = (
    [
        "legal, state = turn['legal'], turn['state']",
        "me, spaces = state['cars'][turn['seat']], hello['board'].get('spaces')",
    ],
    [
        "state = turn['state']",
        "me = state['cars'][turn['seat']]",
        "legal = turn['legal']",
        "spaces = hello['board'].get('spaces')",
    ],
)
_SCORINGS = ("[{} for move in legal]", "list(map(lambda move: {}, legal))")
_BESTS = (
    ["top = max(scores)", "best = [i for i, score in enumerate(scores) if score == top]"],
    ["top = sorted(scores)[-1]", "best = [i for i in range(len(legal)) if scores[i] >= top]"],
)
_AHEAD = "[s['color'] for s in spaces if 0 < s['front'] - me['progress'] <= {}]"


def _of(random: Random, template: str, *options: tuple[float, ...]) -> str:
    return template.format(*(random.choice(each) for each in options))


def _move_score(random: Random) -> str:
    """Progress, and some of the other things that a move in professional Monza may be worth."""
    tiles, left = "len(move['tiles'])", "(1 - move['progress'] / hello['board']['length'])"
    ideas = {
        _of(random, f"- {{}} * {tiles}", (1, 2, 2, 3, 3, 4, 5, 5, 1.5, 2.5)): 0.6,
        _of(random, f"- {{}} * {tiles} * {left}", (2, 3, 4, 5, 6, 8, 10)): 0.3,
        _of(random, "+ {} * (move['bumps'] is not None)", (1, 2, 3, 5, 5, 10)): 0.5,
        "+ 1000 * move['finishes']": 0.7,
        _of(random, "+ {} * len(spaces[move['to']]['next'])", (0.5, 1, 2, 3)): 0.25,
        _of(random, "- {} * len(move['path'])", (0.1, 0.5, 1)): 0.15,
        _of(random, "+ {} * (spaces[move['to']]['lane'] == 0)", (1, 2, 3)): 0.15,
    }
    chosen = [idea for idea, chance in ideas.items() if random.random() < chance]
    return " ".join(["move['progress']", *chosen])


def _reroll_score(random: Random) -> str:
    dice, count = "state['dice']", "len(move['reroll'])"
    ahead = _of(random, _AHEAD, (5, 8, 10, 10, 12, 15, 20))
    useless = f"sum(1 if die not in {ahead} else -1 for die in move['reroll'])"
    kept = f"[c for c in set({dice}) if {dice}.count(c) > move['reroll'].count(c)]"
    behind = "max(car['progress'] for car in state['cars']) - me['progress']"
    return random.choice(
        [
            *[f"-{count}"] * 3,
            count,
            "random.random()",
            *[useless] * 2,
            _of(random, f"{count} if len(set({dice})) <= {{}} else -{count}", (2, 3, 3, 4)),
            _of(random, f"10 * len({kept}) + {count} - 99 * (0 < {count} < {{}})", (1, 2, 3)),
            _of(random, f"{count} if {behind} > {{}} else -{count}", (5, 10, 10, 15, 20)),
        ]
    )


def _card_score(random: Random) -> str:
    """What playing cards is worth in Rolling Raceway."""
    lead = "(me['progress'] - max(c['progress'] for c in state['cars'] if c is not me))"
    worths = {card: random.choice((-1, 0, 1, 1, 2, 3)) for card in ("attack", "defense", "utility")}
    ideas = {
        _of(random, "+ {} * move['count']", (-0.5, 0.5, 1, 2)): 0.6,
        _of(random, f"+ 2 * (move['card'] == 'defense' and {lead} > {{}})", (0, 5, 10)): 0.4,
        _of(random, f"+ 2 * (move['card'] == 'attack' and {lead} < {{}})", (-5, 0, 5)): 0.4,
        _of(random, "+ 3 * (move['count'] > 0 and me['lap'] >= {})", (2, 3, 4)): 0.3,
    }
    chosen = [idea for idea, chance in ideas.items() if random.random() < chance]
    return " ".join([f"{worths}.get(move['card'], 0)", *chosen])


class Student(NamedTuple):
    """A student's ideas, as expressions. `kind` is `starter`, `greedy` or `own`."""

    kind: str
    move: str = ""
    reroll: str = ""
    cards: str = ""
    ties: str = ""

    def source(self, random: Random) -> str:
        """The bot, written in one of 48 ways. No two have the same text."""
        mark = f"# {random.getrandbits(64):x}\n"
        if self.kind == "starter":
            return STARTER + mark
        scoring = random.choice(_SCORINGS)
        branches = {"'play'": self.cards, "'reroll'": self.reroll, "'move', 'turbo'": self.move}
        lines = [*random.choice(_OPENINGS), "scores = [0] * len(legal)"]
        for kinds, score in random.sample(list(branches.items()), 3):
            lines += [f"if turn['decision'] in [{kinds}]:", f"    scores = {scoring.format(score)}"]
        lines += [*random.choice(_BESTS), f"return {self.ties}"]
        choose = "def choose(turn, hello):\n" + "".join(f"    {line}\n" for line in lines) + "\n\n"
        before, after = STARTER.partition("def choose")[0], STARTER.partition("def main")[2]
        return f"{before}{choose}def main{after}{mark}"


def honest_student(random: Random) -> Student:
    kind = random.choices(["starter", "greedy", "own"], [1, 2, 7])[0]
    if kind == "greedy":
        reroll = random.choice(["-len(move['reroll'])", "len(move['reroll'])", "random.random()"])
        return Student(kind, "move['progress']", reroll, "move['count']", random.choice(_TIES))
    ties = random.choice([*_TIES, *[_TIES[0]] * 5])  # as `max` breaks them
    return Student(kind, _move_score(random), _reroll_score(random), _card_score(random), ties)


def renamed(source: str) -> str:
    """A copy with other names for its variables."""
    for old, new in ("scores", "values"), ("best", "winners"), ("me", "mine"), ("top", "peak"):
        source = re.sub(rf"\b{old}\b", new, source)
    return source + "# all my own work\n"


def retuned(source: str, random: Random) -> str:
    """A renamed copy in which one weight is a tenth larger."""
    weights = list(re.finditer(r"[\d.]+(?= \* )", source))
    if not weights:
        return renamed(source)
    weight = random.choice(weights)
    return renamed(f"{source[: weight.start()]}{float(weight[0]) * 1.1:g}{source[weight.end() :]}")
