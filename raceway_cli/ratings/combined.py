"""One rating from several races: the weighted mean of a bot's ratings in each.

Each race is fitted alone, so its weight, and not its number of games, decides how much it counts.
Ratings are measured from the mean of the bots that played in every race, or from the anchor.

Races on different dice are independent, so the half-widths h of their intervals add as
sqrt(sum (w h)^2), which errs on the wide side when they rest on few deals (Banerjee, 1961). Races
on the same dice may be correlated to any degree, so theirs are first added as they are.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple, get_args

import numpy as np

from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.arrays import Floats
from raceway_cli.ratings.leaderboard import (
    ELO_DIGITS,
    Leaderboard,
    Meeting,
    RaceRating,
    Seating,
    Standing,
    rounded,
    rounded_error,
)
from raceway_cli.ratings.rank_ranges import rank_ranges
from raceway_cli.ratings.rate import Rated


class RatedRace(NamedTuple):
    rated: Rated
    weight: float
    dice: Hashable
    """Equal for races that may have been played on the same dice."""


def combine(
    races: Sequence[RatedRace], bots: Iterable[str], adjust_luck: bool, anchor: Anchor | None
) -> tuple[Leaderboard, list[dict[str, RaceRating]]]:
    """The leaderboard of `bots`, who are rated in every race, and each race's column."""
    field = _RatedEverywhere(races, sorted(bots), anchor)
    seats = [race.rated.leaderboard.seats for race in races]
    board = Leaderboard(
        games=sum(race.rated.leaderboard.games for race in races),
        deals=sum(race.rated.leaderboard.deals for race in races),
        standings=field.standings(adjust_luck),
        head_to_head=_head_to_head(races, field.order),
        seat_win_shares=[],
        luck_adjusted=adjust_luck,
        anchor=anchor.bot if anchor else None,
        seats=max(seats, key=get_args(Seating).index, default="equal"),
    )
    return board, field.columns


class _RatedEverywhere:
    """The bots that are rated in every race."""

    def __init__(self, races: Sequence[RatedRace], bots: list[str], anchor: Anchor | None) -> None:
        if anchor:
            anchor.index_in(bots)
        self._races, self._anchor = races, anchor
        self._weights = [race.weight / sum(each.weight for each in races) for race in races]
        by_race = [{row.bot: row for row in race.rated.leaderboard.standings} for race in races]
        self._rows = {bot: [rows[bot] for rows in by_race] for bot in bots}
        # Two bots can be compared only if every race links them.
        self._group = {bot: tuple(row.group for row in rows) for bot, rows in self._rows.items()}
        self.columns = [self._column(race.rated) for race in races]
        self._elo = {
            bot: rounded(self._mean(column[bot].elo for column in self.columns), ELO_DIGITS)
            for bot in bots
        }
        self.order = sorted(bots, key=lambda bot: -self._elo[bot])

    def standings(self, adjust_luck: bool) -> list[Standing]:
        close = {bot for bot, below in pairwise(self.order) if self._are_close(bot, below)}
        ranges = self._rank_ranges()
        ranks: dict[float, int] = {}
        group_numbers: dict[tuple[int, ...], int] = {}
        standings = []
        for place, bot in enumerate(self.order, start=1):
            rows = self._rows[bot]
            error = self._error(column[bot].error for column in self.columns)
            adjusted = self._mean(row.adjusted_win_share or 0 for row in rows)
            standings.append(
                Standing(
                    rank=ranks.setdefault(self._elo[bot], place),
                    bot=bot,
                    elo=self._elo[bot],
                    error=error and rounded_error(error),
                    games=sum(row.games for row in rows),
                    win_share=rounded(self._mean(row.win_share for row in rows)),
                    mean_place=rounded(self._mean(row.mean_place for row in rows)),
                    faults=sum(row.faults for row in rows),
                    adjusted_win_share=rounded(adjusted) if adjust_luck else None,
                    close_to_next=bot in close,
                    sweep=any(row.sweep for row in rows),
                    group=group_numbers.setdefault(self._group[bot], len(group_numbers)),
                    rank_range=ranges[place - 1],
                )
            )
        return standings

    def _column(self, rated: Rated) -> dict[str, RaceRating]:
        """One race's ratings, measured from the anchor or from the mean of each group."""
        groups = defaultdict(list)
        for bot, group in self._group.items():
            groups[group].append(bot)
        anchor, column = self._anchor, {}
        for members in groups.values():
            is_anchored = anchor is not None and anchor.bot in members
            base = [anchor.bot] if anchor and is_anchored else members
            others = np.array([rated.numbers[bot] for bot in base])
            shift = (anchor.elo if anchor else 0) - rated.elo[others].mean()
            errors = rated.intervals.of_leads_over(others)
            for bot in members:
                error = rounded_error(errors[rated.numbers[bot]])
                if anchor and bot == anchor.bot:
                    error = 0.0
                elif len(members) == 1 or (anchor and not is_anchored):
                    error = None
                elo = rounded(rated.elo[rated.numbers[bot]] + shift, ELO_DIGITS)
                column[bot] = RaceRating(elo, error)
        return column

    def _are_close(self, bot: str, below: str) -> bool:
        error = self._error(
            rated.intervals.of_difference(rated.numbers[bot], rated.numbers[below])
            for rated, _, _ in self._races
        )
        return error is None or self._elo[bot] - self._elo[below] <= error

    def _rank_ranges(self) -> list[tuple[int, int]]:
        """In the order of the standings."""
        margins = (
            rated.intervals.of_all_gaps(np.array([rated.numbers[bot] for bot in self.order], int))
            for rated, _, _ in self._races
        )
        return rank_ranges(np.array([self._elo[bot] for bot in self.order]), self._added(margins))

    def _mean(self, by_race: Iterable[float]) -> float:
        return sum(weight * value for weight, value in zip(self._weights, by_race, strict=True))

    def _error(self, by_race: Iterable[float | None]) -> float | None:
        error = float(self._added(inf if error is None else error for error in by_race))
        return None if error == inf else error

    def _added(self, by_race: Iterable[float | Floats]) -> Floats:
        """The half-width of a weighted mean, from each race's."""
        by_dice: dict[Hashable, float | Floats] = defaultdict(float)
        for race, weight, error in zip(self._races, self._weights, by_race, strict=True):
            by_dice[race.dice] += weight * error
        return np.asarray(np.sqrt(sum(np.square(part) for part in by_dice.values())))


def _head_to_head(races: Sequence[RatedRace], order: list[str]) -> list[Meeting]:
    """Each pair's games and wins in all the races, unweighted."""
    place = {bot: number for number, bot in enumerate(order)}
    by_pair = defaultdict(list)
    for race in races:
        for meeting in race.rated.leaderboard.head_to_head:
            if meeting.bot in place and meeting.opponent in place:
                by_pair[place[meeting.bot], place[meeting.opponent]].append(meeting)
    return [
        Meeting(
            order[bot],
            order[opponent],
            sum(meeting.games for meeting in meetings),
            round(sum(meeting.wins for meeting in meetings), 4),
            round(sum(meeting.losses for meeting in meetings), 4),
        )
        for (bot, opponent), meetings in sorted(by_pair.items())
    ]
