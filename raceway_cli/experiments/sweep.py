"""A sweep: variants of a set-up, played on shared dice and compared with the first of them."""

from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import sub
from typing import NamedTuple

from msgspec import Struct

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput
from raceway_cli.experiments.sweep_games import (
    Contender,
    DealFigures,
    Figures,
    Matchup,
    SweepBlock,
    play_block,
    prepare,
)
from raceway_cli.ratings.estimate import DIGITS, Estimate, Mean, without_luck
from raceway_cli.reporter import end_progress, show_progress
from raceway_cli.system.pool import Pool

MAX_DEALS = 2_000_000
"""Over all variants, since every deal's figures are kept for pairing."""

_DEALS_A_BLOCK = 50
_DEALS_A_PROCESS = 250  # for an external bot, which each block starts anew
_DEALS_FOR_EACH_SKILL_DEAL = 5


class Variant(NamedTuple):
    """A set-up and a seat count, with the values that set it apart from the other variants."""

    values: dict[str, str]
    setup: Setup
    players: int


class Figure(Estimate, frozen=True):
    """A variant's figure. `difference` is null in the first variant, and where that lacks it."""

    exact: bool
    difference: Estimate | None


class VariantReport(Struct, frozen=True):
    """One variant. A figure that it cannot have is left out of `figures`, whose keys are these.

    - `starter`, `seat_0`, `seat_1`, …: the win share among equal bots, less a fair share.
    - `rounds`, `lead_changes`, `margin`: means for a game.
    - `comebacks`, and `unfinished` at the round limit: shares of the games.
    - `against_greedy`, `against_random`: the win share of `bot` with those in all other seats.
    """

    values: dict[str, str]
    game: str
    title: str
    setup: str
    players: int
    bot: str
    figures: dict[str, Figure]


class Sweep(Struct, frozen=True):
    """Each variant has played `deals` among equal bots, and `skill_deals` against each opponent."""

    seed: str
    deals: int
    skill_deals: int
    variants: list[VariantReport]


class _Samples:
    """The figures of one matchup: those known exactly, and the others deal by deal."""

    def __init__(self, matchup: Matchup, exact: Figures) -> None:
        self.matchup = matchup
        self.exact = exact
        self.by_deal: dict[str, array[float]] = defaultdict(lambda: array("d"))
        self._luck: dict[str, array[float]] = defaultdict(lambda: array("d"))

    def add(self, deal: DealFigures) -> None:
        for name, value in deal.figures.items():
            self.by_deal[name].append(self.exact.get(name, value))
        for name in deal.luck.keys() - self.exact.keys():
            self._luck[name].append(deal.luck[name])

    def take_luck_out(self) -> None:
        """Do this once, after the last deal."""
        for name, luck in self._luck.items():
            self.by_deal[name] = array("d", without_luck(self.by_deal[name], luck))

    def figure(self, name: str, first: "_Samples | None") -> Figure:
        values, exact, difference = self.by_deal[name], name in self.exact, None
        if first and name in first.by_deal:
            difference = Mean(map(sub, values, first.by_deal[name])).estimate()
            if first is self or (exact and name in first.exact):
                difference = Estimate(difference.value, 0.0)
        if exact:
            return Figure(round(self.exact[name], DIGITS) + 0.0, 0.0, True, difference)
        estimate = Mean(values).estimate()
        return Figure(estimate.value, estimate.error, False, difference)


def sweep(
    variants: Sequence[Variant], deals: int, seed: str, contender: Contender, workers: int
) -> Sweep:
    """Play every variant."""
    if deals * len(variants) > MAX_DEALS:
        raise BadInput(
            f"{len(variants)} variants of {deals:,} deals are over the limit of {MAX_DEALS:,} deals"
        )
    skill_deals = max(deals // _DEALS_FOR_EACH_SKILL_DEAL, 2)
    played = [Evaluators(each.setup, each.players, contender.home.cache) for each in variants]
    distinct = list(dict.fromkeys(played))
    with Pool(workers) as pool:
        samples = []
        show_progress(0, len(distinct), "being prepared", unit="variants")
        for prepared in pool.map(prepare, [(each, contender) for each in distinct]):
            samples.append(_Samples(*prepared))
            show_progress(len(samples), len(distinct), "being prepared", unit="variants")
        end_progress()
        _play(pool, samples, deals, skill_deals, seed)
    for each in samples:
        each.take_luck_out()
    in_order = [samples[distinct.index(each)] for each in played]
    reports = [
        _report(variant, own, in_order[0] if index else None)
        for index, (variant, own) in enumerate(zip(variants, in_order, strict=True))
    ]
    return Sweep(seed, deals, skill_deals, reports)


def _play(pool: Pool, samples: list[_Samples], deals: int, skill_deals: int, seed: str) -> None:
    by_variant = {each.matchup.evaluators: each for each in samples}
    blocks = [
        block for each in samples for block in _blocks(each.matchup, deals, skill_deals, seed)
    ]
    games = [
        len(block.deals) * (block.matchup.evaluators.players if block.opponent else 1)
        for block in blocks
    ]
    done, total = 0, sum(games)
    show_progress(done, total)
    for block, size, played in zip(blocks, games, pool.map(play_block, blocks), strict=True):
        for deal in played:
            by_variant[block.matchup.evaluators].add(deal)
        done += size
        show_progress(done, total)
    end_progress()


def _blocks(matchup: Matchup, deals: int, skill_deals: int, seed: str) -> Iterator[SweepBlock]:
    counts: dict[str | None, int] = {None: deals}
    if matchup.evaluators.players > 1 and not matchup.is_builtin("random"):
        if not matchup.is_builtin("greedy") and matchup.evaluators.setup.greedy():
            counts["greedy"] = skill_deals
        counts["random"] = skill_deals
    for opponent, count in counts.items():
        numbers = range(1, count + 1)
        size = _DEALS_A_PROCESS if matchup.program else _DEALS_A_BLOCK
        for first in range(0, count, size):
            yield SweepBlock(matchup, opponent, seed, numbers[first : first + size])


def _report(variant: Variant, samples: _Samples, first: _Samples | None) -> VariantReport:
    return VariantReport(
        values=variant.values,
        game=variant.setup.game,
        title=variant.setup.title,
        setup=variant.setup.digest,
        players=variant.players,
        bot=samples.matchup.name,
        figures={name: samples.figure(name, first) for name in samples.by_deal},
    )
