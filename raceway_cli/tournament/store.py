"""Writing the results file. One run at a time, and each write whole or not at all."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec

from raceway_cli.errors import BadInput, MachineError
from raceway_cli.files.lock import locked
from raceway_cli.tournament.results import (
    SCHEMA,
    Conduct,
    Entrant,
    Header,
    Results,
    check_format,
    connected,
    is_blank,
    is_database,
)
from raceway_cli.tournament.rows import Row
from raceway_cli.tournament.schedule import Schedule, Table

_ADD_GAME = f"INSERT INTO games VALUES ({', '.join('?' * len(Row._fields))})"
_SEATED = "instr(',' || names || ',', ',' || ? || ',')"


class Store(Results):
    @property
    def is_new(self) -> bool:
        return is_blank(self.db)

    def begin(self, header: Header, entrants: Mapping[str, Entrant], redo: Collection[str]) -> None:
        """Begin or resume a tournament, dropping the games of the bots in `redo`."""
        with self.db:
            self.db.execute("BEGIN IMMEDIATE")
            for statement in SCHEMA if self.is_new else ():
                self.db.execute(statement)
            self.db.execute("DELETE FROM tournament")
            self.db.execute("INSERT INTO tournament VALUES (?)", (_json(header),))
            for name in redo:
                self.db.execute(f"DELETE FROM games WHERE {_SEATED}", (name,))
                self.db.execute("DELETE FROM bots WHERE name = ?", (name,))
            self.db.executemany(
                "INSERT INTO bots VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE SET entry = ?2",
                [(name, _json(entry), _json(Conduct())) for name, entry in entrants.items()],
            )
        self.header = header

    def add(self, rows: Iterable[Sequence[Any]], conduct: Mapping[str, Conduct]) -> None:
        with self.db:
            self.db.executemany(_ADD_GAME, rows)
            self.db.executemany(
                "UPDATE bots SET conduct = ? WHERE name = ?",
                [(_json(value), name) for name, value in conduct.items()],
            )

    def drop_deals_after(self, table: Table, deal: int) -> None:
        """Games with a fault stay, since the user may have been told how to reproduce it."""
        query = "DELETE FROM games WHERE deal > ? AND names = ? AND faults IS NULL"
        with self.db:
            self.db.execute(query, (deal, ",".join(table)))

    def count(self, schedule: Schedule) -> int:
        """How many of the schedule's games are stored."""
        if schedule.name == "sample":  # only the schedule itself knows its tables
            last = self.last_deal()
            begun = takewhile(lambda deal: deal[1] <= last, schedule)
            return sum(len(self.seated(*deal)) for deal in begun)
        query = "SELECT names, count(*) FROM games WHERE deal <= ? GROUP BY names"
        tables = self.db.execute(query, (schedule.deals,))
        return sum(games for names, games in tables if schedule.seats(names.split(",")))


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """The results file at `path`, new or old, for this run alone to add games to."""
    if path.exists() and (not path.is_file() or (path.stat().st_size and not is_database(path))):
        raise BadInput(f"{path}: not a results file, so it is left as it is; choose another --out")
    with ExitStack() as stack:
        real = path.resolve()
        try:
            stack.enter_context(locked(real.with_name(f".raceway-lock-{real.name}"), wait=False))
        except BlockingIOError:
            raise MachineError(f"{path}: another run is writing to this results file") from None
        except OSError as error:
            raise MachineError(f"cannot write {path}: {error.strerror}") from None
        connection = stack.enter_context(connected(path))
        if not is_blank(connection):
            check_format(path, connection)
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = NORMAL")
        try:
            yield Store(path, connection)
        finally:
            # A file in WAL mode does not open in a read-only folder. A reader may keep it so.
            with suppress(sqlite3.Error):
                connection.rollback()
                connection.execute("PRAGMA busy_timeout = 200")
                connection.execute("PRAGMA journal_mode = DELETE")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
