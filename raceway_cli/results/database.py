"""The results file as a SQLite database: its schema, and opening it safely.

Only SQLite may open a file that could be in use. When a process closes any descriptor of a file,
the system drops all of that process's locks on it, and another process may then delete the log
that a tournament is writing to ("How To Corrupt An SQLite Database File", section 2.2).
"""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import msgspec

from raceway_cli.errors import BadInput, MachineError, cause_of, refuse_newer_format
from raceway_cli.reporter import warn
from raceway_cli.system import outputs

FORMAT = 3
APPLICATION_ID = int.from_bytes(outputs.APPLICATION_ID)
SCHEMA = (
    "CREATE TABLE tournament (header TEXT NOT NULL)",
    "CREATE TABLE bots (name TEXT PRIMARY KEY, entry TEXT NOT NULL, conduct TEXT NOT NULL)",
    # `faults` and `info` are NULL when empty, and `luck` until it is measured.
    """CREATE TABLE games (
        deal INTEGER NOT NULL, names TEXT NOT NULL, bots TEXT NOT NULL, ranks TEXT NOT NULL,
        faults TEXT, luck TEXT, rounds INTEGER NOT NULL, ending TEXT NOT NULL,
        moves TEXT NOT NULL, info TEXT,
        PRIMARY KEY (deal, names, bots)
    ) WITHOUT ROWID""",
    f"PRAGMA application_id = {APPLICATION_ID}",
)
HANDINS_TABLE = "CREATE TABLE IF NOT EXISTS handins (bot TEXT PRIMARY KEY, list TEXT NOT NULL)"
ANSWERS_TABLE = "CREATE TABLE IF NOT EXISTS answers (bot TEXT PRIMARY KEY, moves TEXT NOT NULL)"


class Damaged(sqlite3.DatabaseError):
    """The file holds something that raceway cannot have written. `connected` names the file."""


def sqlite_accepts(path: Path) -> bool:
    """Whether SQLite takes the file for a database, sound or not. Nothing is written or locked."""
    try:
        # Not `as_uri`, which makes a host of \\server in a Windows path, and SQLite allows none.
        uri = f"file:{quote(bytes(path.resolve()))}?immutable=1"
        with closing(sqlite3.connect(uri, uri=True)) as db:
            return bool(_pragma(db, "page_count"))
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        return not _is(error, "SQLITE_NOTADB", "SQLITE_CANTOPEN")


@contextmanager
def connected(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """A connection to a sound results file, or a blank one. Its errors are told in our words."""
    with _explaining_errors(path), ExitStack() as stack:
        file = path.resolve()
        db = stack.enter_context(closing(sqlite3.connect(file, timeout=30)))
        try:
            is_blank(db)
        except sqlite3.OperationalError as error:
            if writing or not is_read_only(error):
                raise
            file = _copy_with_log(file, Path(stack.enter_context(TemporaryDirectory())))
            db = stack.enter_context(closing(sqlite3.connect(file)))
            db.execute("PRAGMA query_only = ON")

        if not is_blank(db):
            _check_format(path, db)
        has_log = _size(_beside(file, "-wal")) > 0
        lost_log = _pragma(db, "journal_mode") == "wal" and not has_log
        if lost_log:
            _tell_of_lost_log(path, refuse=is_blank(db) and not writing)
        _check_whole(file, db, has_log)
        try:
            yield db
        finally:
            if writing or not lost_log:
                _fold_in_log(db, patience_ms=200 if writing else 0)


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Write whole or not at all. What is read inside stays true until the end."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


def is_blank(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def is_read_only(error: sqlite3.Error) -> bool:
    return _is(error, "SQLITE_READONLY", "SQLITE_CANTOPEN")


def _is(error: Exception, *codes: str) -> bool:
    # Errors that Python raises itself, as for text that is not UTF-8, have no code.
    return str(getattr(error, "sqlite_errorname", "")).startswith(codes)


@contextmanager
def _explaining_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError) as error:
        coded = isinstance(error, sqlite3.OperationalError) and _is(error, "SQLITE_")
        if coded and not _is(error, "SQLITE_ERROR"):
            hint = "; is the disk full?" if _is(error, "SQLITE_IOERR") else ""
            raise MachineError(f"{path}: {error}{hint} (what was stored is whole)") from None
        is_sqlites = isinstance(error, sqlite3.Error)
        cause = "its tables cannot be read" if is_sqlites else cause_of(error)
        raise BadInput(f"{path}: the results file is damaged: {cause}") from None


def _check_format(path: Path, db: sqlite3.Connection) -> None:
    if _pragma(db, "application_id") != APPLICATION_ID:
        raise BadInput(f"{path}: a database, but not a results file")
    refuse_newer_format(path, "results", int(_pragma(db, "user_version")), FORMAT)


def _check_whole(file: Path, db: sqlite3.Connection, has_log: bool) -> None:
    """Left to itself, SQLite takes missing bytes for zeros, and a query then skips their rows."""
    with db:
        db.execute("BEGIN")
        verdict = str(_pragma(db, "quick_check(1)"))
        # A full disk can leave part of a page in the file, but then the log has all of it.
        if not has_log and _size(file) % int(_pragma(db, "page_size")):
            raise Damaged("it is cut short")
    if verdict != "ok":
        raise Damaged(verdict.splitlines()[-1])


def _tell_of_lost_log(path: Path, refuse: bool) -> None:
    log = _beside(path.resolve() if path.is_symlink() else path, "-wal")
    if refuse:
        raise BadInput(f"{path}: its games are in {log}, which is missing; copy that file too")
    warn(
        f"{path} is from a run that did not end, and has no {log} beside it. If that was "
        "left behind, the newest games are missing: copy it too, or resume the run."
    )


def _copy_with_log(file: Path, folder: Path) -> Path:
    """To recover a killed run's log, SQLite needs a folder that it can write to."""
    for ending in ("", "-wal", "-journal"):
        if (part := _beside(file, ending)).exists():
            shutil.copyfile(part, folder / part.name)
    return folder / file.name


def _fold_in_log(db: sqlite3.Connection, patience_ms: int) -> None:
    """Leave one file that is complete in itself. This fails for all but the last to close it."""
    with suppress(sqlite3.Error):
        db.rollback()
        db.execute(f"PRAGMA busy_timeout = {patience_ms}")
        db.execute("PRAGMA journal_mode = DELETE")


def _pragma(db: sqlite3.Connection, name: str) -> int | str:
    value: int | str = db.execute(f"PRAGMA {name}").fetchall()[0][0]
    return value


def _beside(file: Path, ending: str) -> Path:
    return file.with_name(file.name + ending)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
