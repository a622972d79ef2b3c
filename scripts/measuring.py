"""What `measure-luck` and `measure-statistics` share: real deals, and figures against targets."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # so that CPU time is one core's

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.luck import luck_of
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.outcome import win_shares
from raceway_cli.players.builtin import make_builtin
from raceway_cli.players.referee import play_game
from raceway_cli.ratings.leaderboard import Standing
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.ratings.rate import fit_ratings
from raceway_cli.results.deals import deal_seed, seatings

CANDIDATE = "candidate"


class Game(NamedTuple):
    """The lists are by seat."""

    bots: tuple[str, ...]
    ranks: tuple[int, ...]
    luck: tuple[float, ...]


class Deal(NamedTuple):
    """`share` and `luck` are the candidate's means over the games."""

    seed: str
    games: list[Game]
    share: float
    luck: float


@dataclass(frozen=True)
class Match:
    """One built-in bot among copies of another."""

    rules: str
    players: int
    candidate: str
    baseline: str
    by_estimate: bool = False
    """Whether luck is judged by the estimate of `expert`, and not by the best that there is."""

    def __str__(self) -> str:
        return f"{self.rules}, {self.players} seats, {self.candidate} v. {self.baseline}"

    def play(self, deals: int, seed: str) -> list[Deal]:
        setup, players = load_rules(self.rules), self.players
        evaluators = Evaluators(setup, players)
        judge = evaluators.needed(evaluators.estimate()) if self.by_estimate else evaluators.best()
        table = [CANDIDATE, *(f"copy-{copy}" for copy in range(1, players))]
        kinds = [self.candidate] + [self.baseline] * (players - 1)
        bots = [make_builtin(kind, evaluators) for kind in kinds]
        played = []
        for number in range(1, deals + 1):
            dice = deal_seed(seed, str(self), number)
            # Copies of a built-in play alike, so the candidate's seat decides the whole game.
            by_seat: dict[int, Game] = {}
            games = []
            for seating in seatings(players):
                names, seat = tuple(table[bot] for bot in seating), seating.index(0)
                if seat not in by_seat:
                    record = play_game(setup, [bots[bot] for bot in seating], names, dice)
                    by_seat[seat] = Game(names, record.outcome.ranks, luck_of(record, judge))
                games.append(by_seat[seat]._replace(bots=names))
            share = fmean(win_shares(game.ranks)[seat] for seat, game in by_seat.items())
            luck = fmean(game.luck[seat] for seat, game in by_seat.items())
            played.append(Deal(dice, games, share, luck))
        return played


def standing(deals: Iterable[Deal], adjust_luck: bool = False) -> Standing:
    """The candidate's row of the leaderboard."""
    ledger = Ledger()
    for deal in deals:
        for game in deal.games:
            ledger.add(deal.seed, game.bots, game.ranks, luck=game.luck)
    standings = fit_ratings(ledger, adjust_luck=adjust_luck).leaderboard.standings
    return next(row for row in standings if row.bot == CANDIDATE)


class Report:
    """Prints each figure as it comes."""

    def __init__(self) -> None:
        self.misses = 0

    def heading(self, text: str) -> None:
        print(f"\n{text}", flush=True)

    def check(self, what: str, figure: str, target: str, met: bool) -> None:
        self.misses += not met
        print(f"  {'ok' if met else 'MISS':<5}{what:<50}{figure:>19}  {target}", flush=True)

    def finish(self) -> int:
        print(f"\n{self.misses} missed." if self.misses else "\nEvery target is met.")
        return int(self.misses > 0)
