from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated, get_args

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.reports import BotReview, GameReview, Grouping
from raceway_cli.analysis.review import review_bot, review_game
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json, print_result, suggest_next
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.records import read_record
from raceway_cli.cli.replay import suggest_page
from raceway_cli.errors import BadInput
from raceway_cli.experiments.rollouts import Rollouts
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.reporter import end_progress, note, show_progress
from raceway_cli.reports.losses import Losses
from raceway_cli.results.deals import name_of
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.system.shell import join_command
from raceway_cli.text import quoted, suggest
from raceway_cli.views.analysis import bot_review_text, bots_text, game_review_text


def analyze(
    *,
    path: options.RecordFile,
    game: options.GameId = None,
    bot: Annotated[str | None, option("--bot NAME", "Judge this bot over its games.")] = None,
    by: Annotated[
        list[str] | None,
        option("--by decision|phase|move", "Say where it loses its chances, in Elo. Repeatable."),
    ] = None,
    all_versions: options.AllVersions = False,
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

    A results file without --game or --bot gives a row for each bot.

    \b
    Examples:
      raceway analyze game.json
      raceway analyze cup.db --bot mybot --rollouts 200
      raceway analyze cup.db --bot mybot --by move
    """
    groupings = list(map(_grouping, by or ()))
    if game is None and is_database(path):
        with open_results(path, all_versions) as results:
            evaluators = Evaluators.judging(
                results.setup, results.header.players, home.cache, weights
            )
            if groupings and results.header.players < 2:
                raise BadInput("--by counts in Elo, which needs games of at least 2 seats")
            seats = results.header.players
            labels = sorted(results.counted) if bot is None else results.labels_of(bot)
            reviews = [
                _review_bot(results, each, evaluators, max_games, weights, as_json, groupings)
                for each in labels
            ]
        if rollouts:
            reviews = [Rollouts(evaluators, rollouts).check_bot(each, workers) for each in reviews]
        if as_json:
            print_json(reviews if bot is None or all_versions else reviews[0])
            return
        again: list[str | Path] = ["analyze", path, *_weights_flag(weights)]
        again += ["--all-versions"] if all_versions else []
        if bot is None and reviews and not groupings and not rollouts:
            print(bots_text(reviews))
            entered = [each for each in reviews if each.bot not in BUILTINS] or reviews
            weakest = max(entered, key=lambda each: each.given_away_per_game)
            suggest_next("see a bot's worst moves", *again, "--bot", weakest.bot)
            return
        print("\n\n".join(map(bot_review_text, reviews)))
        if bot is not None and not groupings and seats > 1 and any(r.worst for r in reviews):
            suggest_next("see which kinds of move cost most", *again, "--bot", bot, "--by", "move")
        return

    if groupings:
        raise BadInput("--by adds up a bot's games, so it needs a results file and no --game")
    record = read_record(path, game, public=not as_json)
    if bot is not None and game is not None:
        with open_results(path) as results:
            bot, _ = results.entrants.find(bot, path)
            seated = zip(map(name_of, results.row(game).labels), record.bots, strict=True)
            bot = dict(seated).get(bot) or results.entrants.person_called(bot)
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
    if not as_json:
        suggest_page(path, game, *_weights_flag(weights))


def _weights_flag(weights: Path | None) -> list[str | Path]:
    return ["--weights", weights] if weights else []


def _grouping(text: str) -> Grouping:
    known: tuple[Grouping, ...] = get_args(Grouping)
    for grouping in known:
        if grouping == text.lower():
            return grouping
    raise BadInput(f"--by: unknown value {quoted(text)}; {suggest(text, known)}")


def _review_bot(
    results: Results,
    label: str,
    evaluators: Evaluators,
    max_games: int,
    weights: Path | None,
    stored_names: bool,
    groupings: list[Grouping],
) -> BotReview:
    judge, rows, name = (
        evaluators.best(),
        results.rows([label]),
        results.entrants.public_name(label),
    )
    shown = results.entrants.neutral_name if stored_names else results.entrants.public_name
    losses = Losses(groupings, results.header.players)
    named = _weights_flag(weights)

    def command(game: str) -> str:
        return join_command(["raceway", "analyze", results.path, "--game", game, *named])

    def reviews() -> Iterator[tuple[str, GameReview]]:
        for done, row in enumerate(islice(rows, max_games)):
            show_progress(done, None, name)
            record = results.record(row, shown)
            observe = losses.observer(record, row.labels.index(label)) if groupings else None
            yield row.id, review_game(record, judge, row.id, observe)
        end_progress()
        if next(rows, None):
            note(f"Judging the first {max_games:,} games of {name}; --max-games changes that.")

    review = review_bot(shown(label), reviews(), command)
    return structs.replace(review, losses=losses.found())
