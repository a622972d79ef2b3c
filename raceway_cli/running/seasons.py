"""Playing a season: each race into a results file of its own, in one folder."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msgspec import structs

from raceway_cli.engine.dice import random_seed
from raceway_cli.errors import BadInput, MachineError
from raceway_cli.reporter import warn
from raceway_cli.results.entrants import Entrants
from raceway_cli.results.reader import open_if_begun
from raceway_cli.results.season import (
    SEASON_FILE,
    Season,
    StoredRace,
    is_season,
    race_file,
    read_season,
)
from raceway_cli.results.targets import check_target
from raceway_cli.running.plan import Plan
from raceway_cli.system.files import folder_if_used, writing
from raceway_cli.system.locks import locked
from raceway_cli.system.outputs import SEASON


@contextmanager
def open_season(folder: Path, plan: Plan) -> Iterator[Season]:
    """The season in `folder` as the plan would have it, for this run alone. It is not written."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder}: a file, but with `races` --out must be a folder")
    check_target(folder, SEASON)
    with folder_if_used(folder), ExitStack() as stack:
        with writing(folder):
            try:
                stack.enter_context(locked(folder / ".raceway-lock", wait=False))
            except BlockingIOError:
                raise MachineError(f"{folder}: another run is writing to this season") from None
        races = [StoredRace(r.name, race_file(r.name), r.weight, r.secret) for r in plan.races]
        if is_season(folder):
            yield _resumed(folder, plan, races)
        elif any((folder / race.file).exists() for race in races):
            raise BadInput(f"{folder} has a race's results, but not their {SEASON_FILE}")
        else:
            yield Season(seed=plan.seed or random_seed(), races=races)


def races_of(plan: Plan, out: Path) -> list[tuple[Plan, Path]]:
    """Each race's plan and results file. A plan that is no season is its only race."""
    return [(plan.of_race(race), out / race_file(race.name)) for race in plan.races] or [
        (plan, out)
    ]


def bots_in(files: Iterable[Path]) -> list[Entrants]:
    """Those of each of these results files that has begun."""
    found = []
    for file in files:
        with open_if_begun(file) as results:
            found += [results.entrants] if results else []
    return found


def _resumed(folder: Path, plan: Plan, races: list[StoredRace]) -> Season:
    season = read_season(folder)
    if plan.seed not in (None, season.seed):
        raise BadInput(f"{folder} holds a season with another seed; give another --out")
    for race in season.races:
        if race.file not in [now.file for now in races] and (folder / race.file).exists():
            warn(
                f"the race {race.name} is no longer listed, and no longer counts. "
                f"Its games stay in {folder / race.file}."
            )
    return structs.replace(season, races=races)
