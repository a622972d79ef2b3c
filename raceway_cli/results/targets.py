"""The guard on every file or folder that a user names for raceway to write.

A file is replaced only by more of its own kind, which is known by how the file begins, and never
by the command that reads it. So no slip of the hand costs results, a season, a bot or a roster.
All that lies in a site is published with it, so a site and private files never nest.
"""

import errno
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.results.season import is_season
from raceway_cli.system.files import is_stream
from raceway_cli.system.output_folder import was_filled_by
from raceway_cli.system.outputs import (
    FEEDBACK,
    GRADES,
    HANDOUT,
    PRIVATE_PAGE,
    RESULTS,
    SEASON,
    SITE,
    Output,
    begins_as,
)

_NEVER_IN_A_SITE = (
    RESULTS,
    Output("marks", "id,bot,rank,elo,"),
    GRADES,
    Output("a private page", PRIVATE_PAGE),
)


def check_target(path: Path, kind: Output, inputs: Iterable[Path | None] = ()) -> None:
    """Raise BadInput unless `kind` may be written at `path`, by a command that uses `inputs`."""
    if is_stream(path):
        return
    real = Path(os.path.realpath(path))
    for used in filter(None, inputs):
        its = Path(os.path.realpath(used))
        if kind == SITE and its.is_relative_to(real):
            raise BadInput(f"{path} holds {used}, which is private; choose another folder")
        is_log = real in [Path(f"{its}-{ending}") for ending in ("wal", "shm", "journal")]
        if real == its or is_log or (path.is_file() and used.is_file() and path.samefile(used)):
            raise BadInput(f"{path}: this command uses {used}, so it will not write there")
    _refuse_nesting(path, real, kind)
    if not (parent := next(up for up in real.parents or [real] if up.exists())).is_dir():
        raise BadInput(f"{path}: cannot write there, since {parent} is a file")
    if kind in (SEASON, FEEDBACK, SITE, HANDOUT):
        return
    if path.is_dir():
        raise BadInput(f"{path}: cannot write a file there: {os.strerror(errno.EISDIR)}")
    if path.is_file() and path.stat().st_size and not _is_of_kind(path, kind):
        what = RESULTS.name if _is_of_kind(path, RESULTS) else f"not {kind.name}"
        raise BadInput(f"{path}: {what}, so it is left as it is; name another file")


def _is_of_kind(file: Path, kind: Output) -> bool:
    from raceway_cli.results.reader import is_database  # which `play` is quicker without

    if is_database(file):  # which only SQLite may open
        return kind == RESULTS
    return begins_as(file, kind)


def _refuse_nesting(path: Path, real: Path, kind: Output) -> None:
    for folder in (real, *real.parents):
        if kind.private and was_filled_by("site", folder):
            raise BadInput(
                f"{path}: {folder} is a site to publish, and {kind.name} must lie outside it"
            )
        if kind == SITE and (what := _private_folder(folder)):
            raise BadInput(f"{path}: {folder} holds {what}, and a site must lie outside it")
    if kind == SITE:
        for inside in _walk(real):
            if what := _private_folder(inside) or _private_file(inside):
                raise BadInput(
                    f"{path} holds {what} in {inside}; move that, or choose another --out"
                )
    elif kind in (SEASON, FEEDBACK) and not _private_folder(real):
        for inside in _walk(real):
            if was_filled_by("site", inside):
                raise BadInput(f"{path} holds the site {inside}; choose another --out")


def _private_folder(folder: Path) -> str | None:
    if is_season(folder):
        return SEASON.name
    return FEEDBACK.name if was_filled_by("feedback", folder) else None


def _private_file(file: Path) -> str | None:
    if file.suffix == ".json" or not os.access(file, os.R_OK) or not file.is_file():
        return None
    if file.suffix in (".yaml", ".yml"):
        return "a seed" if _is_of_kind(file, Output("", r"(?ms).*^seed\s*:")) else None
    return next((kind.name for kind in _NEVER_IN_A_SITE if _is_of_kind(file, kind)), None)


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != ".git"]
        yield from (Path(parent, name) for name in (*folders, *files))
