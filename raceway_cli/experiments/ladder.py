"""Putting a submitted version on its bot's ladder, which is an ordinary results file.

Each version is a bot of its own there, and plays among copies of one opponent at a time. Ratings
are measured from one built-in, so that they keep their meaning as versions are added.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from msgspec import structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.names import numbered
from raceway_cli.bots.seating import playable_builtins
from raceway_cli.bots.submissions import SubmissionStore
from raceway_cli.bots.version import version_of
from raceway_cli.errors import BadInput
from raceway_cli.experiments.match import can_measure_luck, each_seat_once
from raceway_cli.ratings.climbing import ANCHOR_DEALS, climb
from raceway_cli.ratings.lead import Lead
from raceway_cli.reporter import end_progress, show_progress, warn
from raceway_cli.reports.ladder import (
    Ladder,
    Rung,
    owner_of,
    read_ladder,
    version_number,
    whose_ladder,
)
from raceway_cli.reports.scores import score_of
from raceway_cli.results.luck_column import count_unmeasured
from raceway_cli.results.reader import Results, open_if_begun
from raceway_cli.results.rows import Row
from raceway_cli.running.dispatch import Run
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.measuring import with_luck
from raceway_cli.running.plan import Plan
from raceway_cli.running.runner import open_run

_BEST_VERSIONS = 2
"""How many of the strongest earlier versions a new one may meet, besides the one before it."""
_FAR = 300
"""Games between bots that are more Elo apart tell little, and fit the rating model badly."""
_BUILTIN_DEALS = 1000
"""The most deals that are spent on placing a built-in."""


def add_to_ladder(plan: Plan, run_options: RunOptions, precision: float) -> Ladder:
    """Play the plan's one bot, a submitted version, for at most the plan's deals: until its rating,
    and its step from the version before, are known to ± `precision` Elo."""
    (version,), home, out = plan.bots, run_options.home, run_options.out
    assert out
    plan.setup.check_players(plan.players)
    if plan.players < 2:
        raise BadInput(f"--players is {plan.players}, but a ladder needs at least 2")
    evaluators = run_options.evaluators(plan)
    adjust_luck, builtins = can_measure_luck(evaluators), playable_builtins(evaluators, home)
    with open_if_begun(out) as results:
        if results:
            check_ladder(results, owner_of(version), plan)
            stored = results.entrants.current.get(version.name)
            if stored and stored.changes_to(version_of(version)):
                raise BadInput(f"{out} holds another {version.source}; give another --out")
        earlier = _earlier_opponents(results, version, home) if results else []
    opponents = [*builtins, *earlier]
    bots = [version, *(copy for bot in opponents for copy in _copies(bot, plan.players))]
    plan = structs.replace(plan, bots=bots, seatings=each_seat_once(plan.players))

    with open_run(plan, structs.replace(run_options, redo_changed=True), adjust_luck) as run:
        if adjust_luck:  # for games that were stored under other weights
            with_luck(run.store, home, run_options.weights, run_options.workers)
        ladder, anchor = _Climb(run, adjust_luck, precision), builtins[0]
        for builtin in builtins[1:]:
            ladder.place(builtin, [anchor], min(_BUILTIN_DEALS, plan.deals))
        known = [bot for bot in earlier if ladder.is_known(bot)]
        ladder.place(version, opponents, plan.deals)
        for bot in known:  # games against a new version can widen an earlier one's interval
            ladder.place(bot, [anchor], plan.deals)
        why = ladder.place(version, opponents, plan.deals)
        end_progress()
        if why:
            warn(f"{version.source} is not measured to ±{precision:g} Elo, as {why}.")
        return read_ladder(run.store, adjust_luck)


def check_ladder(results: Results, name: str, plan: Plan) -> None:
    """Raise BadInput unless these results can be the bot's ladder for the plan's set-up."""
    header = results.header
    if results.entrants.labels and (owner := whose_ladder(results)) != name:
        raise BadInput(f"{results.path} is the ladder of {owner}; give another --out")
    if (header.setup, header.players) != (plan.setup.digest, plan.players):
        raise BadInput(f"{results.path} is a ladder for other rules or seats; give another --out")
    if header.limits.live() != plan.limits:
        raise BadInput(f"{results.path} began with other limits; leave them out, or give an --out")


def _is_lost(rung: Rung) -> bool:
    return rung.sweep or 2 * rung.faults > rung.games


def _earlier_opponents(results: Results, version: Bot, home: Home) -> list[Bot]:
    """The version before this one and the best others, as far as the home still has them."""
    try:
        rungs = read_ladder(results, adjust_luck=not count_unmeasured(results)).standings
    except BadInput:  # it has no games yet
        return []
    others = [rung for rung in rungs if rung.version and rung.bot != version.source]
    before = [rung for rung in others if (rung.version or 0) < (version_number(version) or 0)]
    wanted = [*sorted(before, key=lambda rung: rung.version or 0)[-1:], *others[:_BEST_VERSIONS]]
    bots = []
    for source in dict.fromkeys(rung.bot for rung in wanted if not rung.sweep):
        with suppress(BadInput):
            bot = SubmissionStore(home).find(source)
            stored = results.entrants.current.get(bot.name) if bot else None
            if bot and stored and not stored.changes_to(version_of(bot)):
                bots.append(bot)
    return bots


def _copies(bot: Bot, players: int) -> list[Bot]:
    """The bot in each of the other seats of a table."""
    return [bot, *(structs.replace(bot, name=numbered(bot.name, n)) for n in range(2, players))]


class _Climb:
    """A ladder that is being played on. In its pairings, bots go by their sources."""

    def __init__(self, run: Run, adjust_luck: bool, precision: float) -> None:
        self._run, self._adjust_luck, self._precision = run, adjust_luck, precision
        self._players, self._status = run.plan.players, ""
        self._pairings: dict[tuple[str, str], Lead] = {}
        self._counted: set[tuple[str, int]] = set()
        self._rated: Ladder | None = None
        for deal in run.store.complete_deals():
            self._count(list(map(Row._make, deal)))

    def place(self, bot: Bot, opponents: Sequence[Bot], most_deals: int) -> str | None:
        """Play a bot until its lead over the first opponent, and its step, are known well enough.
        If they cannot be, say why."""
        anchor, self._status = opponents[0], bot.source
        self._play(bot, anchor, min(ANCHOR_DEALS, most_deals))
        near = [b for b in opponents[1:] if abs(self._rung(b).elo - self._rung(bot).elo) < _FAR]
        by_source = {opponent.source: opponent for opponent in (anchor, *near)}
        versions = [rung.bot for rung in self._ladder().versions]
        before = {later: earlier for earlier, later in pairwise(versions)}.get(bot.source)
        references = [anchor.source, *([before] if before and before in by_source else [])]

        def errors() -> list[float | None] | None:
            rung = self._rung(bot)
            self._status = f"{bot.source} {rung.elo:+.1f} ±{rung.error or 0:.1f}"
            is_hopeless = _is_lost(rung) or (bot.kind == "builtin" and abs(rung.elo) > _FAR)
            return None if is_hopeless else [rung.error, rung.step_error][: len(references)]

        def play(opponent: str, deals: int) -> None:
            self._play(bot, by_source[opponent], deals)

        names, precision = list(by_source), self._precision
        if climb(
            bot.source, names, references, precision, most_deals, self._pairings, play, errors
        ):
            return None
        if _is_lost(self._rung(bot)):
            return "it wins or loses nearly every game"
        return "--max-deals came first"

    def is_known(self, bot: Bot) -> bool:
        error = self._rung(bot).error
        return error is not None and error <= self._precision

    def _ladder(self) -> Ladder:
        if self._rated is None:
            self._rated = read_ladder(self._run.store, self._adjust_luck)
        return self._rated

    def _rung(self, bot: Bot) -> Rung:
        return next(rung for rung in self._ladder().standings if rung.bot == bot.source)

    def _play(self, bot: Bot, opponent: Bot, deals: int) -> None:
        """Bring a pairing to so many deals."""
        table = tuple(sorted(each.name for each in (bot, *_copies(opponent, self._players))))
        numbers = range(1, deals + 1)
        for played in self._run.play_tables([table], numbers):
            show_progress(played, None, self._status)
        labels = self._run.labelled(table)
        for number in numbers:
            if (",".join(labels), number) not in self._counted:
                self._rated = None
                self._count(self._run.store.deal(labels, number))

    def _count(self, deal: list[Row]) -> None:
        self._counted.add((deal[0].names, deal[0].deal))
        table = [self._run.store.entrants.by_label[label].bot for label in deal[0].labels]
        sources = [bot.source for bot in table]
        # At two seats, each of the bots is alone among copies of the other.
        for bot in (bot for bot in table if sources.count(bot.source) == 1):
            for opponent in set(sources) - {bot.source}:
                lead = Lead(self._players, self._adjust_luck)
                self._pairings.setdefault((bot.source, opponent), lead).add(
                    [score_of(deal, bot.name)]
                )
