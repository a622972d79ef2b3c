"""Random moves and forfeits, on random boards under random rules, with one checker for both."""

from copy import deepcopy
from itertools import pairwise, product
from random import Random

import msgspec
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from raceway_cli import check_game
from raceway_cli.engine.loading import restore
from raceway_cli.engine.record import Fault, Record
from raceway_cli.errors import BadInput
from tests.games import naive_monza
from tests.games.scenes import COLORS, set_up

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=list(HealthCheck),
)
seeds = st.integers(0, 2**32).map(Random)


def random_monza(rng):
    colors = rng.sample(COLORS, rng.randint(2, 4))
    length, lanes = rng.randint(2, 20), []
    for _ in range(rng.randint(1, 4)):
        edges = [0, *(edge for edge in range(1, length) if rng.random() < 0.5), length]
        kinds = [*colors * 3, "tire"]
        lanes.append([f"{rng.choice(kinds)} {front - back}" for back, front in pairwise(edges)])
    options = {
        "colors": colors,
        "players": {"min": 1, "max": len(colors)},
        "dice": rng.randint(1, 4),
        "path": rng.choice(["free", "longest"]),
        "accelerators": rng.random() < 0.5,
        "rerolls": rng.randint(0, 2),
        "turbo_dice": rng.randint(0, 2),
        "bonus_move": rng.random() < 0.5,
        "max_rounds": rng.choice([2, 30]),
    }
    try:
        return set_up("monza", {"lanes": lanes}, **options)
    except BadInput as error:
        assert "dead end" in str(error)
        reject()


def random_raceway(rng):
    def one_of(*keys):
        return {rng.choice(keys): rng.randint(1, 3)}

    def card_set():
        if rng.random() < 0.3:
            return {"guard": rng.choice(["ignore", "reverse", "shield"])}
        return one_of("add", "dice", "stun", "add_if_shared", "push", "steal")

    kinds = ["attack", "defense", "utility"]
    names = [*kinds * 3, "blank", "blank", "bandit", "forward", "back", "miss"]
    squares = [*rng.choices(names, k=rng.randint(1, 20)), *["nitrous"] * rng.choice([0, 2, 3])]
    squares += [{"move": rng.randint(-30, 9)}, one_of("skip", "move")]
    rng.shuffle(squares)
    options = {
        "players": {"min": 1, "max": rng.randint(1, 8)},
        "laps": rng.randint(1, 6),
        "dice": rng.randint(1, 2),
        "sides": rng.randint(2, 6),
        "first": rng.choice(["highest-roll", "seat-order"]),
        "finish": rng.choice(["pass", "stay"]),
        "chain": rng.random() < 0.7,
        "max_rounds": rng.choice([3, 30]),
        "cards": {kind: [card_set() for _ in range(rng.randint(1, 3))] for kind in kinds},
    }
    return set_up("rolling-raceway", {"squares": squares}, **options)


def check_random_game(setup, rng, check_decision):
    """Play a game, and check all that holds of any game."""
    players, seed = rng.randint(1, setup.rules.players.max), str(rng.random())
    names = tuple(f"bot{seat}" for seat in range(players))
    faults = [Fault(seat, "start", "") for seat in range(players) if rng.random() < 0.05]
    frozen, moves, seen = {}, [], []

    def watch(event, state):
        assert names[event.seat] in event.tell(names)
        assert event.seat not in frozen
        if type(event).__name__ == "Forfeited":
            frozen[event.seat] = deepcopy(state.cars[event.seat])

    game = setup.new_game(players, seed, [fault.seat for fault in faults], watch)
    while decision := game.decision:
        assert not game.state.cars[decision.seat].out
        assert len(set(map(msgspec.json.encode, decision.legal))) == len(decision.legal) > 1
        assert {type(move) for move in decision.legal} == {setup.move_types[decision.kind]}
        check_decision(setup, decision)
        seen.append(msgspec.json.encode(decision))
        if rng.random() < 0.02:
            faults.append(Fault(decision.seat, "crash", "", len(moves)))
            moves.append(None)
            game.forfeit()
        else:
            moves.append(rng.randrange(len(decision.legal)))
            assert setup.describe(decision.legal[moves[-1]], names)
            game.play(moves[-1])

    assert {seat: car for seat, car in enumerate(game.state.cars) if car.out} == frozen
    assert set(frozen) == {fault.seat for fault in faults}
    check_outcome(game.outcome, game.state.cars, setup.rules.max_rounds)

    # Unwatched, and from the rules as they are stored, it is the same game.
    restored = restore(setup.as_files())
    assert restored.digest == setup.digest
    record = Record(restored, seed, names, moves, faults, {}, game.outcome)
    again = record.opening()
    asked = (again.decision for _ in record.follow(again) if again.decision)
    assert [msgspec.json.encode(decision) for decision in asked] == seen
    assert again.state == game.state


def check_outcome(outcome, cars, max_rounds):
    def place(car):
        return (0, 0, 0) if car.out else (1, car.progress, -(getattr(car, "finished", 0) or 0))

    assert outcome.ranks == tuple(1 + sum(place(b) > place(a) for b in cars) for a in cars)
    racing = sum(not car.out for car in cars)
    assert (outcome.ending == "forfeit") == (racing <= 1 and racing < len(cars))
    assert outcome.rounds <= max_rounds
    assert outcome.ending != "round-limit" or outcome.rounds == max_rounds


def check_monza(setup, decision):
    legal = [msgspec.structs.asdict(move) for move in decision.legal]
    assert legal == naive_monza.legal_moves(setup, decision)
    spaces, cars = setup.board.spaces, decision.state.cars
    if decision.kind == "move":
        assert len(legal) <= setup.most_moves(2)
    for car in cars:
        assert (car.progress, car.finished is None) == (
            spaces[car.space].front,
            spaces[car.space].color != "finish",
        )
        assert spaces[car.space].color != "tire"
    if decision.kind != "turbo":
        taken = [car.space for car in cars if not car.out and spaces[car.space].lane is not None]
        assert len(set(taken)) == len(taken)


def check_raceway(setup, decision):
    size, cars = len(setup.board.squares), decision.state.cars
    for car in cars:
        assert 0 <= car.progress < size * setup.rules.laps
        assert (car.lap - 1, car.square) == divmod(car.progress, size)
        assert min(car.skips, *car.cards.values()) >= 0
    held = cars[decision.seat].cards
    if decision.kind == "play":
        assert (decision.seat, cars[decision.seat].skips) == (decision.state.turn, 0)
        assert all(move.count <= held[move.card] for move in decision.legal[1:])
        return
    racing = [car.progress for car in cars if not car.out]
    assert cars[decision.seat].progress == max(racing)
    assert {cars[move.to].progress for move in decision.legal} == {min(racing)}
    half = -(-sum(held.values()) // 2)
    splits = [s for s in product(*(range(n + 1) for n in held.values())) if sum(s) == half]
    assert [tuple(move.give.values()) for move in decision.legal] == splits


@seeded
@given(seeds)
def test_monza(rng):
    check_random_game(random_monza(rng), rng, check_monza)


@seeded
@given(seeds)
def test_rolling_raceway(rng):
    check_random_game(random_raceway(rng), rng, check_raceway)


@settings(seeded, max_examples=40)
@given(seeds, st.sampled_from([random_monza, random_raceway]))
def test_random_set_ups_pass_the_public_checker(rng, random_setup):
    check_game(random_setup(rng), games=1, seed=rng.random())
