"""What solving and reviewing give. These types are also the JSON output and its schema.

Chances, luck and costs are in win share: a win is 1, and a win shared by m is 1/m.
"""

from msgspec import Struct


class Solution(Struct, frozen=True):
    """Exact figures for a set-up. Each is null where it is not known exactly.

    - `expected_turns`: the turns that one car alone needs, under best play.
    - `win_chance`: each of the `players` seats' chance under best play.
    - `unsolved`: what is missing and why, in words; null if nothing is.
    """

    expected_turns: float | None
    win_chance: list[float] | None
    players: int
    unsolved: str | None


class TurnChances(Struct, frozen=True):
    """One turn of `seat`. The lists are by seat.

    - `chances`: the winning chances as the turn begins.
    - `luck`: what the dice of this turn gave to each seat, or took from it.
    """

    round: int
    seat: int
    chances: list[float]
    luck: list[float]


class Mistake(Struct, frozen=True):
    """A move of `seat` that cost it winning chance.

    - `decision`: the index among the record's moves.
    - `turn`: the index among the review's turns.
    - `kind`: the kind of decision, such as `move` or `play`.
    - `played`, `better`: the move made and the best one, in words.
    """

    decision: int
    turn: int
    round: int
    seat: int
    kind: str
    played: str
    better: str
    cost: float


class GameReview(Struct, frozen=True):
    """One game, judged. The lists of numbers are by seat.

    - `exact`: whether the values come from an exact solution. If not, they are estimates.
    - `turns`: every turn, in order, missed ones included.
    - `final`: the win shares.
    - `luck`: the totals. They include the roll for who starts, which is in no turn.
    - `given_away`: the chance lost in all of a seat's `decisions`, which do not count forfeits.
    - `mistakes`: in the order of play, leaving out those too slight to mention.
    """

    exact: bool
    bots: tuple[str, ...]
    turns: list[TurnChances]
    final: list[float]
    luck: list[float]
    given_away: list[float]
    decisions: list[int]
    mistakes: list[Mistake]


class WorstDecision(Struct, frozen=True):
    """A mistake, with the id of its game and the command that shows it."""

    game: str
    command: str
    mistake: Mistake


class BotReview(Struct, frozen=True):
    """One bot, judged over its games. `worst` has the dearest mistake first."""

    bot: str
    exact: bool
    games: int
    decisions: int
    win_share: float
    luck_per_game: float
    given_away_per_game: float
    given_away_per_decision: float
    worst: list[WorstDecision]
