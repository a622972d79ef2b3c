"""A recorded game, from a replay file or from a results file."""

from collections.abc import Sequence
from pathlib import Path

from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput
from raceway_cli.reporter import note
from raceway_cli.results.reader import is_database, open_results
from raceway_cli.results.replay_file import read_replay


def read_record(path: Path, game: str | None, public: bool = False) -> Record:
    """The game. If it is to be `public`, its bots have the names that people should read."""
    if not is_database(path):
        if game is not None:
            raise BadInput(f"--game is for a results file, and {path} is none")
        return read_replay(path)
    with open_results(path) as results:
        if game is None:
            raise BadInput(f"{path} holds many games; choose one with --game{results.example_id()}")
        record = results.record(row := results.row(game))
        record.verify()
        for label in row.labels:
            if not results.entrants.is_current(label):
                earlier = results.entrants.public_name(label)
                note(f"This is a game of {earlier}, a version that is no longer rated.", once=True)
        return results.record(row, results.entrants.public_name) if public else record


def is_contest(path: Path) -> bool:
    """Whether these are the results of entrants, whose bots' output is for them alone."""
    if not is_database(path):
        return False
    with open_results(path) as results:
        return results.header.contest


def require_results(paths: Sequence[Path]) -> None:
    for path in paths:
        if not path.is_dir() and not is_database(path):
            raise BadInput(f"{path}: not a results file; `raceway tournament --out` writes those")
