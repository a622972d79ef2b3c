from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.cli.parsing import option
from raceway_cli.errors import BadRecord, RacewayError
from raceway_cli.reports.fairness import verify_stored
from raceway_cli.results.deals import commitment
from raceway_cli.text import counted
from raceway_cli.views.site.contents import is_site, verify_site


def verify(
    path: Annotated[
        Path, Argument(metavar="PATH", help="Results, a season's folder, a site or a replay file.")
    ],
    seed: Annotated[str, option("--seed SEED", "The seed that was revealed.")],
    published: Annotated[
        str | None, option("--commitment HASH", "The commitment that was published before.")
    ] = None,
) -> None:
    """Check that games were played on a seed's dice: every roll, and every result.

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
    if published is None:
        print(f"The code that was published before the games should be {commitment(seed)}")
    else:
        print(f"This seed matches the code that was published, {commitment(seed)}")


def _report(path: Path, seed: str) -> str:
    if is_site(path):
        return verify_site(path, seed)
    if not (games := verify_stored(path, seed)):
        raise RacewayError(f"{path} holds no games, so there is nothing to verify")
    return f"Verified {counted(games, 'game')}: the dice are this seed's, and lead to the results."
