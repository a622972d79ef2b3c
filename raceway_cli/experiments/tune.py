"""Searching for the values of a bot's arguments with which it wins most.

Each set of values enters one results file as a bot of its own, and all of them get the same dice.
The search is seeded and stored games are not played twice, so running it again resumes it. The
best trial was chosen partly for its luck, so it is measured again on dice that no trial has seen,
and replaces the bot's own defaults only if it shows a gain there.
"""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from msgspec import Struct, structs

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.version import Edited, Version, version_of
from raceway_cli.engine.overrides import rules_in_words
from raceway_cli.errors import BadInput, BrokenBot, MachineError
from raceway_cli.experiments.match import Lineup, can_measure_luck, open_match
from raceway_cli.experiments.parameters import Parameter, Value, as_arguments
from raceway_cli.ratings.lead import Lead
from raceway_cli.reporter import alert, note, warn
from raceway_cli.running.entering import RunOptions, master_weights, private_paths
from raceway_cli.running.plan import Plan
from raceway_cli.text import counted

_SEARCH_DICE, _FRESH_DICE = "*#search", "*#fresh"  # in the deals' seeds; no bot has such a name
_FAILED_STARTS = 5
"""If so many trials cannot start before one can, the fault is not in their values."""


class Trial(Struct, frozen=True):
    """One set of values. `name` is its bot in the results file. `score` is its win share, with
    luck taken out if `luck_adjusted`, or null if the bot would not start with these values."""

    name: str
    values: dict[str, Value]
    args: tuple[str, ...]
    score: float | None
    faults: int


class Measured(Struct, frozen=True):
    """How a bot did on the fresh dice."""

    win_share: float
    adjusted_share: float | None
    faults: int


class Tuning(Struct, frozen=True):
    """What `tune --json` prints. `best` is what to play with: the `challenger`, which is the best
    of the `trials`, if it showed a gain, and otherwise the bot's own `defaults`.

    `tuned` and `untuned` are those two on `final_deals` of fresh dice. `elo` is the challenger's
    lead there, with `error` and `interval` as in `compare`. They and `untuned` are null if the bot
    does not start without values."""

    bot: str
    against: list[str]
    players: int
    deals: int
    final_deals: int
    luck_adjusted: bool
    best: Trial
    tuned: Measured
    untuned: Measured | None
    elo: float | None
    error: float | None
    interval: tuple[float | None, float | None]
    trials: list[Trial]
    results: str
    challenger: Trial
    defaults: Trial
    rules: str


def tune(
    plan: Plan,
    run_options: RunOptions,
    parameters: Mapping[str, Parameter],
    *,
    trials: int,
    final_deals: int,
    adjust_luck: bool = True,
) -> Tuning:
    """Tune the plan's first bot against the others. Each trial plays the plan's deals."""
    try:
        from raceway_cli.experiments.search import search
    except ImportError:
        raise MachineError(
            "`tune` needs Optuna; in a clone of raceway, run: pip install '.[tune]'"
        ) from None
    if plan.bots[0].kind == "builtin":
        raise BadInput(f"the built-in {plan.bots[0].source} takes no arguments to tune")
    plan.setup.check_players(plan.players)
    if plan.players < 2:
        raise BadInput(f"--players is {plan.players}, but tuning needs at least 2")
    for name, parameter in parameters.items():
        note(f"--{name} is {parameter}.")
    adjust_luck = adjust_luck and can_measure_luck(run_options.evaluators(plan))
    study = _Study(plan, run_options, adjust_luck)
    search(parameters, trials, study.score)
    return study.measure_best(final_deals)


def _is_gain(gain: Lead, tuned: Measured, untuned: Measured) -> bool:
    """Whether the lead is beyond its 95% interval, and was not bought with forfeits."""
    least, _ = gain.interval
    return least is not None and least > 0 and tuned.faults <= untuned.faults


