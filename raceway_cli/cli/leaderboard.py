from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.options import OUTPUT, RATING
from raceway_cli.cli.parsing import OptionGroup, option
from raceway_cli.cli.saving import Target
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.reporter import note, warn
from raceway_cli.reports.combining import adjusts_luck, read_ranking
from raceway_cli.reports.standings import Standings
from raceway_cli.results.deals import GUESSABLE_COMMITMENT
from raceway_cli.running.measuring import with_luck
from raceway_cli.system.files import STDIN
from raceway_cli.system.outputs import LEADERBOARD, as_private
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.views.leaderboard import render
from raceway_cli.views.leaderboard_figures import alert_to_cautions, vague_note
from raceway_cli.views.tables import Format


@dataclass(frozen=True)
class RatingOptions(OptionGroup):
    """How one tournament's games are rated."""

    home: options.HomeOption
    adjust_luck: Annotated[
        bool | None,
        option(
            "--adjust-luck/--no-adjust-luck",
            "Take the luck of the dice out. Default: as the tournament file says, or no.",
            RATING,
        ),
    ] = None
    anchor: Annotated[
        Anchor | None,
        option(
            "--anchor BOT[=ELO]",
            "Fix this bot's rating, at 0 by default.",
            RATING,
            parser=Anchor.parse,
        ),
    ] = None
    reveal: Annotated[bool, option("--reveal", "Count a season's secret races too.", RATING)] = (
        False
    )
    workers: options.Workers = None

    @property
    def flags(self) -> list[str]:
        """Those that make another command rate alike. Only the user may ask for --reveal."""
        luck = {None: [], True: ["--adjust-luck"], False: ["--no-adjust-luck"]}[self.adjust_luck]
        anchor = [f"--anchor={self.anchor.bot}={self.anchor.elo:g}"] if self.anchor else []
        return [*luck, *anchor]

    def standings(
        self, paths: Sequence[Path], weights: Path | None = None, **more: Any
    ) -> Standings:
        measure = partial(with_luck, home=self.home, weights=weights, workers=self.workers)
        adjust = adjusts_luck(paths, self.reveal) if self.adjust_luck is None else self.adjust_luck
        luck = measure if adjust else None
        return read_ranking(paths, reveal=self.reveal, with_luck=luck, anchor=self.anchor, **more)


@dataclass(frozen=True)
class MergingOptions(OptionGroup):
    """How the games of any files are rated."""

    rating: RatingOptions
    exclude: Annotated[
        list[str] | None, option("--exclude NAME", "Leave this bot's games out.", RATING)
    ] = None
    combine: Annotated[
        bool, option("--combine", "Rate each file as a race of its own, and take the mean.", RATING)
    ] = False

    def standings(
        self, paths: Sequence[Path], weights: Path | None = None, **more: Any
    ) -> Standings:
        return self.rating.standings(
            paths, weights, exclude=self.exclude or (), combine=self.combine, **more
        )


@dataclass(frozen=True)
class OutputOptions(OptionGroup):
    """How a leaderboard is printed."""

    format: Annotated[
        Format, option("--format", "Of the leaderboard.", OUTPUT, case_sensitive=False)
    ] = "table"
    save: options.Save = None
    head_to_head: Annotated[bool, option("--head-to-head", "Add each pair's results.", OUTPUT)] = (
        False
    )
    times: Annotated[
        bool, option("--times", "Add each bot's answer times and CPU use.", OUTPUT)
    ] = False
    show_seed: Annotated[
        bool, option("--show-seed", "Put the secret seed in the HTML page.", OUTPUT)
    ] = False

    def target(self, *inputs: Path | None) -> Target:
        kind = as_private(LEADERBOARD, "the seed") if self.show_seed else LEADERBOARD
        return Target(self.save, kind, *inputs)

    def print(self, standings: Standings, target: Target) -> None:
        """Print the leaderboard. What its format has no room for goes to standard error."""
        if self.format in ("csv", "json"):
            if standings.leaderboard.vague_bots:
                note(vague_note(standings.leaderboard))
            alert_to_cautions(standings)
        if self.format in ("json", "html") and not self.show_seed:
            warn_of_guessable_seed(standings)
        with target.printing():
            print(render(standings, self.format, self.head_to_head, self.times, self.show_seed))


def leaderboard(
    *,
    results: Annotated[
        list[Path],
        Argument(
            metavar="RESULTS...",
            help="Results files, a season's folder, or JSON lines; - is stdin.",
        ),
    ],
    output: OutputOptions,
    all_versions: options.AllVersions = False,
    merging: MergingOptions,
    weights: options.Weights = None,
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
    target = output.target(*paths)
    output.print(merging.standings(paths, weights, all_versions=all_versions), target)


def warn_of_guessable_seed(standings: Standings) -> None:
    """Warn before a commitment is published that would give its seed away."""
    if any(source.seed_is_guessable for source in standings.sources):
        warn(GUESSABLE_COMMITMENT)
