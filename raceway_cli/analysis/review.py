"""Games gone over turn by turn: the chances, the luck, and the moves that gave chance away."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from pathlib import Path
from typing import Any

from raceway_cli.analysis.judge import first_best
from raceway_cli.analysis.judges import best_judge
from raceway_cli.analysis.luck import DIGITS, total_luck
from raceway_cli.analysis.results import BotReview, GameReview, Mistake, TurnChances, WorstDecision
from raceway_cli.games.events import Event, TurnBegan
from raceway_cli.games.record import Record
from raceway_cli.games.setup import Setup

# The least cost that makes a move a mistake. An estimate cannot be trusted with finer ones.
EXACT_MISTAKE = 0.001
ESTIMATED_MISTAKE = 0.005


class Reviewer:
    """Reviews games of one set-up and seat count. `exact` says whether it has a solution."""

    def __init__(self, setup: Setup, players: int, cache: Path | None) -> None:
        self._judge = best_judge(setup, players, cache)
        self.exact = self._judge.exact

    def review(self, record: Record) -> GameReview:
        """Raises BadRecord."""
        judge, players = self._judge, len(record.bots)
        began: list[tuple[int, int, list[float]]] = []
        rolls: list[list[Sequence[float]]] = [[]]  # before the first turn, and then by turn

        def watch(event: Event, state: Any) -> None:
            if isinstance(event, TurnBegan):
                chances = [_tidy(min(max(chance, 0), 1)) for chance in judge.chances(state)]
                began.append((state.round, event.seat, chances))
                rolls.append([])
            elif luck := judge.luck(event, state):
                rolls[-1].append(luck)

        given_away, decisions, mistakes = [0.0] * players, [0] * players, []
        for number, (decision, move) in enumerate(record.replay(watch)):
            if move is None:
                continue
            seat, worths = decision.seat, judge.worths(decision)
            best = first_best(worths)
            cost = _tidy(max(worths[best] - worths[move], 0))
            given_away[seat] += cost
            decisions[seat] += 1
            if cost >= (EXACT_MISTAKE if self.exact else ESTIMATED_MISTAKE):
                moves = (
                    record.setup.describe(decision.legal[i], record.bots) for i in (move, best)
                )
                when = number, len(began) - 1, decision.state.round
                mistakes.append(Mistake(*when, seat, decision.kind, next(moves), next(moves), cost))

        return GameReview(
            exact=self.exact,
            bots=record.bots,
            turns=[
                TurnChances(*turn, list(total_luck(luck, players)))
                for turn, luck in zip(began, rolls[1:], strict=True)
            ],
            final=_win_shares(record),
            luck=list(total_luck([luck for turn in rolls for luck in turn], players)),
            given_away=list(map(_tidy, given_away)),
            decisions=decisions,
            mistakes=mistakes,
        )


def review_bot(
    name: str,
    reviews: Iterable[tuple[str, GameReview]],
    command: Callable[[str], str],
    worst: int = 10,
) -> BotReview:
    """One bot over many games, which come with their ids. `command` says how to show an id."""
    exact, games, decisions = True, 0, 0
    won = luck = given_away = 0.0
    dearest: list[tuple[str, Mistake]] = []
    for game, review in reviews:
        for seat in (seat for seat, bot in enumerate(review.bots) if bot == name):
            exact &= review.exact
            games += 1
            decisions += review.decisions[seat]
            won += review.final[seat]
            luck += review.luck[seat]
            given_away += review.given_away[seat]
            dearest += [(game, mistake) for mistake in review.mistakes if mistake.seat == seat]
            dearest = nlargest(worst, dearest, key=lambda entry: entry[1].cost)
    return BotReview(
        bot=name,
        exact=exact,
        games=games,
        decisions=decisions,
        win_share=_tidy(won / max(games, 1)),
        luck_per_game=_tidy(luck / max(games, 1)),
        given_away_per_game=_tidy(given_away / max(games, 1)),
        given_away_per_decision=_tidy(given_away / max(decisions, 1)),
        worst=[WorstDecision(game, command(game), mistake) for game, mistake in dearest],
    )


def _win_shares(record: Record) -> list[float]:
    forfeits = {fault.seat for fault in record.faults}
    won = [rank == 1 and seat not in forfeits for seat, rank in enumerate(record.outcome.ranks)]
    return [each / max(sum(won), 1) for each in won]


def _tidy(value: float) -> float:
    return round(value, DIGITS) + 0.0
