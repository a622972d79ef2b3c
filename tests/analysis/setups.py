"""Set-ups for the tests of analysis: small, odd and random ones."""

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.engine.loading import load_rules, restore
from raceway_cli.errors import BadInput
from raceway_cli.players.builtin import make_builtin
from raceway_cli.players.referee import play_game

CHUTES = "tournaments/chutes-and-ladders.yaml"
COLORS = ["red", "blue", "green", "yellow", "white", "purple", *(f"c{n}" for n in range(10))]
LANES = [
    ["red 2", "blue 2", "green 3", "red 2", "blue 1"],
    ["blue 3", "green 2", "tire 1", "blue 2", "red 2"],
]
SQUARES = ["blank", "blank", "miss", "blank", {"move": 3}, "blank", "back", "blank", {"skip": 2}]


def _set_up(game, board, options):
    return restore({"rules": load_rules(game).as_files()["rules"] | options, "board": board})


def monza(lanes=LANES, colors=3, **options):
    basics = {"colors": COLORS[:colors], "dice": 2, "players": {"min": 1, "max": colors}}
    return _set_up("monza", {"lanes": lanes}, basics | options)


def raceway(squares=SQUARES, **options):
    basics = {"laps": 2, "dice": 1, "sides": 4, "players": {"min": 1, "max": 8}}
    return _set_up("rolling-raceway", {"squares": squares}, basics | options)


def play(setup, bots, seed):
    """`bots` are players, or the names of built-ins."""
    players = [
        make_builtin(b, Evaluators(setup, len(bots))) if isinstance(b, str) else b for b in bots
    ]
    return play_game(setup, players, tuple("abcdefghijklmnop"[: len(bots)]), str(seed))


def random_setup(random):
    while True:
        try:
            return random.choice([_random_monza, _random_raceway])(random)
        except BadInput:
            continue


def _random_monza(random):
    colors, length = random.choice([2, 3, 4, 6]), random.choice([1, 4, 12])
    # The last color is on the dice but may be missing from the board.
    words = [*COLORS[: random.randint(colors - 1, colors)] * 3, "tire"]
    return monza(
        [random.choices(words, k=length) for _ in range(random.randint(1, 3))],
        colors,
        dice=random.choice([1, 2, 4]),
        path=random.choice(["free", "longest"]),
        accelerators=random.random() < 0.4,
        rerolls=random.choice([0, 0, 1, 3]),
        turbo_dice=random.choice([0, 1, 2]),
        bonus_move=random.random() < 0.5,
        max_rounds=random.choice([1, 3, 200]),
    )


def _random_raceway(random):
    names = ["blank", "attack", "defense", "utility", "bandit", "nitrous", "miss", "back"]
    squares = [*names, {"move": random.randint(-30, 30) or 1}, {"skip": 100}]
    dice, sides = random.choice([(1, 2), (2, 6), (3, 4), (6, 1_000_000)])
    return raceway(
        random.choices(squares, k=random.choice([1, 6, 25])),
        laps=random.choice([1, 3]),
        dice=dice,
        sides=sides,
        first=random.choice(["highest-roll", "seat-order"]),
        finish=random.choice(["pass", "stay"]),
        chain=random.random() < 0.5,
        max_rounds=random.choice([1, 3, 40]),
    )


def random_house_rules(random, with_cards=True):
    """A short race that is thick with house rules."""
    squares = ["blank", "miss", "back", {"move": 3}, {"repeat": True}, {"again": 1}, {"again": 2}]
    squares += [{"goto": random.randrange(8)}, "blank"]
    if with_cards:
        squares += ["bandit", "bandit", "attack", "defense", "utility"]
    hand = {"attack": 2, "defense": 3, "utility": 1} if with_cards else {}
    return raceway(
        random.choices(squares, k=8),
        sides=3,
        players={"min": 1, "max": 3},
        finish=random.choice(["pass", "stay", "bounce", "bounce"]),
        chain=random.random() < 0.7,
        again_on=random.choice([[], [3], [3], [1, 2, 3]]),
        starting_cards=hand,
        max_rounds=4 if with_cards else 1000,
    )
