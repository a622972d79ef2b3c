"""The verdict of `compare`, in words."""

from raceway_cli.games.events import counted
from raceway_cli.tournament.compare import Comparison


def comparison_text(result: Comparison) -> str:
    candidate, baseline = result.candidate, result.baseline
    if result.verdict == "undecided":
        verdict = (
            f"Undecided: too few deals to tell whether {candidate} is stronger than {baseline}."
        )
    elif result.verdict == "stronger" and result.elo0 < 0:
        verdict = f"{candidate} passes: it is at most {-result.elo0:g} Elo weaker than {baseline}."
    elif result.verdict == "stronger":
        verdict = f"{candidate} is stronger than {baseline}."
    elif result.error is not None and result.elo + result.error < 0:
        verdict = f"{candidate} is not stronger: {baseline} is the stronger bot."
    else:
        verdict = f"{candidate} is not stronger than {baseline} by {result.elo1:g} Elo."
    error = "" if result.error is None else f" ±{max(result.error, 0.1):.1f}"
    return (
        f"{verdict}\n"
        f"  Elo {result.elo:+.1f}{error}{', with luck taken out' * result.luck_adjusted}\n"
        f"  {candidate} won {result.win_share:.1%} of {counted(result.games, 'game')} in "
        f"{counted(result.deals, 'deal')}; an equal bot would win {1 / result.players:.1%}\n"
        f"  LLR {result.llr:+.2f}, testing {result.elo0:g} against {result.elo1:g} Elo"
    ) + "".join(f"\n  {bot} forfeited {counted(n, 'game')}" for bot, n in result.faults.items())
