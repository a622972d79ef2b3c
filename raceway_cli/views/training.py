"""What a run of `train` came to, as text."""

from raceway_cli.text import counted, printable
from raceway_cli.tournament.experiments.train import Strength, Training


def training_text(training: Training) -> str:
    played = f"Learnt from {counted(training.games, 'game')}"
    if training.total_games > training.games:
        played += f", which makes {training.total_games:,}"
    lines = [f"{played}."]
    if training.against_previous:
        lines.append(f"The new weights against the previous: {_lead(training.against_previous)}")
    if training.improved:
        lines.append(f"`master` now plays by the new weights, {training.weights}.")
    else:
        lines.append(f"That proves no gain, so `master` keeps the weights {training.weights}.")
        lines.append("The next `train` goes on from the new ones.")
    lines.append(f"`master` against `{training.strength.opponent}`: {_lead(training.strength)}")
    if training.file:
        lines.append(f"To judge games by them, pass --weights {printable(training.file)}")
    return "\n".join(lines)


def _lead(strength: Strength) -> str:
    return (
        f"{strength.elo:+.1f} ± {strength.error:.1f} Elo "
        f"({strength.win_share:.1%} of {counted(strength.deals, 'deal')}, without luck)"
    )
