from pathlib import Path
from typing import Annotated

from typer import Option

from raceway_cli.cli import options
from raceway_cli.cli.output import note, print_json
from raceway_cli.cli.records import read_record
from raceway_cli.cli.telling import teller
from raceway_cli.errors import RacewayError
from raceway_cli.files.text import write_whole
from raceway_cli.games.events import counted
from raceway_cli.games.record import BadRecord, Record
from raceway_cli.games.replay_file import write_replay
from raceway_cli.league.home import Home
from raceway_cli.tournament.fault_report import reproductions
from raceway_cli.tournament.results import is_database, open_results
from raceway_cli.views.story import retell


def replay(
    path: options.RecordFile,
    game: options.GameId = None,
    verify: Annotated[
        bool, Option("--verify", help="Exit with 1 unless the moves lead to the result.")
    ] = False,
    html: Annotated[Path | None, Option("--html", metavar="OUT", help="Write a page.")] = None,
    save: Annotated[
        Path | None, Option("--save", metavar="OUT", help="Write a replay file.")
    ] = None,
    as_json: options.Json = False,
    watch: options.Watch = False,
    delay: options.Delay = 0.4,
    home_dir: options.HomeDir = None,
) -> None:
    """Tell a recorded game again, with no bots.

    --verify on a results file, without --game, checks all its games.

    \b
    Examples:
      raceway replay game.json --html game.html
      raceway replay cup.db --game 17:ada,greedy --verify
    """
    try:
        if verify and game is None and is_database(path):
            return _verify_all(path)
        record = read_record(path, game)
    except BadRecord as error:
        raise (RacewayError if verify else BadRecord)(str(error)) from None

    if html:
        _write_page(record, html, Home(home_dir))
    if save:
        write_replay(record, save)
    if as_json:
        print_json(record.summary())
    elif not html and not save:
        retell(record, teller(record.setup, record.bots, watch, delay))
    if game and record.faults:
        with open_results(path) as results:
            for command in reproductions(results, game, record.faults, Home(home_dir)):
                note(f"To reproduce the fault:\n  {command}")
    if verify:
        (note if as_json else print)("Verified: the moves are legal, and lead to the result.")
    return None


def _write_page(record: Record, path: Path, home: Home) -> None:
    from raceway_cli.analysis.review import Reviewer
    from raceway_cli.views.pages.replay import replay_page

    review = Reviewer(record.setup, len(record.bots), home.cache).review(record)
    write_whole(path, replay_page(record, review).encode())
    note(f"Wrote {path}")


def _verify_all(path: Path) -> None:
    games = 0
    with open_results(path) as results:
        for row in results.rows():
            try:
                row.record(results.setup, results.header.seed).verify()
            except BadRecord as error:
                raise BadRecord(f"{path}: game {row.id} does not hold: {error}") from None
            games += 1
    print(f"Verified: in {counted(games, 'game')} the moves are legal, and lead to the result.")
