"""What `compare`, `tune` and `train` came to, in words."""

from functools import partial
from typing import TYPE_CHECKING

from raceway_cli.experiments.compare import Comparison
from raceway_cli.experiments.tune import Measured, Tuning
from raceway_cli.system.shell import join_command
from raceway_cli.text import counted, listed, printable

if TYPE_CHECKING:
    from raceway_cli.experiments.train import Strength, Training  # which loads numpy

_EVEN_ERRORS = 50  # Elo; a wider interval reaches further on one side than on the other


def comparison_text(result: Comparison, was_stopped: bool = False) -> str:
    luck = ", with luck taken out" if result.luck_adjusted else ""
    basis = result.luck_basis or ""
    stopped = (
        f"Stopped before a verdict. The lead of {result.candidate} over {result.baseline} so far:"
    )
    details = [
        f"Rules: {result.rules}, at {counted(result.players, 'seat')}",
        _elo_text(result.elo, result.error, result.interval) + luck,
        *_shares(result),
        # The rules settle what else may measure luck, but weights can be swapped.
        *([f"Luck was measured by {basis}"] if "given weights" in basis else []),
        *(f"{bot} forfeited {counted(games, 'game')}" for bot, games in result.faults.items()),
    ]
    return "\n  ".join(map(printable, [stopped if was_stopped else _verdict(result), *details]))


def _elo_text(elo: float, error: float | None, interval: tuple[float | None, float | None]) -> str:
    """A lead with its 95% interval, whose ends are spelt out unless they are about even."""
    match interval:
        case None, None:
            return f"Elo {elo:+.1f}"
        case low, None:
            return f"Elo {elo:+.1f} (at least {low:+.0f})"
        case None, high:
            return f"Elo {elo:+.1f} (at most {high:+.0f})"
        case low, high if error is None or error > _EVEN_ERRORS:
            return f"Elo {elo:+.1f} (from {low:+.0f} to {high:+.0f})"
    return f"Elo {elo:+.1f} ±{max(error or 0, 0.1):.1f}"


def _share_text(raw: float, adjusted: float | None) -> str:
    """A win share as played, and beside it the one with luck taken out."""
    return f"{raw:.1%}" + ("" if adjusted is None else f" ({adjusted:.1%} with luck taken out)")


def _verdict(result: Comparison) -> str:
    candidate, baseline = result.candidate, result.baseline
    if result.verdict == "undecided":
        return f"Undecided: too few games to tell whether {candidate} is stronger than {baseline}."
    if result.verdict == "stronger" and result.elo0 < 0:
        return f"{candidate} passes: it is at most {-result.elo0:g} Elo weaker than {baseline}."
    if result.verdict == "stronger":
        return f"{candidate} is stronger than {baseline}."
    least, most = result.interval
    if most is not None and most < 0:
        return f"{candidate} is not stronger: {baseline} is the stronger bot."
    if least is not None and least > 0:
        return f"{candidate} leads {baseline}, but is not stronger by {result.elo1:g} Elo."
    if result.elo1 <= 0:
        margin = f", by over {-result.elo1:g} Elo" if result.elo1 else ""
        return f"{candidate} fails: it is weaker than {baseline}{margin}."
    return f"{candidate} is not stronger than {baseline}, or only by less than {result.elo1:g} Elo."


def _shares(result: Comparison) -> list[str]:
    won = f"{result.candidate} won {_share_text(result.win_share, result.adjusted_share)}"
    played = counted(result.games, "game")
    if result.baseline_share is None:
        return [f"In {played}, {won}; an equal bot would win {1 / result.players:.1%}"]
    baseline_won = _share_text(result.baseline_share, result.baseline_adjusted_share)
    return [
        f"{played} against {listed(result.against)}, on the same dice for both",
        f"{won}, and {result.baseline} {baseline_won}",
    ]


def tuning_text(result: Tuning) -> str:
    values = join_command(result.challenger.args)
    keep = f"Keep the defaults of {result.bot}: no values showed a clear gain."
    lines = [
        f"Play with {values}" if result.best.args else keep,
        f"Rules: {result.rules}, at {counted(result.players, 'seat')}",
        f"The best of {counted(len(result.trials), 'trial')}: {values}",
        f"Tried again on fresh dice, against {listed(result.against)}:",
        f"  With these values, {result.bot} {_won(result.tuned)}",
    ]
    if result.untuned:
        lines.append(f"  With its defaults, it {_won(result.untuned)}")
    if result.elo is not None:
        low, high = result.interval
        is_clear = (low is not None and low > 0) or (high is not None and high < 0)
        doubt = "" if is_clear else ", which may be chance"
        if result.untuned and result.untuned.faults != result.tuned.faults:
            doubt += "; forfeits count in it as losses"
        lines.append(f"  Gain: {_elo_text(result.elo, result.error, result.interval)}{doubt}")
    return "\n".join(map(printable, lines))


def _won(measured: Measured) -> str:
    won = f"won {_share_text(measured.win_share, measured.adjusted_share)}"
    return f"{won}, and forfeited {counted(measured.faults, 'game')}" if measured.faults else won


def training_text(training: "Training") -> str:
    played = f"`master` learnt new weights from {counted(training.games, 'game')} against itself"
    if training.total_games > training.games:
        played += f", which makes {training.total_games:,} in all"
    lines, lead = [f"{played}."], partial(_lead, players=training.players)
    if training.against_previous:
        lines.append(f"The new weights against the previous: {lead(training.against_previous)}")
    if check := training.against_greedy:
        lines.append(f"The new weights against `greedy`: {lead(check)}")
    if training.improved:
        lines.append("`master` now plays by the new weights.")
    else:
        why = "They trail `greedy`" if check else "That proves no gain"
        has = "keeps its previous weights" if training.weights else "has no weights yet"
        lines.append(f"{why}, so `master` {has}.")
        lines.append("The next `train` goes on from the new ones.")
    if strength := training.strength:
        lines.append(f"`master` against `{strength.opponent}`: {lead(strength)}")
    if training.file:
        lines.append(
            f"To judge games by them, pass {printable(join_command(['--weights', training.file]))}"
        )
    return "\n".join(lines)


def _lead(strength: "Strength", players: int) -> str:
    games = counted(strength.deals * players, "game")
    return (
        f"Elo {strength.elo:+.1f} ±{strength.error:.1f} "
        f"({strength.win_share:.1%} of {games}, with luck taken out)"
    )
