"""A recorded game, from a replay file or from a results file."""

from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.games.record import Record
from raceway_cli.games.replay_file import read_replay
from raceway_cli.tournament.results import is_database, open_results


def read_record(path: Path, game: str | None) -> Record:
    if not is_database(path):
        if game is not None:
            raise BadInput(f"--game is for a results file, and {path} is none")
        return read_replay(path)
    with open_results(path) as results:
        if game is None:
            raise BadInput(f"{path} holds many games; choose one with --game{results.example_id()}")
        record = results.record(game)
    record.verify()
    return record
