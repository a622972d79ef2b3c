"""Small games that open in a chosen position, with chosen dice.

Rolls are given by the key that the seeded dice would have: a purpose, for seat 0 in round 1, or
"seat/round/purpose". Any other roll comes from a seed.
"""

from copy import deepcopy
from itertools import count

from msgspec.structs import replace

from raceway_cli.engine.dice import dice_number, faces, number_showing
from raceway_cli.engine.events import TurnBegan
from raceway_cli.engine.loading import load_rules, restore
from raceway_cli.engine.record import Record

BASIC_RULES = {game: load_rules(game).as_files()["rules"] for game in ("monza", "rolling-raceway")}
COLORS = BASIC_RULES["monza"]["colors"]


def set_up(game, board, **options):
    rules = BASIC_RULES[game] | {"players": {"min": 1, "max": 4}} | options
    return restore({"rules": rules, "board": board})


def as_key(text):
    seat, round, purpose = text.split("/") if "/" in text else (0, 1, text)
    return int(seat), int(round), purpose


def seed_that_orders(rolls):
    """A seed with these rolls for who starts, which only the seeded dice make one by one."""
    wanted = {key: dice for key, dice in rolls.items() if key[2].startswith("order")}
    return next(
        seed
        for seed in map(str, count())
        if all(faces(dice_number(seed, *key), len(dice), 6) == dice for key, dice in wanted.items())
    )


class Scene:
    def __init__(self, setup, cars, rolls, absent, seed=None):
        """`rolls` has the faces of six-sided dice, from 0."""
        self.events = []
        self._turns = []
        self._rolls = {as_key(text): dice for text, dice in rolls.items()}
        self._seed = seed or seed_that_orders(self._rolls)
        self.position = position = setup.line_up(len(cars))
        state = deepcopy(position.state)
        state.cars = [replace(car, **fields) for car, fields in zip(state.cars, cars, strict=True)]
        position.load(state, position.save_turn())
        position.watch = self._watch
        position.begin(absent)
        self._roll_on()

    def _watch(self, event, position):
        self.events.append(event)
        if isinstance(event, TurnBegan):
            self._turns.append(deepcopy(position.state))

    def _roll_on(self):
        position = self.position
        position.settle()
        while not position.decision and not position.outcome:
            chosen = [number_showing(d, 6) for key, d in self._rolls.items() if self._is_due(key)]
            position.apply_roll(chosen[0] if chosen else position.keyed_roll(self._seed))
            position.settle()
        return self

    def _is_due(self, key):
        position = self.position
        return (
            position.round > 0
            and all(
                position.keyed_roll(seed) == dice_number(seed, *key) % position.rolls()
                for seed in "abcdefghijklmnop"
            )
            and position.rolls() > 1
        )

    @property
    def asked(self):
        return self.position.decision.seat, self.position.decision.kind

    @property
    def outcome(self):
        outcome = self.position.outcome
        return outcome and (outcome.ending, outcome.ranks, outcome.rounds)

    def legal(self, *fields):
        """The named fields of each legal move."""
        moves = [
            tuple(getattr(move, name) for name in fields) for move in self.position.decision.legal
        ]
        return moves if len(fields) > 1 else [move[0] for move in moves]

    def choose(self, **fields):
        """Make the one legal move that has these fields."""
        [index] = [
            index
            for index, move in enumerate(self.position.decision.legal)
            if all(getattr(move, name) == value for name, value in fields.items())
        ]
        self.position.play(index)
        return self._roll_on()

    def forfeit(self):
        self.position.forfeit()
        return self._roll_on()

    def after(self, field, turn=1):
        """A field of every car, as that turn left it."""
        if len(self._turns) > turn:
            state = self._turns[turn]
        else:
            assert self.position.outcome, f"turn {turn} waits for {self.asked}"
            state = self.position.state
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
    return Scene(setup, cars, rolls, absent)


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
    return Scene(setup, cars, rolls, absent, seed)


def first_moves(setup, players=2, seed="1"):
    """The record of a game in which everyone makes the first legal move."""
    game, moves = setup.new_game(players, seed), []
    while game.decision:
        moves.append(0)
        game.play(0)
    return Record(setup, seed, tuple("abcdefgh"[:players]), moves, [], {}, game.outcome)
