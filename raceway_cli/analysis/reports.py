"""What solving and reviewing give. These types are also the JSON output and its schema.

Chances, luck and costs are in win share: a win is 1, and a win shared by m is 1/m.
"""

from typing import Literal

from msgspec import Struct

from raceway_cli.analysis.decisions import DecisionLine
from raceway_cli.engine.evaluator import RaceLength

Grouping = Literal["decision", "phase", "move"]


class Solution(Struct, frozen=True):
    """Exact figures for a set-up. Each is null where it is not known exactly.

    - `expected_turns`: the turns that one car alone needs, under best play and with no round limit.
    - `past_round_limit`: the chance that it is still racing after `max_rounds`.
    - `win_chance`: each of the `players` seats' chance under best play.
    - `turns`, `rounds`: the length of that car's race, and of a game of two or more `players`.
    - `unsolved`: what is missing and why, in words; null if nothing is.
    """

    expected_turns: float | None
    win_chance: list[float] | None
    players: int
    unsolved: str | None
    past_round_limit: float | None = None
    turns: RaceLength | None = None
    rounds: RaceLength | None = None


class TurnChances(Struct, frozen=True):
    """One turn of `seat`. The lists are by seat.

    - `chances`: the winning chances as the turn begins.
    - `luck`: what the dice of this turn gave to each seat, or took from it.
    """

    round: int
    seat: int
    chances: list[float]
    luck: list[float]


class Alternative(Struct, frozen=True):
    """Another move than the one played, and how it did in so many `games` on the same dice.

    - `move`, `told`: its index among the legal moves, and the move in words.
    - `gain`: the win share that it gained on the move played, with luck taken out.
    - `error`: half of the gain's 95% interval; null if all the games gave the same.
    """

    move: int
    told: str
    games: int
    gain: float
    error: float | None


class Mistake(Struct, frozen=True):
    """A move of `seat` that cost it winning chance.

    - `decision`: the index among the record's moves.
    - `turn`: the index among the review's turns.
    - `kind`: the kind of decision, such as `move` or `play`.
    - `played`, `better`: the move made and the best one, in words.
    - `line`: the position, as `raceway bot test` takes it.
    - `rollouts`: the best other moves, if they were played out.
    - `why`: what the best move would have led to, in a sentence or two.
    """

    decision: int
    turn: int
    round: int
    seat: int
    kind: str
    played: str
    better: str
    cost: float
    line: DecisionLine
    rollouts: list[Alternative] = []
    why: str = ""


class GameReview(Struct, frozen=True):
    """One game, judged. The lists of numbers are by seat.

    - `exact`: whether the values come from an exact solution. If not, they are estimates.
    - `weights`: the hash of the trained weights that estimated them; null if none did.
    - `turns`: every turn, in order, missed ones included.
    - `final`: the win shares.
    - `luck`: the totals. They include the roll for who starts, which is in no turn.
    - `given_away`: the chance lost in all of a seat's `decisions`, which do not count forfeits.
    - `mistakes`: in the order of play, leaving out losses within the evaluator's own error.
    """

    exact: bool
    bots: tuple[str, ...]
    turns: list[TurnChances]
    final: list[float]
    luck: list[float]
    given_away: list[float]
    decisions: list[int]
    mistakes: list[Mistake]
    weights: str | None = None


class WorstDecision(Struct, frozen=True):
    """A mistake, with the id of its game and the command that shows it."""

    game: str
    command: str
    mistake: Mistake


class Swap(Struct, frozen=True):
    """A kind of move that was `played` where another was `better`, and the `elo` that this lost."""

    played: str
    better: str
    elo: float


class Loss(Struct, frozen=True):
    """What a bot gives away in one `group` of its decisions, as they are divided `by` something.

    - `elo`: the chance given away in a game, as the Elo that it is worth among equal bots.
    - `error`: half of its 95% interval; null if all the deals gave the same.
    - `swaps`: the costliest ways in which it was lost.
    """

    by: Grouping
    group: str
    decisions: int
    elo: float
    error: float | None
    swaps: list[Swap]


class BotReview(Struct, frozen=True):
    """One bot, judged over its games. `worst` has the dearest mistake first.

    `losses` is empty unless `--by` asks for them."""

    bot: str
    exact: bool
    games: int
    decisions: int
    win_share: float
    luck_per_game: float
    given_away_per_game: float
    given_away_per_decision: float
    worst: list[WorstDecision]
    weights: str | None = None
    losses: list[Loss] = []
