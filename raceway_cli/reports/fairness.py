"""Committing to a seed before a contest, and checking the games against it afterwards."""

from pathlib import Path

from raceway_cli.engine.record import Record
from raceway_cli.errors import BadInput, BadRecord
from raceway_cli.reporter import alert
from raceway_cli.results.deals import DealOrigin, commitment, race_seed
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.results.replay_file import read_whole_replay
from raceway_cli.results.rows import Row
from raceway_cli.results.season import read_season

_DEALS_TRIED = 100_000


def stored_seed(path: Path) -> str:
    """The seed of a results file or of a season's folder."""
    if path.is_dir():
        return read_season(path).seed
    with open_results(path) as results:
        if results.header.race is not None:
            raise BadInput(f"{path} is one race of a season; name the season's folder")
        return results.header.seed


def _check_dice(record: Record, origin: DealOrigin, seed: str) -> None:
    """Raise BadRecord unless the game's dice come from the seed, and lead to its result."""
    if not origin.fits(record.bots):
        raise BadRecord("its dice are those of other bots' deal")
    if record.seed != origin.seed_from(seed):
        raise BadRecord(f"its dice are not those that this seed gives to deal {origin.deal}")
    record.verify()


def verify_replay(path: Path, seed: str) -> None:
    """Raise BadRecord unless the replay file is of a game that was played on this seed."""
    record, origin, _ = read_whole_replay(path)
    if origin is None and record.seed == seed:
        return  # a game from `raceway play`
    origin = origin or _find_deal(record, seed)
    if origin is None:
        raise BadRecord(
            f"{path}: its dice are not those of this seed, nor of any of the seed's first "
            f"{_DEALS_TRIED:,} deals between these bots"
        )
    try:
        _check_dice(record, origin, seed)
    except BadRecord as error:
        raise BadRecord(f"{path}: {error}") from None


def _find_deal(record: Record, seed: str) -> DealOrigin | None:
    """Search for the deal of a replay that does not state it."""
    table = ",".join(sorted(record.bots))
    origins = (DealOrigin(None, table, deal) for deal in range(1, _DEALS_TRIED + 1))
    return next((origin for origin in origins if origin.seed_from(seed) == record.seed), None)


def _verify_results(results: Results, seed: str) -> int:
    """Play every stored game again on the seed's dice, and count them. Raises BadRecord."""
    header = results.header
    if header.seed != race_seed(seed, header.race) or header.commitment != commitment(seed):
        raise BadRecord("it was not played on this seed")
    return verify_games(results)


def verify_games(results: Results) -> int:
    """Play every stored game again, of any version and deal, and count them. Raises BadRecord."""
    games = 0
    for row in map(Row._make, results.with_all_versions().scan()):
        try:
            results.record(row).verify()
        except BadRecord as error:
            raise BadRecord(f"game {row.id} does not hold: {error}") from None
        games += 1
    return games


def verify_stored(path: Path, seed: str) -> int:
    """Verify a season, a results file or a replay file, and count its games. Raises BadRecord."""
    if path.is_dir():
        season = read_season(path)
        if season.seed != seed:
            raise BadRecord(f"{path}: it was not played on this seed")
        return sum(_verify_race(path / race.file, race.name, seed) for race in season.races)
    if not is_database(path):
        verify_replay(path, seed)
        return 1
    with open_results(path) as results:
        try:
            return _verify_results(results, seed)
        except BadRecord as error:
            mismatch = f"{path}: {error}"
    raise BadRecord(mismatch)  # from within, it would be taken for damage to the file


def _verify_race(path: Path, name: str, seed: str) -> int:
    games = verify_stored(path, seed) if path.exists() and path.stat().st_size else 0
    if not games:
        alert(f"The race {name} has no games yet, and is not checked.")
    return games
