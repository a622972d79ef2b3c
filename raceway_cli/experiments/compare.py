"""Playing until it is clear whether a candidate is stronger than a baseline."""

from collections.abc import Sequence

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.engine.overrides import rules_in_words
from raceway_cli.errors import BadInput, RacewayError
from raceway_cli.experiments.match import Lineup, Match, can_measure_luck, open_match
from raceway_cli.ratings.lead import LEAST_DEALS, PRECISIONS, Lead
from raceway_cli.ratings.sequential import Hypotheses, SequentialTest, Verdict
from raceway_cli.reporter import warn
from raceway_cli.running.entering import RunOptions
from raceway_cli.running.plan import Plan
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted

_EITHER_BOT = "*"  # in the seeds of games against a pool; no bot can have this name


class Comparison(Struct, frozen=True):
    """What `compare --json` prints. `elo` is the candidate's lead, and `error` half its 95%
    interval. `interval` has its ends, which in a rout are far from even, or open (null).
    `win_share` is the candidate's actual one, and `adjusted_share` has luck taken out.
    `against` is the pool, if any, and the baseline's shares are its own against that pool.
    `luck_basis` says in words what luck was measured by, and `rules` what was played.
    `precision` is the `error` at which it was to stop, if any; the interval then gives the verdict.
    `llr` is the log of the larger of the test's two capitals, or 0 while both are below 1.
    """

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
    interval: tuple[float | None, float | None]
    alpha: float
    beta: float
    adjusted_share: float | None
    against: list[str]
    baseline_share: float | None
    baseline_adjusted_share: float | None
    luck_basis: str | None
    rules: str
    precision: float | None = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the estimate from the deals so far."""

    def __init__(self, so_far: Comparison) -> None:
        super().__init__()
        self.so_far = so_far


def compare(
    plan: Plan,
    run_options: RunOptions,
    hypotheses: Hypotheses,
    *,
    against: Sequence[Bot] = (),
    adjust_luck: bool = True,
    max_faults: int = 0,
    precision: float | None = None,
) -> Comparison:
    """Judge the plan's first bot by its second, in at most the plan's number of deals.

    It plays among copies of the second, or else both play the pool `against` on the same dice.
    With `precision`, it plays until the lead is known to so many Elo, whatever the verdict.
    Raises RacewayError once any bot has forfeited more than `max_faults` games."""
    players = plan.players
    plan.setup.check_players(players)
    if precision is not None:
        _check_precision(precision, hypotheses)
    adjust_luck = adjust_luck and can_measure_luck(run_options.evaluators(plan))
    test = SequentialTest(players, hypotheses, adjust_luck, relative=bool(against))
    if against:
        lineup = Lineup.of(plan.bots, against, players, _EITHER_BOT)
        candidate, baseline = lineup.contenders
    else:
        lineup = Lineup.of(plan.bots[:1], plan.bots[1:], players)
        candidate, baseline = lineup.contenders[0], lineup.opponents[0][0]
    own = [Lead(players, adjust_luck) for _ in lineup.contenders]

    def play(match: Match) -> None:
        for scores in match.deals():
            for lead, own_scores in zip(own, scores, strict=True):
                lead.add(own_scores)
            if against:
                test.add([a.relative_to(b, players) for a, b in zip(*scores, strict=True)])
            else:
                test.add(scores[0])
            if precision is None:
                is_settled = test.verdict != "undecided"
            else:
                is_settled = test.lead.is_known_to(precision)
            error = test.lead.error
            match.status = f"Elo {test.lead.elo:+.1f}" + (f" ±{error:.1f}" if error else "")
            if is_settled or max(match.faults.values(), default=0) > max_faults:
                break

    def result(match: Match) -> Comparison:
        return Comparison(
            verdict=test.verdict if precision is None else _by_interval(test.lead, hypotheses),
            deals=match.deals_scored,
            games=match.games,
            elo=test.lead.elo,
            llr=test.llr,
            error=test.lead.error,
            win_share=own[0].share,
            candidate=candidate.name,
            baseline=baseline.name,
            players=players,
            elo0=hypotheses.elo0,
            elo1=hypotheses.elo1,
            luck_adjusted=adjust_luck,
            faults=dict(sorted(match.faults.items())),
            results=str(match.store.path),
            interval=test.lead.interval,
            alpha=hypotheses.alpha,
            beta=hypotheses.beta,
            adjusted_share=own[0].adjusted_share,
            against=[copies[0].name for copies in lineup.opponents] if against else [],
            baseline_share=own[1].share if against else None,
            baseline_adjusted_share=own[1].adjusted_share if against else None,
            luck_basis=run_options.evaluators(plan).basis if adjust_luck else None,
            rules=rules_in_words(plan.setup),
            precision=precision,
        )

    match = None
    try:
        with open_match(plan, lineup, run_options, adjust_luck) as match:
            _warn_if_the_same(match, candidate, baseline)
            play(match)
    except KeyboardInterrupt:
        if match is None or not test.lead.deals:
            raise
        raise Interrupted(structs.replace(result(match), verdict="undecided")) from None
    _judge_faults(match, max_faults)
    if precision is not None and not test.lead.is_known_to(precision):
        warn(f"--max-deals came before the lead was known to ±{precision:g} Elo.")
    return result(match)


def _check_precision(precision: float, hypotheses: Hypotheses) -> None:
    least, most = PRECISIONS
    if not least <= precision <= most:
        raise BadInput(f"precision: must be from {least} to {most:,} Elo")
    if hypotheses != Hypotheses(hypotheses.elo0, hypotheses.elo1):
        raise BadInput("--precision gives a 95% interval, and so takes no --alpha or --beta")


def _by_interval(lead: Lead, hypotheses: Hypotheses) -> Verdict:
    least, most = lead.interval if lead.deals >= LEAST_DEALS else (None, None)
    if least is not None and least > hypotheses.elo0:
        return "stronger"
    return "not-stronger" if most is not None and most < hypotheses.elo1 else "undecided"


def _warn_if_the_same(match: Match, candidate: Bot, baseline: Bot) -> None:
    entrants = match.store.entrants.current
    if not entrants[candidate.name].version.changes_since(entrants[baseline.name].version):
        hint = f"; a folder is named ./{candidate.name}" if candidate.kind == "submitted" else ""
        warn(f"{candidate.name} and {baseline.name} are the same bot{hint}.")


def _judge_faults(match: Match, max_faults: int) -> None:
    """Refuse a verdict that could rest on more forfeits than were allowed."""
    for bot, forfeits in match.faults.most_common():
        what = f"{bot} forfeited {counted(forfeits, 'game')} of the {match.games:,} played"
        if forfeits <= max_faults:
            warn(f"{what}. The verdict counts those as losses.")
            continue
        allowed = f", and --max-faults allows {max_faults}" if max_faults else ""
        lines = [f"no verdict, since {what}{allowed}"]
        lines += [f"To reproduce the fault: {command}" for command in match.reproductions[bot]]
        lines.append(
            f"To count up to N forfeits of each bot as losses and go on, run the same command "
            f"with --max-faults N and {join_command(['--out', match.store.path])}"
        )
        raise RacewayError("\n".join(lines))
