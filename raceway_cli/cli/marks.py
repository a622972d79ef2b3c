from raceway_cli.cli import options
from raceway_cli.cli.leaderboard import MergingOptions
from raceway_cli.cli.saving import Target
from raceway_cli.reporter import note, warn
from raceway_cli.running.unfinished import refuse_unfinished
from raceway_cli.system.outputs import MARKS
from raceway_cli.views.bracket import ROUGH_RATINGS
from raceway_cli.views.leaderboard import marks_csv
from raceway_cli.views.leaderboard_figures import secret_note


def marks(
    results: options.ResultsOrSeason, merging: MergingOptions, save: options.Save = None
) -> None:
    """Print a private CSV with a row for every entrant: roster id, rank and ratings, or why none.

    It is refused while a race is unfinished.

    \b
    Example:
      raceway marks season --reveal --adjust-luck --anchor greedy=1000 --save marks.csv
    """
    target = Target(save, MARKS, *results)
    refuse_unfinished(results, merging.rating.reveal)
    standings = merging.standings(results)
    if standings.secret_races:
        note(secret_note(standings))
    if standings.bracket:
        warn(ROUGH_RATINGS)
    with target.printing():
        # Without a byte order mark, Excel takes UTF-8 for the system's code page.
        print("\ufeff" + marks_csv(standings))
