"""Playing until it is clear whether a candidate is stronger than a baseline."""

from collections import Counter
from statistics import fmean

from msgspec import Struct, structs

from raceway_cli.league.finding import with_distinct_names
from raceway_cli.ratings.sequential import SequentialTest, Verdict
from raceway_cli.ratings.shares import win_shares
from raceway_cli.tournament.blocks import Job, LuckBlock, Worker
from raceway_cli.tournament.luck import drop_outdated_luck
from raceway_cli.tournament.plan import Plan
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.rows import Row, read_faults, read_luck, read_ranks
from raceway_cli.tournament.runner import Venue, open_run
from raceway_cli.tournament.schedule import seatings


class Comparison(Struct, frozen=True):
    """What `compare --json` prints. `elo` is the candidate's lead, and `error` half its 95%
    interval. `win_share` is the candidate's actual one."""

    verdict: Verdict
    deals: int
    games: int
    elo: float
    llr: float
    error: float | None
    win_share: float
    candidate: str
    baseline: str
    players: int
    elo0: float
    elo1: float
    luck_adjusted: bool
    faults: dict[str, int]
    results: str


def compare(
    plan: Plan, venue: Venue, elo0: float, elo1: float, adjust_luck: bool, progress: Progress
) -> Comparison:
    """The plan's first bot among copies of its second, for at most its number of deals."""
    test = SequentialTest(plan.players, elo0, elo1, adjust_luck)
    bots = with_distinct_names([plan.bots[0], *[plan.bots[1]] * (plan.players - 1)])
    plan = structs.replace(plan, bots=bots, schedule="round-robin")
    candidate, table = bots[0].name, tuple(sorted(bot.name for bot in bots))
    games_a_deal = len(seatings(plan.players))
    worker = Worker(Job(plan.setup.as_files(), plan.players), str, venue.home.cache)

    with open_run(plan, venue, progress, luck=adjust_luck) as run:
        store, stored_before = run.store, run.store.last_deal()
        entrants = store.entrants()
        if entrants[candidate].content == entrants[bots[1].name].content:
            hint = f"; a folder is named ./{candidate}" if bots[0].kind == "submitted" else ""
            progress.say(f"Warning: {candidate} and {bots[1].name} are the same bot{hint}.")
        forfeits: Counter[str] = Counter()
        if adjust_luck:
            drop_outdated_luck(store)

        def catch_up() -> bool:
            """Feed the test in schedule order, so that the workers cannot sway it."""
            while test.verdict == "undecided" and test.deals < plan.deals:
                rows = store.deal(table, test.deals + 1)
                if len(rows) < games_a_deal:
                    break
                if adjust_luck and not all(row.luck for row in rows):
                    unmeasured, rows = LuckBlock(store.header.seed, rows), []
                    worker.perform(unmeasured, rows.append)
                test.add(*_sample(rows, candidate))
                for row in rows:
                    seated = row.bots.split(",")
                    forfeits.update(seated[fault.seat] for fault in read_faults(row.faults or "[]"))
            note = f"Elo {test.elo:+.1f}, LLR {test.llr:+.2f} of ±{test.bound:.2f}"
            progress.update(test.deals * games_a_deal, None, note)
            return test.verdict != "undecided"

        if not catch_up():
            any(catch_up() for _ in run.play(growth=0.5))
        progress.finish()
        # How far the workers had run ahead is chance, and no part of the result.
        store.drop_deals_after(table, max(test.deals, stored_before))

    return Comparison(
        verdict=test.verdict,
        deals=test.deals,
        games=test.deals * games_a_deal,
        elo=test.elo,
        llr=test.llr,
        error=test.error,
        win_share=test.share,
        candidate=candidate,
        baseline=bots[1].name,
        players=plan.players,
        elo0=elo0,
        elo1=elo1,
        luck_adjusted=adjust_luck,
        faults=dict(sorted(forfeits.items())),
        results=str(store.path),
    )


def _sample(rows: list[Row], candidate: str) -> tuple[float, float]:
    """The candidate's mean win share and mean luck in one deal."""
    shares, luck = [], []
    for row in rows:
        seat = row.bots.split(",").index(candidate)
        forfeits = [fault.seat for fault in read_faults(row.faults or "[]")]
        shares.append(win_shares(read_ranks(row.ranks), forfeits)[seat])
        luck.append(read_luck(row.luck)[seat] if row.luck else 0.0)
    return fmean(shares), fmean(luck)
