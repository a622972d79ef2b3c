"""Playing a knockout, in which each round's games depend on those before."""

from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.reports.bracket import Bracket
from raceway_cli.running.dispatch import Run
from raceway_cli.text import counted


def play_knockout(run: Run) -> None:
    """Play until every tie is over. No deal is played that its tie does not need."""
    bracket, deals = Bracket(run.store), run.plan.deals
    stored = sum(run.store.games_by_table(1, run.store.header.most_deals).values())
    note(
        f"Playing a knockout of {counted(len(run.plan.bots), 'bot')}, in which each tie is at "
        f"least {counted(2 * deals, 'game')}"
        + (f"; {counted(stored, 'game is', 'games are')} already stored." if stored else ".")
    )
    show_progress(stored, None)
    while ties := [tie for tie in bracket.ties if tie.is_open]:
        first = 1 + min(tie.deals for tie in ties)
        last = max(first, deals)
        tables = [tie.table for tie in ties if tie.deals < last]
        for played in run.play_tables(tables, range(first, last + 1)):
            show_progress(stored + played, None)
        bracket.update()
    end_progress()
