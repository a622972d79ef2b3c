"""A season's folder: a results file for each race, and `season.json`, which lists them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from raceway_cli.bots.names import name_from
from raceway_cli.errors import BadInput, DamagedFile, cause_of, refuse_newer_format
from raceway_cli.system.files import read_text, write_whole

FORMAT = 1
SEASON_FILE = "season.json"
_MAX_SIZE = 1 << 20


class StoredRace(Struct, frozen=True):
    name: str
    file: Annotated[str, Meta(pattern=r"^[^/\\:]+\.db$")]
    weight: Annotated[float, Meta(gt=0)]
    secret: bool


class Season(Struct, frozen=True, kw_only=True):
    """The contents of `season.json`."""

    format: int = FORMAT
    seed: str
    """Secret: every race's seed is derived from it."""
    races: list[StoredRace]


class Race(Struct, frozen=True):
    """A file of games, and its part in a ranking."""

    name: str
    path: Path
    weight: float = 1.0
    secret: bool | None = None
    """None if no season lists the file, and so only its header can tell."""


def race_file(name: str) -> str:
    """The name of a race's file: safe on any system, also on one that ignores case."""
    return f"race-{name_from(name.casefold())}.db"


def is_season(folder: Path) -> bool:
    return os.path.isfile(folder / SEASON_FILE)


def read_season(folder: Path) -> Season:
    path = folder / SEASON_FILE
    if not is_season(folder):
        raise BadInput(
            f"{folder}: a directory, but not a season's folder, since it has no {SEASON_FILE}; "
            "name the results files themselves"
        )
    try:
        season = msgspec.json.decode(read_text(path, _MAX_SIZE), type=Season)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DamagedFile(f"{path}: the season's file is damaged: {cause_of(error)}") from None
    refuse_newer_format(path, "season", season.format, FORMAT)
    return season


def write_season(folder: Path, season: Season) -> None:
    text = msgspec.json.format(msgspec.json.encode(season)) + b"\n"
    write_whole(folder / SEASON_FILE, text, private=True)


def find_races(paths: Sequence[Path]) -> list[Race]:
    """The races in seasons' folders and in files, secret ones too.

    A season's file keeps its weight, and stays secret, when it is named by itself."""
    races = []
    for path in paths:
        if path.is_dir():
            races += _races_in(path)
            continue
        beside = _races_in(path.parent) if is_season(path.parent) else []
        races.append(next((race for race in beside if race.path == path), Race(path.stem, path)))
    return races


def _races_in(folder: Path) -> list[Race]:
    stored = read_season(folder).races
    return [Race(race.name, folder / race.file, race.weight, race.secret) for race in stored]
