"""The result of `tune`, in words."""

from raceway_cli.system.shell import join_command
from raceway_cli.text import counted, listed, printable
from raceway_cli.tournament.comparing.tune import Measured, Tuning
from raceway_cli.views.comparison import elo_text, share_text


def tuning_text(result: Tuning) -> str:
    values = join_command(result.challenger.args)
    keep = f"Keep the defaults of {result.bot}: no values showed a clear gain."
    lines = [
        f"Play with {values}" if result.best.args else keep,
        f"Rules: {result.rules}, at {counted(result.players, 'seat')}",
        f"The best of {counted(len(result.trials), 'trial')}: {values}",
        f"On {counted(result.final_deals, 'deal')} of fresh dice against {listed(result.against)}:",
        f"  With these values, {result.bot} {_won(result.tuned)}",
    ]
    if result.untuned:
        lines.append(f"  Without them, it {_won(result.untuned)}")
    if result.elo is not None:
        low, high = result.interval
        is_clear = (low is not None and low > 0) or (high is not None and high < 0)
        doubt = "" if is_clear else ", which may be chance"
        if result.untuned and result.untuned.faults != result.tuned.faults:
            doubt += "; forfeits count in it as losses"
        lines.append(f"  Gain: {elo_text(result.elo, result.error, result.interval)}{doubt}")
    return "\n".join(map(printable, lines))


def _won(measured: Measured) -> str:
    won = f"won {share_text(measured.win_share, measured.adjusted_share)}"
    return f"{won}, and forfeited {counted(measured.faults, 'game')}" if measured.faults else won
