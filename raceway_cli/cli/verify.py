from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.errors import BadRecord, RacewayError
from raceway_cli.results.deals import commitment
from raceway_cli.results.fairness import verify_replay, verify_results
from raceway_cli.results.reader import is_database, open_results
from raceway_cli.results.season import read_season
from raceway_cli.text import counted
from raceway_cli.views.site.contents import is_site, verify_site


def verify(
    path: Annotated[
        Path, Argument(metavar="PATH", help="Results, a season's folder, a site or a replay file.")
    ],
    seed: Annotated[str, Option("--seed", metavar="SEED", help="The seed that was revealed.")],
    published: Annotated[
        str | None,
        Option("--commitment", metavar="HASH", help="The commitment that was published before."),
    ] = None,
) -> None:
    """Check that games were played on a seed's dice: each deal's seed, every roll, every result.

    It exits with 1 on a mismatch.

    \b
    Examples:
      raceway verify season --seed 9f2c51d0a7e34b68c1f5d2908be7a463
      raceway verify game.json --seed "$SEED" --commitment "$COMMITMENT"
    """
    try:
        if published is not None and published.strip().lower() != commitment(seed):
            raise BadRecord(f"that is not the commitment to this seed, which is {commitment(seed)}")
        print(_report(path, seed))
    except BadRecord as error:
        raise RacewayError(f"mismatch: {error}") from None
    print(f"The commitment to this seed is {commitment(seed)}")


def _report(path: Path, seed: str) -> str:
    if is_site(path):
        return verify_site(path, seed)
    if not (games := _count_verified(path, seed)):
        raise RacewayError(f"{path} holds no games, so there is nothing to verify")
    return f"Verified {counted(games, 'game')}: the dice are this seed's, and lead to the results."


def _count_verified(path: Path, seed: str) -> int:
    if path.is_dir():
        season = read_season(path)
        if season.seed != seed:
            raise BadRecord(f"{path}: it was not played on this seed")
        files = [path / race.file for race in season.races]
        return sum(_count_verified(file, seed) for file in files)
    if not is_database(path):
        verify_replay(path, seed)
        return 1
    with open_results(path) as results:
        try:
            return verify_results(results, seed)
        except BadRecord as error:
            raise RacewayError(f"mismatch: {path}: {error}") from None
