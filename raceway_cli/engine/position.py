"""A position of any game, as a value that can be copied and stepped.

A position is always waiting for dice, waiting for a decision, or over. It holds no seed: whoever
steps it says how the dice fall. A decision with one legal move is made at once, so nobody is asked.

A game keeps its position in whatever form is quickest, and shows it as a `state`, which is what
bots are sent. The state is made when it is first asked for, and from then on follows the position.

To a game, a roll is one number below `rolls()`, each as likely as any other. Many numbers may mean
the same thing, so users see only the distinct outcomes, such as the total of two dice.
"""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any, Final, SupportsIndex

from raceway_cli.engine.decision import Decision
from raceway_cli.engine.events import Event, Forfeited, Observer
from raceway_cli.engine.outcome import Ending, Outcome, win_shares
from raceway_cli.errors import BadInput

Policy = Callable[[Any], Any]
"""A way to play: from a position, which it leaves as it is, to the index of a legal move."""
Watcher = Callable[[Event, "Position"], None]
"""Hears each event, once the position shows it."""

_FEW_ROLLS: Final = 2**24  # a float's 53 bits are as good as uniform over this many


class Position:
    """A moment of a game. Step it in place with `play`, `roll` or `sample`; `copy` it to keep it.

    while not position.outcome:
        if position.decision:
            position.play(0)
        else:
            position.sample(rng)
    """

    def __init__(self, setup: Any, players: int) -> None:
        self.setup = setup
        self.players = players
        self.outcome: Outcome | None = None
        self.round = 0
        self.first = 0  # the seat that has the first turn of each round
        self.out = 0  # the seats that have forfeited, as a bit for each
        # The decision, if there is one: who is asked what, and the number of legal moves.
        self.seat = 0
        self.kind = ""
        self.choices = 0
        self.watch: Watcher | None = None
        self._state: Any = None
        self._decision: Decision | None = None

    @property
    def state(self) -> Any:
        """The position as bots see it. It moves on as the position is stepped."""
        if self._state is None:
            self._state = self.new_state()
        return self._state

    @property
    def legal(self) -> Sequence[Any]:
        """The legal moves, which are none unless a decision is due."""
        return self.legal_moves() if self.choices else ()

    @property
    def decision(self) -> Decision | None:
        """The question that is waiting, or None if dice are due or the game is over."""
        if self._decision is None:
            self._decision = self.new_decision()
        return self._decision

    def play(self, index: SupportsIndex) -> None:
        """Make the legal move at `index`."""
        self.apply_move(self.checked_move(index))
        self.settle()

    def forfeit(self) -> None:
        """Take the player who is being asked out of the game."""
        self._expect_decision()
        self.apply_forfeit()
        self.settle()

    def chances(self) -> Iterator[tuple[Hashable, float]]:
        """The distinct outcomes of the dice that are due, each with its probability."""
        self._expect_dice()
        return self.outcomes()

    def roll(self, outcome: Hashable) -> None:
        """Let the dice fall as one of the outcomes in `chances`."""
        self._expect_dice()
        number = self.number_of(outcome)
        if number is None:
            raise ValueError(f"{outcome!r} is no outcome of these dice; `chances()` lists them")
        self.apply_roll(number)
        self.settle()

    def sample(self, rng: Any) -> None:
        """Roll the dice that are due with a `random.Random`."""
        self._expect_dice()
        rolls = self.rolls()
        if rolls < _FEW_ROLLS:
            fraction: float = rng.random()
            self.apply_roll(int(fraction * rolls))
        else:
            self.apply_roll(rng.randrange(rolls))
        self.settle()

    def copy(self) -> "Position":
        """The same position, which goes its own way."""
        other = self.duplicate()
        other.outcome = self.outcome
        other.round = self.round
        other.first = self.first
        other.out = self.out
        other.seat = self.seat
        other.kind = self.kind
        other.choices = self.choices
        return other

    def after(self, index: SupportsIndex) -> "Position":
        """A copy in which the legal move at `index` has been made."""
        other = self.copy()
        other.play(index)
        return other

    def rollouts(
        self, n: SupportsIndex, seed: object, policy: Policy | str = "greedy"
    ) -> list[float]:
        """Each seat's mean win share over `n` games played on from here.

        The policy is "greedy", "random", or a function from a position to an index.
        """
        games, rng = operator.index(n), Random(str(seed))
        if games < 1:
            raise BadInput(f"rollouts: n must be at least 1, not {games}")
        choose = self._named_policy(policy, rng) if isinstance(policy, str) else policy
        won = [0.0] * self.players
        for _ in range(games):
            position = self.copy()
            while position.outcome is None:
                if position.choices:
                    position.play(choose(position))
                else:
                    position.sample(rng)
            for seat, share in enumerate(position.win_shares()):
                won[seat] += share
        return [total / games for total in won]

    def win_shares(self) -> tuple[float, ...]:
        """Each seat's share of the win, in a game that is over."""
        if self.outcome is None:
            raise ValueError("the game is not over")
        return _win_shares(self.outcome.ranks, self.out)

    def __copy__(self) -> "Position":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Position":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        saved = self.copy().state, self.save_turn(), self.outcome
        return _unpickle, (self.setup, self.players, *saved)

    def __repr__(self) -> str:
        waiting = f"seat {self.seat} to decide `{self.kind}`" if self.choices else "dice due"
        return f"<Position of {self.setup.title}: round {self.round}, {self.outcome or waiting}>"

    # What the engine and the games share. None of it checks its arguments.

    def checked_move(self, index: SupportsIndex) -> int:
        """`index` as a plain integer. Raises ValueError unless it is that of a legal move."""
        move = index if isinstance(index, int) else operator.index(index)
        if not 0 <= move < self.choices:
            self._expect_decision()
            raise ValueError(f"there is no move {move} among {self.choices} legal moves")
        return move

    def new_decision(self) -> Decision | None:
        """What `decision` is, made anew."""
        if not self.choices:
            return None
        if self._state is None:
            self._state = self.new_state()
        return Decision(self.seat, self.kind, self._state, self.legal_moves())

    def roll_on(self, seed: str) -> None:
        """Finish a step as `settle` does, and roll a seed's dice up to the next decision."""
        while self.choices < 2 and self.outcome is None:
            if self.choices:
                self.apply_move(0)
            else:
                self.apply_roll(self.keyed_roll(seed))
        self._decision = None
        if self._state is not None:
            self.update_state(self._state)

    def settle(self) -> None:
        """Finish a step: make the forced moves, and bring the state up to date."""
        while self.choices == 1:
            self.apply_move(0)
        self._decision = None
        if self._state is not None:
            self.update_state(self._state)

    def tell(self, event: Event) -> None:
        """Pass an event on. Callers look at `watch` first, so as not to build it for nobody."""
        if self.watch is not None:
            if self._state is not None:
                self.update_state(self._state)
            self.watch(event, self)

    def is_out(self, seat: int) -> bool:
        """Whether a seat has forfeited."""
        return self.out >> seat & 1 == 1

    def leave(self, seats: Sequence[int]) -> bool:
        """Take seats out of the game, and end it if at most one is left. Says if it goes on."""
        for seat in seats:
            self.out |= 1 << seat
            self.tell(Forfeited(seat))
        if seats and self.players - self.out.bit_count() <= 1:
            self.end("forfeit")
        return self.outcome is None

    def end(self, ending: Ending) -> None:
        """End the game. Those who forfeited come last, and the order of seats breaks no tie."""
        scores = [None if self.is_out(seat) else self.score(seat) for seat in range(self.players)]
        ranks = []
        for score in scores:
            rank = 1
            for other in scores:
                if other is not None and (score is None or other > score):
                    rank += 1
            ranks.append(rank)
        self.choices = 0
        self.outcome = Outcome(tuple(ranks), self.round, ending)

    def _expect_decision(self) -> None:
        if not self.choices:
            raise ValueError("the game is over" if self.outcome else "dice are due, not a move")

    def _expect_dice(self) -> None:
        if self.choices or self.outcome is not None:
            raise ValueError("the game is over" if self.outcome else "a move is due, not dice")

    def _named_policy(self, name: str, rng: Random) -> Policy:
        if name not in ("greedy", "random"):
            raise BadInput(f"rollouts: the policy is greedy, random or a function, not {name!r}")
        greedy: Policy | None = self.setup.greedy() if name == "greedy" else None
        return greedy or (lambda position: int(rng.random() * position.choices))

    # What each game provides.

    def begin(self, absent: Sequence[int]) -> None:
        """Go from the line-up to the first dice or decision, without the `absent` seats."""
        raise NotImplementedError

    def legal_moves(self) -> Sequence[Any]:
        """The moves of the decision that is due, as bots see them."""
        raise NotImplementedError

    def apply_move(self, index: int) -> None:
        """Make a move, and go on to the next dice or decision, be it a forced one."""
        raise NotImplementedError

    def apply_forfeit(self) -> None:
        """Go on without the seat that is being asked."""
        raise NotImplementedError

    def rolls(self) -> int:
        """How many equally likely ways the dice that are due can fall."""
        raise NotImplementedError

    def keyed_roll(self, seed: str) -> int:
        """The number that a game of this seed rolls here."""
        raise NotImplementedError

    def apply_roll(self, number: int) -> None:
        """Let the dice fall, and go on to the next dice or decision, be it a forced one."""
        raise NotImplementedError

    def outcomes(self) -> Iterator[tuple[Hashable, float]]:
        """What `chances` returns. It must not change when the position is stepped."""
        raise NotImplementedError

    def outcome_of(self, number: int) -> Hashable:
        """The outcome that a number means here."""
        raise NotImplementedError

    def number_of(self, outcome: Any) -> int | None:
        """A number that means this outcome, or None if the dice cannot show it."""
        raise NotImplementedError

    def score(self, seat: int) -> int:
        """What ranks a seat at the end: the higher the better."""
        raise NotImplementedError

    def duplicate(self) -> "Position":
        """A new position with a copy of the game's own fields."""
        raise NotImplementedError

    def new_state(self) -> Any:
        """The position as bots see it."""
        raise NotImplementedError

    def update_state(self, state: Any) -> None:
        """Bring a state from `new_state` up to date."""
        raise NotImplementedError

    def save_turn(self) -> Any:
        """What the state does not show: how far the turn has come."""
        raise NotImplementedError

    def load(self, state: Any, turn: Any) -> None:
        """Become the position of a state, and of what `save_turn` returned."""
        raise NotImplementedError


def watching_states(observer: Observer) -> Watcher:
    """A watcher that shows an observer the state in place of the position."""
    return lambda event, position: observer(event, position.state)


@lru_cache(1024)
def _win_shares(ranks: tuple[int, ...], out: int) -> tuple[float, ...]:
    return win_shares(ranks, [seat for seat in range(len(ranks)) if out >> seat & 1])


def _unpickle(setup: Any, players: int, state: Any, turn: Any, outcome: Outcome | None) -> Position:
    position: Position = setup.line_up(players)
    position.load(state, turn)
    if outcome is not None:
        position.choices, position.outcome = 0, outcome
    return position
