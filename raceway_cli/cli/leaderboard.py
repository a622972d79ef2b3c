from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.cli import options
from raceway_cli.league.home import Home
from raceway_cli.tournament.merging import read_standings
from raceway_cli.views.leaderboard import Format, render
from raceway_cli.views.progress import StderrProgress

FormatOption = Annotated[
    Format, Option("--format", case_sensitive=False, help="Of the leaderboard.")
]
AdjustLuck = Annotated[bool, Option("--adjust-luck", help="Take the luck of the dice out.")]
HeadToHead = Annotated[bool, Option("--head-to-head", help="Add each pair's results.")]
Times = Annotated[bool, Option("--times", help="Add each bot's answer times and CPU use.")]
ShowSeed = Annotated[bool, Option("--show-seed", help="Put the secret seed in the HTML page.")]


def leaderboard(
    results: Annotated[
        list[Path], Argument(metavar="RESULTS...", help="Results files or JSON lines; - is stdin.")
    ],
    format: FormatOption = "table",
    exclude: Annotated[
        list[str] | None, Option("--exclude", metavar="NAME", help="Leave this bot's games out.")
    ] = None,
    adjust_luck: AdjustLuck = False,
    head_to_head: HeadToHead = False,
    times: Times = False,
    show_seed: ShowSeed = False,
    workers: options.Workers = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Rate the complete deals in all the files together. A tournament may still be running.

    \b
    Examples:
      raceway leaderboard cup.db --adjust-luck --head-to-head
      raceway leaderboard cup.db --format html > cup.html
    """
    paths = [Path("/dev/stdin") if str(path) == "-" else path for path in results]
    with StderrProgress() as progress:
        standings = read_standings(
            paths, Home(home_dir), adjust_luck, workers, progress, exclude or ()
        )
    print(render(standings, format, head_to_head, times, show_seed))