class _Study:
    """The trials so far, and the results file that holds their games."""

    def __init__(self, plan: Plan, run_options: RunOptions, adjust_luck: bool) -> None:
        self._bot, *self._opponents = plan.bots
        self._run_options = run_options
        self._adjust_luck = adjust_luck
        self._trials: dict[tuple[str, ...], Trial] = {}
        self._plan = plan
        self._versions: dict[int, Version] = {}

    def score(self, values: dict[str, Value]) -> float:
        """Play a trial, unless these values have had one, and return what the search is told."""
        args = as_arguments(values)
        if args not in self._trials:
            heading = f"Trial {len(self._trials) + 1}, {shlex.join(args)}"
            self._trials[args] = self._try(values, args, heading)
        return self._trials[args].score or 0.0

    def measure_best(self, deals: int) -> Tuning:
        """Play the best values and the bot without them on the same fresh dice."""
        challenger, defaults = self._best(), self._try({}, (), "The bot's own defaults")
        bots = [self._variant("tuned", challenger.args)]
        if defaults.score is None:
            warn("there is nothing to measure a gain from, as the bot needs values.")
        else:
            bots.append(self._variant("untuned", ()))
        note(f"Measuring {shlex.join(challenger.args)} on fresh dice.")
        leads, gain, faults = self._play(bots, _FRESH_DICE, deals)
        measured = [
            Measured(lead.share, lead.adjusted_share, faults[bot.name])
            for bot, lead in zip(bots, leads, strict=True)
        ]
        for opponent in sorted(faults.keys() - {bot.name for bot in bots}):
            forfeits = counted(faults[opponent], "game")
            warn(f"the opponent {opponent} forfeited {forfeits} there.")
        is_better = defaults.score is None or _is_gain(gain, *measured)
        return Tuning(
            bot=self._bot.name,
            against=[bot.name for bot in self._opponents],
            players=self._plan.players,
            deals=self._plan.deals,
            final_deals=deals,
            luck_adjusted=self._adjust_luck,
            best=challenger if is_better else defaults,
            tuned=measured[0],
            untuned=measured[1] if gain.deals else None,
            elo=gain.elo if gain.deals else None,
            error=gain.error,
            interval=gain.interval,
            trials=list(self._trials.values()),
            results=str(self._run_options.out),
            challenger=challenger,
            defaults=defaults,
            rules=rules_in_words(self._plan.setup),
        )

    def _try(self, values: dict[str, Value], args: tuple[str, ...], heading: str) -> Trial:
        bot = self._variant("trial", args)
        try:
            (lead,), _, faults = self._play([bot], _SEARCH_DICE, self._plan.deals)
        except BrokenBot as error:
            if len(self._trials) + 1 >= _FAILED_STARTS and not self._started():
                raise
            alert(f"{heading}: {error}")
            return Trial(bot.name, values, args, None, 0)
        score = lead.share if lead.adjusted_share is None else lead.adjusted_share
        forfeits = f", with {counted(faults[bot.name], 'forfeit')}" if faults[bot.name] else ""
        note(f"{heading}: wins {score:.2%}{forfeits}")
        return Trial(bot.name, values, args, score, faults[bot.name])

    def _started(self) -> list[Trial]:
        return [trial for trial in self._trials.values() if trial.score is not None]

    def _best(self) -> Trial:
        started = self._started()
        if not started:
            raise BrokenBot("no trial could be played")
        if len(started) > 1 and len({trial.score for trial in started}) == 1:
            warn(
                f"every trial scored the same. Does {self._bot.name} read arguments "
                f"such as {shlex.join(started[0].args)}?"
            )
        return max(started, key=lambda trial: trial.score or 0.0)

    def _variant(self, role: str, args: tuple[str, ...]) -> Bot:
        """The bot with more arguments, under a name that no other arguments get."""
        args = self._bot.args + args
        digest = sha256(shlex.join((*self._bot.run, *args)).encode()).hexdigest()[:10]
        return structs.replace(self._bot, name=f"{role}-{digest}", args=args)

    def _play(
        self, bots: Sequence[Bot], dice_name: str, deals: int
    ) -> tuple[list[Lead], Lead, Counter[str]]:
        """Play one bot or two. Return each one's lead, the first's over the second, and faults."""
        players = self._plan.players
        plan = structs.replace(self._plan, deals=deals)
        lineup = Lineup.of(bots, self._opponents, players, dice_name)
        leads = [Lead(players, self._adjust_luck) for _ in bots]
        gain = Lead(players, self._adjust_luck)
        with open_match(plan, lineup, self._run_options, self._adjust_luck) as match:
            self._run_options = structs.replace(self._run_options, out=match.store.path)
            self._refuse_edits(match.store.path)
            for scores in match.deals():
                for lead, own_scores in zip(leads, scores, strict=True):
                    lead.add(own_scores)
                if len(bots) == 2:
                    gain.add([a.relative_to(b, players) for a, b in zip(*scores, strict=True)])
        return leads, gain, match.faults

    def _refuse_edits(self, out: Path) -> None:
        """Stop if a bot is not the version that earlier trials ran, or their scores would mix."""
        plan, home = self._plan, self._run_options.home
        private, weights = private_paths(plan, out, home), master_weights(plan, home)
        for index, bot in enumerate(plan.bots):
            now = version_of(
                bot, private, bot.name in plan.sandboxed, weights.hash if weights else None
            )
            if changes := now.changes_since(self._versions.setdefault(index, now)):
                raise Edited(bot, changes)
