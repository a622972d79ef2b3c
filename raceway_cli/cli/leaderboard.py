from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.cli.saving import Target
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.results.combining import read_ranking
from raceway_cli.results.deals import GUESSABLE_COMMITMENT
from raceway_cli.results.standings import Standings
from raceway_cli.results.targets import LEADERBOARD, as_private
from raceway_cli.system.files import STDIN
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.tournament.luck import with_luck
from raceway_cli.views.leaderboard import Format, render
from raceway_cli.views.leaderboard_figures import SEAT_NOTES, secret_note, vague_note
from raceway_cli.views.progress import StderrProgress

FormatOption = Annotated[
    Format, Option("--format", case_sensitive=False, help="Of the leaderboard.")
]
AdjustLuck = Annotated[bool, Option("--adjust-luck", help="Take the luck of the dice out.")]
AnchorOption = Annotated[
    str | None,
    Option("--anchor", metavar="BOT[=ELO]", help="Fix this bot's rating, at 0 by default."),
]
HeadToHead = Annotated[bool, Option("--head-to-head", help="Add each pair's results.")]
Times = Annotated[bool, Option("--times", help="Add each bot's answer times and CPU use.")]
ShowSeed = Annotated[bool, Option("--show-seed", help="Put the secret seed in the HTML page.")]
Combine = Annotated[
    bool, Option("--combine", help="Rate each file as a race of its own, and take the mean.")
]
Reveal = Annotated[bool, Option("--reveal", help="Count a season's secret races too.")]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="NAME", help="Leave this bot's games out.")
]


def leaderboard(
    results: Annotated[
        list[Path],
        Argument(
            metavar="RESULTS...",
            help="Results files, a season's folder, or JSON lines; - is stdin.",
        ),
    ],
    format: FormatOption = "table",
    save: options.Save = None,
    exclude: Exclude = None,
    combine: Combine = False,
    reveal: Reveal = False,
    anchor: AnchorOption = None,
    adjust_luck: AdjustLuck = False,
    head_to_head: HeadToHead = False,
    times: Times = False,
    show_seed: ShowSeed = False,
    workers: options.Workers = None,
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Rate the complete deals in all the files together. A tournament may still be running.

    \b
    Examples:
      raceway leaderboard cup.db --adjust-luck --head-to-head
      raceway leaderboard cup.db --anchor greedy=1000
      raceway leaderboard oval.db speedway.db --combine
      raceway leaderboard cup.db --format html --save cup.html
    """
    paths = [STDIN if str(path) == "-" else path for path in expand_wildcards(results)]
    fixed = None if anchor is None else Anchor.parse(anchor)
    target = leaderboard_target(save, show_seed, *paths)
    standings = rate_files(
        paths, Home(home_dir, weights), workers, adjust_luck, fixed, exclude or (), combine, reveal
    )
    with target.printing():
        print_standings(standings, format, head_to_head, times, show_seed)


def leaderboard_target(save: Path | None, show_seed: bool, *inputs: Path | None) -> Target:
    return Target(save, as_private(LEADERBOARD, "the seed") if show_seed else LEADERBOARD, *inputs)


def rate_files(
    paths: Sequence[Path],
    home: Home,
    workers: int | None,
    adjust_luck: bool,
    anchor: Anchor | None,
    exclude: Collection[str] = (),
    combine: bool = False,
    reveal: bool = False,
) -> Standings:
    """Read the standings, showing progress while luck is measured."""
    with StderrProgress() as progress:
        measure = partial(with_luck, home=home, workers=workers, progress=progress)
        return read_ranking(
            paths,
            combine=combine,
            reveal=reveal,
            with_luck=measure if adjust_luck else None,
            exclude=exclude,
            anchor=anchor,
        )


def print_standings(
    standings: Standings, format: Format, head_to_head: bool, times: bool, show_seed: bool
) -> None:
    """Print the leaderboard, and its warnings on standard error."""
    for warning in standings.warnings:
        note(warning)
    if standings.leaderboard.vague_bots and format in ("csv", "json"):  # which hold no notes
        note(vague_note(standings.leaderboard))
    if standings.leaderboard.seats == "confounded" and format in ("csv", "json"):
        note(SEAT_NOTES["confounded"])
    if standings.secret_races and format in ("csv", "json"):
        note(secret_note(standings))
    if format in ("json", "html") and not show_seed:
        warn_of_guessable_seed(standings)
    print(render(standings, format, head_to_head, times, show_seed))


def warn_of_guessable_seed(standings: Standings) -> None:
    """Warn before a commitment is published that would give its seed away."""
    if any(source.seed_is_guessable for source in standings.sources):
        note(GUESSABLE_COMMITMENT)
