"""Set-ups and games for the views' tests: the usual ones, odd ones, and ones with nasty names."""

from functools import cache
from pathlib import Path
from random import Random

from raceway_cli.engine.loading import load_rules, restore
from raceway_cli.players.builtin import RandomBot
from raceway_cli.players.player import BotFault
from raceway_cli.players.referee import play_game

CHUTES = Path(__file__).parents[3] / "tournaments" / "chutes-and-ladders.yaml"
MARKUP = '"</script><img src=x>&amp;<!--'
NASTY = MARKUP + "\x1b[2J\x00\ufffe\u202e"
COLORS = ["red", "rose", "black", "青", MARKUP, "a name that goes on and on"]
NAMES = ("ada", "bob", "cy", "dee")


def monza(lanes, **rules):
    rules = {"game": "monza", "board": "odd", **rules}
    return restore({"rules": rules, "board": {"name": MARKUP, "lanes": lanes}})


def raceway(board, **rules):
    rules = {"game": "rolling-raceway", "board": "odd", **rules}
    return restore({"rules": rules, "board": {"name": MARKUP, "squares": board}})


def _scattered(lanes, spaces):
    random = Random(1)
    lengths = [1, 2, 3, 2] * (spaces // 4)
    return [
        [f"{random.choice(COLORS)} {length}" for length in random.sample(lengths, spaces)]
        for _ in range(lanes)
    ]


_SETUPS = {
    "monza": lambda: load_rules("monza"),
    "monza-pro": lambda: load_rules("monza-pro", overrides={"bonus_move": True}),
    "rolling-raceway": lambda: load_rules("rolling-raceway"),
    "chutes": lambda: load_rules(CHUTES),
    "eight-lanes": lambda: monza(_scattered(8, 12), colors=COLORS, accelerators=True),
    "lopsided": lambda: monza([["red 1000", "blue 1", "green 1"], ["white 1", "red 1000", "blue"]]),
    "one-space": lambda: monza([["red"]]),
    "one-square": lambda: raceway(["blank"]),
    "own-squares": lambda: raceway(
        ["blank", MARKUP, {"skip": 2}, "青青青青青青青青", {"move": -1_000_000}, {"rob": "leader"}]
        * 3,
        laps=2,
        squares={"blank": {}, MARKUP: {"draw": MARKUP}, "青青青青青青青青": {"move": 3}},
        cards={MARKUP: [{"add": 1}, {"stun": 1}]},
    ),
    "huge": lambda: monza(_scattered(4, 500), colors=COLORS),
    "long-lap": lambda: raceway(["blank", {"move": 7}] * 1000, laps=1),
}
EVERY = list(_SETUPS)
SMALL = EVERY[:-2]


@cache
def setup_of(name):
    return _SETUPS[name]()


class Heckler(RandomBot):
    """Says something nasty beside two moves, and then crashes."""

    said = 0

    def choose(self, position):
        self.said += 1
        if self.said > 2:
            raise BotFault("crash", f"detail {NASTY}", f"first line\nstderr {NASTY}")
        self.info = f"info {NASTY}"
        return super().choose(position)


def play(name, seats=2, seed="1", watcher=None, players=None):
    players = players or [RandomBot() for _ in range(seats)]
    names = NAMES[: len(players)]
    if watcher is None:
        return play_game(setup_of(name), players, names, seed)
    watcher.begin(seed)
    record = play_game(setup_of(name), players, names, seed, watcher.watch, watcher.listen)
    watcher.end(record)
    return record
