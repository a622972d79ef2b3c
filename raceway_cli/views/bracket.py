"""A knockout's bracket in words, for the terminal and the pages."""

from collections.abc import Sequence

from raceway_cli.reports.bracket import Round, Side, Tie
from raceway_cli.text import counted
from raceway_cli.views.tables import Table

ONLY_A_SHOW = "A knockout is a show, and the dice decide much of it."
ROUGH_RATINGS = (
    "Ratings from a knockout's few games are rough. For who is strongest, go by those of a round "
    "robin, such as one that the bots qualified in."
)


def wins_text(wins: float) -> str:
    return f"{wins:,.1f}".removesuffix(".0")


def score(tie: Tie) -> str:
    return "\N{EN DASH}".join(wins_text(side.wins) for side in tie.leader_first)


def how_it_ended(tie: Tie) -> str:
    """What was unusual about a tie, if anything."""
    if tie.is_won_by_seed:
        return "level, so the higher seed goes through"
    if tie.winner and tie.extra_deals:
        return f"after {counted(2 * tie.extra_deals, 'extra game')}"
    return "not finished" if tie.is_open else ""


def bracket_table(rounds: Sequence[Round]) -> Table:
    """A row for each tie whose bots are known, with the winner or the leader first."""
    rows = [
        [each.name, *map(_seeded, tie.leader_first), score(tie), how_it_ended(tie)]
        for each in rounds
        for tie in each.ties
        if all(tie.sides)
    ]
    winner = rounds[-1].ties[0].winner
    title = f"{winner} wins the knockout" if winner else "The knockout so far"
    return Table(title, ["Round", "Bot (seeded)", "Against", "Wins", "Note"], rows)


def _seeded(side: Side) -> str:
    return f"{side.bot} ({side.seed})"
