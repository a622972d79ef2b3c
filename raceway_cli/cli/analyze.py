from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import BotReview, GameReview
from raceway_cli.analysis.review import review_bot, review_game
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json, print_result
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import read_record, with_public_names
from raceway_cli.errors import BadInput
from raceway_cli.experiments.rollouts import Rollouts
from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.system.shell import join_command
from raceway_cli.text import quoted, suggest
from raceway_cli.views.analysis import bot_review_text, game_review_text


def analyze(
    *,
    path: options.RecordFile,
    game: options.GameId = None,
    bot: Annotated[str | None, option("--bot NAME", "Judge this bot over its games.")] = None,
    max_games: Annotated[int, number("--max-games N", "Of each bot.", 1, 10**12)] = 2000,
    rollouts: Annotated[
        int | None, number("--rollouts N", "Games for each of the worst moves.", 2, 10**6)
    ] = None,
    home: options.HomeOption,
    weights: options.Weights = None,
    as_json: options.Json = False,
    workers: options.Workers = None,
) -> None:
    """Show a game's winning chances, luck and mistakes, or a bot's worst decisions.

    A results file without --game or --bot has all its bots judged.

    \b
    Examples:
      raceway analyze game.json
      raceway analyze cup.db --bot mybot --rollouts 200
    """
    if game is None and is_database(path):
        with open_results(path) as results:
            evaluators = Evaluators.judging(
                results.setup, results.header.players, home.cache, weights
            )
            bots = list(results.entrants()) if bot is None else [results.find_bot(bot)]
            reviews = [
                _review_bot(results, each, evaluators, max_games, weights, as_json) for each in bots
            ]
        if rollouts:
            reviews = [Rollouts(evaluators, rollouts).check_bot(each, workers) for each in reviews]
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
    evaluators = Evaluators.judging(record.setup, len(record.bots), home.cache, weights)
    review = review_game(record, evaluators.best(), game)
    if bot is not None:
        if bot not in record.bots:
            raise BadInput(f"--bot: no bot {quoted(bot)} in the game; {suggest(bot, record.bots)}")
        own = [mistake for mistake in review.mistakes if record.bots[mistake.seat] == bot]
        review = structs.replace(review, mistakes=own)
    if rollouts:
        review = Rollouts(evaluators, rollouts).check_game(review, workers)
    print_result(review, as_json, game_review_text)


def _review_bot(
    results: Results,
    bot: str,
    evaluators: Evaluators,
    max_games: int,
    weights: Path | None,
    stored_names: bool,
) -> BotReview:
    judge, rows, name = evaluators.best(), results.rows(bot), results.public_name(bot)
    shown: Callable[[str], str] = str if stored_names else results.public_name
    named = ["--weights", str(weights)] if weights else []

    def command(game: str) -> str:
        return join_command(["raceway", "analyze", results.path, "--game", game, *named])

    def reviews() -> Iterator[tuple[str, GameReview]]:
        for done, row in enumerate(islice(rows, max_games)):
            show_progress(done, None, name)
            record = row.record(results.setup, results.seeds)
            record = structs.replace(record, bots=tuple(map(shown, record.bots)))
            yield row.id, review_game(record, judge, row.id)
        end_progress()
        if next(rows, None):
            note(f"Judging the first {max_games:,} games of {name}; --max-games changes that.")

    return review_bot(shown(bot), reviews(), command)
