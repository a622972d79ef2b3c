"""The verdict of `compare`, in words."""

from raceway_cli.text import counted, listed, printable
from raceway_cli.tournament.comparing.compare import Comparison

_EVEN_ERRORS = 50  # Elo; a wider interval reaches further on one side than on the other


def comparison_text(result: Comparison) -> str:
    luck = ", with luck taken out" if result.luck_adjusted else ""
    details = [
        f"Rules: {result.rules}, at {counted(result.players, 'seat')}",
        elo_text(result.elo, result.error, result.interval) + luck,
        *_shares(result),
        *([f"Luck is by {result.luck_basis}"] if result.luck_basis else []),
        f"LLR {result.llr:+.2f}, testing {result.elo0:g} against {result.elo1:g} Elo",
        *(f"{bot} forfeited {counted(games, 'game')}" for bot, games in result.faults.items()),
    ]
    return "\n  ".join(map(printable, [_verdict(result), *details]))


def elo_text(elo: float, error: float | None, interval: tuple[float | None, float | None]) -> str:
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


def share_text(raw: float, adjusted: float | None) -> str:
    """A win share as played, and beside it the one with luck taken out."""
    return f"{raw:.1%}" if adjusted is None else f"{raw:.1%} ({adjusted:.1%} without luck)"


def _verdict(result: Comparison) -> str:
    candidate, baseline = result.candidate, result.baseline
    if result.verdict == "undecided":
        return f"Undecided: too few deals to tell whether {candidate} is stronger than {baseline}."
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
    return f"{candidate} is not stronger than {baseline} by {result.elo1:g} Elo."


def _shares(result: Comparison) -> list[str]:
    won = f"{result.candidate} won {share_text(result.win_share, result.adjusted_share)}"
    played = f"{counted(result.games, 'game')} in {counted(result.deals, 'deal')}"
    if result.baseline_share is None:
        return [f"{won} of {played}; an equal bot would win {1 / result.players:.1%}"]
    baseline_won = share_text(result.baseline_share, result.baseline_adjusted_share)
    return [
        f"{played} against {listed(result.against)}, on the same dice for both",
        f"{won}, and {result.baseline} {baseline_won}",
    ]
