from pathlib import Path
from typing import Annotated

from msgspec import structs

from raceway_cli.analysis.evaluators import Evaluators
from raceway_cli.analysis.review import review_game
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.options import OUTPUT
from raceway_cli.cli.output import print_json, suggest_next, unused_name
from raceway_cli.cli.parsing import option
from raceway_cli.cli.records import is_contest, read_record
from raceway_cli.cli.saving import Target
from raceway_cli.cli.telling import narrator
from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput, BadRecord, RacewayError
from raceway_cli.reporter import note
from raceway_cli.reports.fairness import verify_games
from raceway_cli.reports.faults import reproductions, seen_by
from raceway_cli.results.reader import is_database, open_results
from raceway_cli.results.replay_file import encode_replay
from raceway_cli.system.outputs import PAGE, REPLAY, as_private
from raceway_cli.text import counted, quoted, suggest
from raceway_cli.views.story import retell


def replay(
    *,
    path: options.RecordFile,
    game: options.GameId = None,
    verify: Annotated[
        bool, option("--verify", "Exit with 1 unless the moves lead to the result.")
    ] = False,
    author: Annotated[
        str | None, option("--for BOT", "Show the stderr and `info` of this bot alone.")
    ] = None,
    home: options.HomeOption,
    html: Annotated[Path | None, option("--html OUT", "Write a page.", OUTPUT)] = None,
    save: Annotated[Path | None, option("--save OUT", "Write a replay file.", OUTPUT)] = None,
    as_json: options.Json = False,
    watch: options.Watch = False,
    delay: options.Delay = 0.4,
    weights: options.Weights = None,
) -> None:
    """Tell a recorded game again, with no bots.

    --verify on a results file, without --game, checks all its games.

    \b
    Examples:
      raceway replay game.json --html game.html
      raceway replay cup.db --game 17:ada,greedy --verify
      raceway replay cup.db --game 17:ada,bob --for ada --html ada.html
    """
    has_entries = bool(html or save) and is_contest(path)
    page_kind, copy_kind = (
        as_private(kind, "an entry's words") if has_entries and author else kind
        for kind in (PAGE, REPLAY)
    )
    page, copy = Target(html, page_kind, path, save), Target(save, copy_kind, path)
    try:
        if verify and game is None and is_database(path):
            return _verify_all(path)
        record = read_record(path, game)
    except BadRecord as error:
        raise (RacewayError if verify else BadRecord)(str(error)) from None

    origin, limits = None, {}
    if game:
        with open_results(path) as results:
            row = results.row(game)
            origin = results.origin(row)
            limits = {f.seat: results.limits_of(row.labels[f.seat]) for f in record.faults}
            author = None if author is None else results.entrants.find(author, path)[0]
    if author is not None:
        record = _for_author(record, author)
    elif has_entries and (record.info or record.faults):
        record = seen_by(record, None)
        note("What the entries wrote is left out; --for BOT keeps that of one.")
    shown = structs.replace(record, bots=read_record(path, game, True).bots) if game else record
    if html:
        page.write(_page_of(shown, home, weights).encode())
        note(f"Wrote {html}. Open it in a browser.")
    if save:
        copy.write(encode_replay(record, origin, limits))
    if as_json:
        print_json(record.summary())
    elif not html and not save:
        retell(shown, narrator(shown.setup, shown.bots, watch, delay))
    if game and record.faults:
        with open_results(path) as results:
            for command in reproductions(results, results.row(game), record.faults, home):
                note(f"To reproduce the fault:\n  {command}")
    if verify:
        (note if as_json else print)("Verified: the moves are legal, and lead to the result.")
    elif not (as_json or html or save or (game and record.faults)):
        flags: list[str | Path] = ["--weights", weights] if weights else []
        suggest_page(path, game, *flags, *(["--for", author] if author else []))
    return None


def suggest_page(path: Path, game: str | None, *flags: str | Path) -> None:
    """Name the command that makes a page of the game, in a file that is not there yet."""
    free = unused_name("game", ".html")
    which = ["--game", game] if game else []
    suggest_next("watch it in a browser", "replay", path, *which, *flags, "--html", free)


def _for_author(record: Record, bot: str) -> Record:
    if bot not in record.bots:
        raise BadInput(f"--for: no bot {quoted(bot)} in the game; {suggest(bot, record.bots)}")
    return seen_by(record, bot)


def _page_of(record: Record, home: Home, weights: Path | None) -> str:
    from raceway_cli.views.pages.replay import replay_page

    judge = Evaluators.judging(record.setup, len(record.bots), home.cache, weights).any_best()
    return replay_page(record, review_game(record, judge) if judge else None)


def _verify_all(path: Path) -> None:
    with open_results(path) as results:
        games = verify_games(results)
    if not games:
        raise RacewayError(f"{path} holds no games, so there is nothing to verify")
    print(f"Verified: in {counted(games, 'game')} the moves are legal, and lead to the result.")
