import shlex
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Option

from raceway_cli.analysis.results import BotReview, GameReview
from raceway_cli.analysis.review import Reviewer, review_bot
from raceway_cli.cli import options
from raceway_cli.cli.output import note, print_json
from raceway_cli.cli.records import read_record
from raceway_cli.errors import BadInput, quoted, suggest
from raceway_cli.league.home import Home
from raceway_cli.tournament.results import is_database, open_results
from raceway_cli.views.analysis import bot_review_text, game_review_text
from raceway_cli.views.progress import StderrProgress


def analyze(
    path: options.RecordFile,
    game: options.GameId = None,
    bot: Annotated[
        str | None, Option("--bot", metavar="NAME", help="Judge this bot over its games.")
    ] = None,
    max_games: Annotated[
        int, Option("--max-games", metavar="N", min=1, max=10**12, help="Of each bot.")
    ] = 2000,
    as_json: options.Json = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Show a game's winning chances, luck and mistakes, or a bot's worst decisions.

    A results file without --game or --bot has all its bots judged.

    \b
    Examples:
      raceway analyze game.json
      raceway analyze cup.db --bot mybot
    """
    home = Home(home_dir)
    if game is None and is_database(path):
        reviews = _review_bots(path, bot, max_games, home)
        if as_json:
            print_json(reviews if bot is None else reviews[0])
        else:
            print("\n\n".join(map(bot_review_text, reviews)))
        return

    record = read_record(path, game)
    review = Reviewer(record.setup, len(record.bots), home.cache).review(record)
    if bot is not None:
        if bot not in record.bots:
            raise BadInput(f"--bot: no bot {quoted(bot)} in the game; {suggest(bot, record.bots)}")
        own = [mistake for mistake in review.mistakes if record.bots[mistake.seat] == bot]
        review = structs.replace(review, mistakes=own)
    if as_json:
        print_json(review)
    else:
        print(game_review_text(review))


def _review_bots(path: Path, only: str | None, max_games: int, home: Home) -> list[BotReview]:
    def command(game: str) -> str:
        return shlex.join(["raceway", "analyze", str(path), "--game", game])

    with open_results(path) as results, StderrProgress() as progress:
        reviewer = Reviewer(results.setup, results.header.players, home.cache)

        def reviews(bot: str) -> Iterator[tuple[str, GameReview]]:
            rows = results.rows(bot)
            for done, row in enumerate(islice(rows, max_games)):
                progress.update(done, None, bot)
                yield row.id, reviewer.review(row.record(results.setup, results.header.seed))
            progress.finish()
            if next(rows, None):
                note(f"Judging the first {max_games:,} games of {bot}; --max-games changes that.")

        bots = list(results.entrants()) if only is None else [only]
        return [review_bot(bot, reviews(bot), command) for bot in bots]
