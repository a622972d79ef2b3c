"""From the games of `raceway grade` to each entrant's mark. No entrant's games enter another's."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.ratings import criteria
from raceway_cli.ratings.criteria import AgainstBoth, Earned
from raceway_cli.ratings.estimate import Mean
from raceway_cli.ratings.lead import Lead
from raceway_cli.reporter import warn
from raceway_cli.reports.scores import score_of
from raceway_cli.results.deals import name_of
from raceway_cli.results.entrants import HandIn, later_than_playing, playing
from raceway_cli.results.marking import Criterion
from raceway_cli.results.reader import Results, open_results
from raceway_cli.results.rows import read_faults
from raceway_cli.text import counted

FlagKind = Literal["late", "passed_over", "close_call", "yardstick", "alike", "plays_as"]


class Flag(Struct, frozen=True):
    """Something for the teacher to look at. It changes no mark."""

    kind: FlagKind
    detail: str


class Points(Struct, frozen=True):
    """What an entrant got for one criterion. `error` is how far other dice may move the `points`.

    `figure` is the share of games without a forfeit, or the Elo above the first yardstick."""

    criterion: str
    points: float
    out_of: float
    error: float
    figure: float
    in_words: str


class Grade(Struct, frozen=True):
    parts: list[Points]
    flags: list[Flag]

    @property
    def mark(self) -> float:
        return round(sum(part.points for part in self.parts), 2)

    @property
    def out_of(self) -> float:
        return sum(part.out_of for part in self.parts)

    @property
    def error(self) -> float:
        return round(sum(part.error for part in self.parts), 2)


class _Pairing(Struct):
    """One bot's games against one yardstick. The lists are by deal."""

    lead: Lead
    shares: list[float] = []
    played_out: list[float] = []
    forfeits_of_yardstick: int = 0


class Grader:
    """Marks the entrants of a results file that `raceway grade` has played."""

    def __init__(self, results: Results) -> None:
        header = results.header
        assert header.marking
        self._results, self._marking, self._players = results, header.marking, header.players
        self._stand_in = cache(self._pairing)

    def check_yardsticks(self) -> None:
        """Raise BadInput unless the second bot of each `between` is the stronger."""
        for each in (each for each in self._marking.criteria if each.kind == "between"):
            weaker, stronger = each.yardsticks
            ends = self._ends(each)
            lead = self._stand_in(self._marking.stand_ins[stronger], weaker).lead
            if criteria.between(ends[0], *ends, self._players).span <= 0:
                raise BadInput(
                    f"{each.name}: {stronger} is not the stronger in these games; name the weaker "
                    "bot first, and choose two that are far apart"
                )
            if not criteria.beats(lead, self._players).share:
                warn(
                    f"{stronger} is not clearly stronger than {weaker}, so marks between them are "
                    "mostly chance. Play more deals, or choose bots that are further apart."
                )

    def grades(self) -> dict[str, Grade]:
        """Those of the entrants who play, by the names that they play under."""
        handins, left_out = self._results.handins(), self._results.header.left_out
        bots = (bot for bot in self._marking.entrants if bot not in left_out)
        return {bot: self._grade(bot, handins.get(bot, [])) for bot in bots}

    def _grade(self, bot: str, handins: list[HandIn]) -> Grade:
        pairings = {each: self._pairing(bot, each) for each in self._marking.opponents}
        parts, flags = [], list(_flags_of(handins))
        for criterion in self._marking.criteria:
            earned, figure, words = self._judge(criterion, pairings)
            points, error = (round(criterion.points * each, 2) for each in earned)
            parts.append(Points(criterion.name, points, criterion.points, error, figure, words))
            if criterion.kind == "beats" and earned.error:
                flags.append(Flag("close_call", f"other dice could change `{criterion.name}`"))
        for yardstick, pairing in pairings.items():
            if games := pairing.forfeits_of_yardstick:
                flags.append(Flag("yardstick", f"{yardstick} forfeited {counted(games, 'game')}"))
        return Grade(parts, flags)

    def _judge(
        self, criterion: Criterion, pairings: dict[str, _Pairing]
    ) -> tuple[Earned, float, str]:
        """The share of the points, the figure that decides it, and that figure in words."""
        if criterion.kind == "plays":
            by_deal = zip(*(each.played_out for each in pairings.values()), strict=True)
            share = Mean(sum(deal) / len(deal) for deal in by_deal).estimate()
            header = self._results.header
            games = header.latest_deals * header.games_a_deal * len(pairings)
            words = f"{round(share.value * games):,} of {counted(games, 'game')} without a forfeit"
            return Earned(share.value, share.error or 0), share.value, words
        if criterion.kind == "beats":
            lead = pairings[criterion.yardsticks[0]].lead
            earned = criteria.beats(lead, self._players)
            verdict = "clearly ahead" if earned.share else "not clearly ahead"
            share_won = f"{min(max(lead.mean, 0), 1):.1%} ± {lead.mean_error or 0:.1%}"
            words = f"wins {share_won} against {criterion.yardsticks[0]}, so it is {verdict}"
            return earned, lead.elo, words
        own = AgainstBoth(*(pairings[each].shares for each in criterion.yardsticks))
        elo, span, earned = criteria.between(own, *self._ends(criterion), self._players)
        weaker, stronger = criterion.yardsticks
        words = f"{round(elo):+} Elo, where {weaker} has 0 and {stronger} has {span:+.0f}"
        return earned, round(elo, 1) + 0.0, words

    def _ends(self, criterion: Criterion) -> tuple[AgainstBoth, AgainstBoth]:
        pair, stand_ins = criterion.yardsticks, self._marking.stand_ins
        weaker, stronger = (
            AgainstBoth(*(self._stand_in(stand_ins[end], other).shares for other in pair))
            for end in pair
        )
        return weaker, stronger

    def _pairing(self, bot: str, yardstick: str) -> _Pairing:
        results, header = self._results, self._results.header
        labels = results.entrants.labels
        table = tuple(sorted(labels[name] for name in self._marking.table(bot, yardstick)))
        pairing = _Pairing(Lead(self._players, adjust_luck=True))
        for number in range(1, header.latest_deals + 1):
            rows = results.deal(table, number)
            if len(rows) < header.games_a_deal:
                raise BadInput(
                    f"{results.path}: the marking is not finished. To play the rest, run "
                    "`raceway grade` again with the same --out"
                )
            pairing.shares += pairing.lead.add([score_of(rows, bot)])
            faulty = [
                name_of(r.labels[fault.seat]) for r in rows for fault in read_faults(r.faults)
            ]
            pairing.played_out.append(1 - faulty.count(bot) / len(rows))
            pairing.forfeits_of_yardstick += len(faulty) - faulty.count(bot)
        return pairing


def read_grades(path: Path) -> dict[str, Grade]:
    """The marks in the results of `raceway grade`, by the entrants' public names."""
    with open_results(path) as results:
        grades = Grader(results).grades()
        return {results.entrants.person_called(bot): grade for bot, grade in grades.items()}


def _flags_of(handins: list[HandIn]) -> Iterator[Flag]:
    if (plays := playing(handins)) and plays.is_late:
        yield Flag("late", "nothing that works was handed in before the deadline")
    for each in later_than_playing(handins):
        if each.fate != "removed":
            yield Flag("passed_over", f"{each.name}, as {each.reason}")
