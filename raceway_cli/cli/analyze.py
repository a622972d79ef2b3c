from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from pathlib import Path
from typing import Annotated

from msgspec import structs
from typer import Option

from raceway_cli.analysis.learning.weights import judging_weights
from raceway_cli.analysis.reports import BotReview, GameReview
from raceway_cli.analysis.review import WORST, Reviewer, review_bot
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import note, print_json
from raceway_cli.cli.records import read_record, with_public_names
from raceway_cli.errors import BadInput
from raceway_cli.results.reader import is_database, open_results
from raceway_cli.system.shell import join_command
from raceway_cli.text import quoted, suggest
from raceway_cli.tournament.experiments.rollouts import Rollouts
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
    rollouts: Annotated[
        int | None,
        Option(
            "--rollouts",
            metavar="N",
            min=2,
            max=10**6,
            help="Games for each of the worst moves.",
        ),
    ] = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
    weights: options.Weights = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Show a game's winning chances, luck and mistakes, or a bot's worst decisions.

    A results file without --game or --bot has all its bots judged.

    \b
    Examples:
      raceway analyze game.json
      raceway analyze cup.db --bot mybot --rollouts 200
    """
    home = Home(home_dir, weights)
    if game is None and is_database(path):
        reviews = _review_bots(path, bot, max_games, home, rollouts, workers, not as_json)
        if as_json:
            print_json(reviews if bot is None else reviews[0])
        else:
            print("\n\n".join(map(bot_review_text, reviews)))
        return

    record = read_record(path, game)
    if bot is not None and game is not None:
        with open_results(path) as results:
            bot = results.find_bot(bot)
            bot = bot if as_json else results.public_name(bot)
    if not as_json:
        record = with_public_names(record, path)
    judging = judging_weights(record.setup, len(record.bots), weights)
    review = Reviewer(record.setup, len(record.bots), home.cache, judging).review(record, game)
    if bot is not None:
        if bot not in record.bots:
            raise BadInput(f"--bot: no bot {quoted(bot)} in the game; {suggest(bot, record.bots)}")
        own = [mistake for mistake in review.mistakes if record.bots[mistake.seat] == bot]
        review = structs.replace(review, mistakes=own)
    if rollouts:
        review = _check_game(review, Rollouts(record.setup, home.cache, judging, rollouts), workers)
    if as_json:
        print_json(review)
    else:
        print(game_review_text(review))


def _check_game(review: GameReview, rollouts: Rollouts, workers: int | None) -> GameReview:
    worst = nlargest(WORST, review.mistakes, key=lambda mistake: mistake.cost)
    with StderrProgress() as progress:
        checked = {each.decision: each for each in rollouts.check(worst, workers, progress)}
    mistakes = [checked.get(mistake.decision, mistake) for mistake in review.mistakes]
    return structs.replace(review, mistakes=mistakes)


def _check_bot(review: BotReview, rollouts: Rollouts, workers: int | None) -> BotReview:
    with StderrProgress() as progress:
        checked = rollouts.check([worst.mistake for worst in review.worst], workers, progress)
    pairs = zip(review.worst, checked, strict=True)
    return structs.replace(review, worst=[structs.replace(old, mistake=new) for old, new in pairs])


def _review_bots(
    path: Path,
    only: str | None,
    max_games: int,
    home: Home,
    games_out: int | None,
    workers: int | None,
    public_names: bool,
) -> list[BotReview]:
    named = ["--weights", str(home.named_weights)] if home.named_weights else []

    def command(game: str) -> str:
        return join_command(["raceway", "analyze", str(path), "--game", game, *named])

    with open_results(path) as results, StderrProgress() as progress:
        setup, players = results.setup, results.header.players
        weights = judging_weights(setup, players, home.named_weights)
        reviewer = Reviewer(setup, players, home.cache, weights)

        def shown(bot: str) -> str:
            return results.public_name(bot) if public_names else bot

        def reviews(bot: str) -> Iterator[tuple[str, GameReview]]:
            rows, name = results.rows(bot), results.public_name(bot)
            for done, row in enumerate(islice(rows, max_games)):
                progress.update(done, None, name)
                record = row.record(results.setup, results.seeds)
                record = structs.replace(record, bots=tuple(map(shown, record.bots)))
                yield row.id, reviewer.review(record, row.id)
            progress.finish()
            if next(rows, None):
                note(f"Judging the first {max_games:,} games of {name}; --max-games changes that.")

        bots = list(results.entrants()) if only is None else [results.find_bot(only)]
        judged = [review_bot(shown(bot), reviews(bot), command) for bot in bots]
    if not games_out:
        return judged
    rollouts = Rollouts(setup, home.cache, weights, games_out)
    return [_check_bot(review, rollouts, workers) for review in judged]
