"""Games gone over turn by turn: the chances, the luck, and the moves that gave chance away."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nlargest

from msgspec import structs

from raceway_cli.analysis.decisions import decision_line, with_values
from raceway_cli.analysis.mistakes import is_mistake
from raceway_cli.analysis.reports import BotReview, GameReview, Mistake, TurnChances, WorstDecision
from raceway_cli.engine.evaluator import Evaluator, first_best, rounded, sum_by_seat
from raceway_cli.engine.events import Event, TurnBegan
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record

WORST = 10  # decisions that are singled out

Observer = Callable[[Position, int, int, float], None]
"""It is told of each decision: the position, the move played, the best one, and the cost."""


def review_game(
    record: Record,
    evaluator: Evaluator,
    game: str | None = None,
    observe: Observer | None = None,
    brief: bool = False,
) -> GameReview:
    """Go over one game, whose id is `game`. Raises BadRecord.

    In a `brief` review, a mistake's line has the best move, but not the turn or the values.
    """
    players = len(record.bots)
    began: list[tuple[int, int, list[float]]] = []
    rolls: list[list[Sequence[float]]] = [[]]  # before the first turn, and then by turn

    def watch(event: Event, position: Position) -> None:
        if isinstance(event, TurnBegan):
            chances = [rounded(min(max(c, 0), 1)) for c in evaluator.turn_chances(position)]
            began.append((position.round, event.seat, chances))
            rolls.append([])

    given_away, decisions, mistakes = [0.0] * players, [0] * players, []
    number = -1  # of the decision, among the record's moves
    lucks, all_values = _judged(record, evaluator)
    for position, _, move in record.follow(record.opening(watch)):
        if not position.choices:
            if luck := next(lucks):
                rolls[-1].append(luck)
            continue
        number += 1
        if move is None:
            continue
        seat, values = position.seat, next(all_values)
        best = first_best(values)
        cost = rounded(max(values[best] - values[move], 0))
        given_away[seat] += cost
        decisions[seat] += 1
        if observe:
            observe(position, move, best, cost)
        if is_mistake(position, move, best, cost, evaluator, record.outcome):
            played, better = (
                record.setup.describe(position.legal[i], record.bots) for i in (move, best)
            )
            when = number, len(began) - 1, position.round
            line = decision_line(record, game, position, move, decisions[seat] - 1)
            if brief:
                line = structs.replace(line, turn={}, best=[best])
            else:
                line = with_values(line, values, evaluator.exact)
            why = _why(position, move, best, values, record.bots)
            mistakes.append(
                Mistake(*when, seat, position.kind, played, better, cost, line, why=why)
            )

    return GameReview(
        exact=evaluator.exact,
        bots=record.bots,
        turns=[
            TurnChances(*turn, _total(luck, players))
            for turn, luck in zip(began, rolls[1:], strict=True)
        ],
        final=list(record.win_shares()),
        luck=_total([luck for turn in rolls for luck in turn], players),
        given_away=list(map(rounded, given_away)),
        decisions=decisions,
        mistakes=mistakes,
        weights=evaluator.weights,
    )


def _why(
    position: Position, move: int, best: int, values: Sequence[float], names: Sequence[str]
) -> str:
    """What the best move would have led to."""
    was, would = (rounded(min(max(values[index], 0), 1)) for index in (move, best))
    facts = position.setup.explain(position.copy(), move, best, names)
    return f"{facts} The chance to win would be {would:.1%}, not {was:.1%}.".lstrip()


def _judged(
    record: Record, evaluator: Evaluator
) -> tuple[Iterator[Sequence[float] | None], Iterator[Sequence[float]]]:
    """The luck of each roll, and the values at each decision that was no forfeit."""
    steps = [(at.copy(), dice, move) for at, dice, move in record.follow(record.opening())]
    lucks = evaluator.lucks((at, dice) for at, dice, _ in steps if not at.choices)
    values = evaluator.each_move_values([at for at, _, move in steps if move is not None])
    return iter(lucks), iter(values)


def review_bot(
    name: str,
    reviews: Iterable[tuple[str, GameReview]],
    command: Callable[[str], str],
    worst: int = WORST,
) -> BotReview:
    """One bot over many games, which come with their ids. `command` says how to show an id."""
    exact, weights, games, decisions = True, None, 0, 0
    won = luck = given_away = 0.0
    costliest: list[tuple[str, Mistake]] = []
    for game, review in reviews:
        for seat in (seat for seat, bot in enumerate(review.bots) if bot == name):
            exact &= review.exact
            weights = review.weights
            games += 1
            decisions += review.decisions[seat]
            won += review.final[seat]
            luck += review.luck[seat]
            given_away += review.given_away[seat]
            costliest += [(game, mistake) for mistake in review.mistakes if mistake.seat == seat]
            costliest = nlargest(worst, costliest, key=lambda entry: entry[1].cost)
    return BotReview(
        bot=name,
        exact=exact,
        games=games,
        decisions=decisions,
        win_share=rounded(won / max(games, 1)),
        luck_per_game=rounded(luck / max(games, 1)),
        given_away_per_game=rounded(given_away / max(games, 1)),
        given_away_per_decision=rounded(given_away / max(decisions, 1)),
        worst=[WorstDecision(game, command(game), mistake) for game, mistake in costliest],
        weights=weights,
    )


def _total(lucks: list[Sequence[float]], players: int) -> list[float]:
    return list(map(rounded, sum_by_seat(lucks, players)))
