"""Small games that open in a chosen position, with chosen dice.

The dice are the real ones: a scene tries seeds until one rolls what the test asks for. Rolls are
given by purpose, for seat 0 in round 1, or as "seat/round/purpose".
"""

from copy import deepcopy
from itertools import count

from raceway_cli.games.dice import chance, faces
from raceway_cli.games.events import TurnBegan
from raceway_cli.games.loading import load_rules, restore
from raceway_cli.games.record import Record

BASIC_RULES = {game: load_rules(game).as_files()["rules"] for game in ("monza", "rolling-raceway")}
COLORS = BASIC_RULES["monza"]["colors"]


def set_up(game, board, **options):
    rules = BASIC_RULES[game] | {"players": {"min": 1, "max": 4}} | options
    return restore({"rules": rules, "board": board})


def seed_rolling(rolls, sides):
    """The first seed whose dice, in any order, are those in `rolls`. Faces count from 0."""
    wanted = [
        (key.split("/") if "/" in key else (0, 1, key), sorted(dice)) for key, dice in rolls.items()
    ]
    return next(
        seed
        for seed in map(str, count())
        if all(sorted(faces(chance(seed, *key), len(dice), sides)) == dice for key, dice in wanted)
    )


class Scene:
    def __init__(self, setup, cars, seed, absent):
        self.events = []
        self._cars = cars
        self._turns = []
        self.game = setup.new_game(len(cars), seed, absent, self._watch)

    def _watch(self, event, state):
        self.events.append(event)
        if not isinstance(event, TurnBegan):
            return
        if not self._turns:
            for car, fields in zip(state.cars, self._cars, strict=True):
                for name, value in fields.items():
                    setattr(car, name, value)
        self._turns.append(deepcopy(state))

    @property
    def asked(self):
        return self.game.decision.seat, self.game.decision.kind

    @property
    def outcome(self):
        outcome = self.game.outcome
        return outcome and (outcome.ending, outcome.ranks, outcome.rounds)

    def legal(self, *fields):
        """The named fields of each legal move."""
        moves = [tuple(getattr(move, name) for name in fields) for move in self.game.decision.legal]
        return moves if len(fields) > 1 else [move[0] for move in moves]

    def choose(self, **fields):
        """Make the one legal move that has these fields."""
        [index] = [
            index
            for index, move in enumerate(self.game.decision.legal)
            if all(getattr(move, name) == value for name, value in fields.items())
        ]
        self.game.play(index)
        return self

    def forfeit(self):
        self.game.forfeit()
        return self

    def after(self, field, turn=1):
        """A field of every car, as that turn left it."""
        if len(self._turns) > turn:
            state = self._turns[turn]
        else:
            assert self.game.outcome, f"turn {turn} waits for {self.asked}"
            state = self.game.state
        return [getattr(car, field) for car in state.cars]

    def happened(self, kind):
        return [event for event in self.events if type(event).__name__ == kind]


def monza(lanes, cars, rolls, absent=(), **options):
    """A lane is "red, blue 2". A car is its space, or its fields. A roll is "red red"."""
    rolls = {"roll": rolls} if isinstance(rolls, str) else rolls
    rolls = {key: [COLORS.index(color) for color in dice.split()] for key, dice in rolls.items()}
    board = {"lanes": [lane.split(", ") for lane in lanes]}
    setup = set_up("monza", board, dice=len(next(iter(rolls.values()))), **options)
    cars = [car if isinstance(car, dict) else {"space": car} for car in cars]
    cars = [car | {"progress": setup.board.spaces[car["space"]].front} for car in cars]
    return Scene(setup, cars, seed_rolling(rolls, len(COLORS)), absent)


def hand(attack=0, defense=0, utility=0):
    return {"attack": attack, "defense": defense, "utility": utility}


def car(progress=0, shield=False, skips=0, **cards):
    return {"progress": progress, "shield": shield, "skips": skips, "cards": hand(**cards)}


def raceway(board, cars, rolls, absent=(), seed=None, **options):
    """Two laps of 20 squares with one die. `board` has the squares that are not blank, by index.

    A car is its progress, or a `car()`. A roll is its pips, or a list of them.
    """
    options = {"dice": 1, "laps": 2, "first": "seat-order"} | options
    squares = [board.get(index, "blank") for index in range(20)]
    setup = set_up("rolling-raceway", {"squares": squares}, **options)
    rolls = rolls if isinstance(rolls, dict) else {"roll": rolls}
    rolls = {key: dice if isinstance(dice, list) else [dice] for key, dice in rolls.items()}
    rolls = {key: [pips - 1 for pips in dice] for key, dice in rolls.items()}
    cars = [fields if isinstance(fields, dict) else {"progress": fields} for fields in cars]
    cars = [c | {"lap": c["progress"] // 20 + 1, "square": c["progress"] % 20} for c in cars]
    return Scene(setup, cars, seed or seed_rolling(rolls, 6), absent)


def first_moves(setup, players=2, seed="1"):
    """The record of a game in which everyone makes the first legal move."""
    game, moves = setup.new_game(players, seed), []
    while game.decision:
        moves.append(0)
        game.play(0)
    return Record(setup, seed, tuple("abcdefgh"[:players]), moves, [], {}, game.outcome)
