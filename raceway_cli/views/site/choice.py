"""Which games a site shows: a few for each bot, however many were played.

One pass over the results keeps, for each bot, its latest forfeits and a sample of its other games.
The sample is of the games whose ids have the least checksums, so it is spread over rivals and
deals, changes little from night to night, and is often shared by the bots at one table.
"""

from bisect import insort
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, takewhile, zip_longest
from operator import itemgetter
from typing import TypeVar
from zlib import crc32

from raceway_cli.analysis.reports import Mistake
from raceway_cli.results.rows import Row, read_faults
from raceway_cli.system.pool import Pool
from raceway_cli.views.site.games import PublicGame, PublicRace, review_all

WORST_DECISIONS = 5
# Reviewing games takes most of a site's time, so in a large field each bot has fewer reviewed.
_REVIEWS_IN_ALL, _FEWEST_REVIEWS, _MOST_REVIEWS = 1000, 10, 60

T = TypeVar("T")


@dataclass
class BotGames:
    """The games that were chosen for one bot."""

    chosen: list[PublicGame]
    reviewed: int
    worst: list[tuple[PublicGame, Mistake]]
    """The costliest decisions in the games reviewed, as far as their games are chosen."""


@dataclass
class _Candidates:
    """One bot's forfeits, by race and kind, and its sample of each race."""

    forfeits: list[list[PublicGame]] = field(default_factory=list)
    samples: list[list[PublicGame]] = field(default_factory=list)


def choose_games(
    races: Sequence[PublicRace], bots: Sequence[str], games_a_bot: int, pool: Pool
) -> dict[str, BotGames]:
    """For each bot, by its public name, `games_a_bot` games at most, with their reviews.

    A bot with more kinds of fault than that has a game for each kind."""
    reviews = min(max(_REVIEWS_IN_ALL // max(len(bots), 1), _FEWEST_REVIEWS), _MOST_REVIEWS)
    reviews = max(reviews, games_a_bot)
    candidates: dict[str, _Candidates] = defaultdict(_Candidates)
    for race in races:
        _gather(race, games_a_bot, reviews, candidates)
    samples = {bot: _by_turns(candidates[bot].samples)[:reviews] for bot in bots}
    review_all(chain.from_iterable(samples.values()), pool)
    choices = {}
    for bot in bots:
        forfeits = _by_turns(candidates[bot].forfeits)
        # A retired bot's games were never played, so they teach least.
        forfeits.sort(key=lambda game: game.fault_kind_of(bot) == "retired")
        choices[bot] = _choose(bot, forfeits, samples[bot], games_a_bot)
    review_all((game for choice in choices.values() for game in choice.chosen), pool)
    return choices


def _gather(
    race: PublicRace, most_forfeits: int, sample_size: int, into: Mapping[str, _Candidates]
) -> None:
    forfeits: dict[tuple[str, str], deque[Row]] = defaultdict(lambda: deque(maxlen=most_forfeits))
    samples: dict[str, list[tuple[tuple[bool, int], Row]]] = defaultdict(list)
    for row in race.rows():
        kinds = {fault.seat: fault.kind for fault in read_faults(row.faults)}
        # A game that a rival forfeited is the last resort.
        order = bool(kinds), crc32(row.id.encode())
        for seat, key in enumerate(row.bots.split(",")):
            if seat in kinds:
                forfeits[key, kinds[seat]].appendleft(row)
            elif len(sample := samples[key]) < sample_size or order < sample[-1][0]:
                insort(sample, (order, row), key=itemgetter(0))
                del sample[sample_size:]
    for (key, _), rows in forfeits.items():
        into[race.names[key]].forfeits.append([race.game(row) for row in rows])
    for key, sample in samples.items():
        into[race.names[key]].samples.append([race.game(row) for _, row in sample])


def _choose(bot: str, forfeits: list[PublicGame], sample: list[PublicGame], most: int) -> BotGames:
    """A forfeit of each kind and others up to half the places, a win, and the worst decisions."""
    firsts: dict[str | None, PublicGame] = {}
    for game in forfeits:
        firsts.setdefault(game.fault_kind_of(bot), game)
    forfeits = list(dict.fromkeys([*firsts.values(), *forfeits]))
    reviews = [(game, review) for game in sample if (review := game.review)]
    mistakes = [
        (game, mistake)
        for game, review in reviews
        for mistake in review.mistakes
        if review.bots[mistake.seat] == bot
    ]
    mistakes.sort(key=lambda entry: entry[1].cost, reverse=True)
    del mistakes[WORST_DECISIONS:]
    wins = [game for game in sample if game.record.win_shares()[game.seat_of(bot)]]
    wanted = [
        *forfeits[: max((most + 1) // 2, len(firsts))],
        *wins[:1],
        *(game for game, _ in mistakes),
        *sample,
        *forfeits,
    ]
    chosen = list(dict.fromkeys(wanted))[: max(most, len(firsts))]
    worst = list(takewhile(lambda entry: entry[0] in chosen, mistakes))
    return BotGames(chosen, len(reviews), worst)


def _by_turns(lists: Iterable[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [item for items in zip_longest(*lists) for item in items if item is not None]
