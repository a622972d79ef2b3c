"""The results file, and reading it. It can be read while a tournament writes to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from raceway_cli.errors import BadInput, MachineError, quoted, suggest
from raceway_cli.files.text import unreadable
from raceway_cli.games.loading import restore
from raceway_cli.games.record import Record
from raceway_cli.games.setup import Setup
from raceway_cli.league.bot import Bot
from raceway_cli.league.contents import Content
from raceway_cli.players.player import Usage
from raceway_cli.players.wire import Limits
from raceway_cli.tournament.rows import Row
from raceway_cli.tournament.sample import Absences
from raceway_cli.tournament.schedule import ScheduleName, Table, seatings

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"RACE")
SCHEMA = (
    "CREATE TABLE tournament (header TEXT NOT NULL)",
    "CREATE TABLE bots (name TEXT PRIMARY KEY, entry TEXT NOT NULL, conduct TEXT NOT NULL)",
    """CREATE TABLE games (
        deal INTEGER NOT NULL, names TEXT NOT NULL, bots TEXT NOT NULL, ranks TEXT NOT NULL,
        faults TEXT, luck TEXT, rounds INTEGER NOT NULL, ending TEXT NOT NULL,
        moves TEXT NOT NULL, info TEXT,
        PRIMARY KEY (deal, names, bots)
    ) WITHOUT ROWID""",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
COLUMNS = ", ".join(Row._fields)

# A reader that pauses in the middle of a query makes the writer's log grow without end.
_PAGE = 2000


class Header(Struct):
    name: str
    rules: dict[str, Any]
    board: dict[str, Any]
    setup: str
    players: int
    schedule: ScheduleName
    deals: int
    seed: str
    limits: Limits
    sandbox: bool
    version: str
    luck_version: int = 0


class Entrant(Struct, frozen=True):
    bot: Bot
    content: Content
    away: Absences

    def entering(self, begun: int) -> "Entrant":
        """The entrant, in the field from the deal after `begun`."""
        away = [(after, begun if last is None else last) for after, last in self.away]
        return Entrant(self.bot, self.content, [(a, b) for a, b in away if a < b])

    def leaving(self, begun: int) -> "Entrant":
        gone = any(last is None for _, last in self.away)
        return self if gone else Entrant(self.bot, self.content, [*self.away, (begun, None)])


class Conduct(Struct):
    usage: Usage = msgspec.field(default_factory=Usage)
    stalls: int = 0
    """How many of the bot's last games in a row ended in a `timeout` or `start` fault."""


class Results:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.db = connection

    @cached_property
    def header(self) -> Header:
        (text,) = self.db.execute("SELECT header FROM tournament").fetchone() or ("{}",)
        return msgspec.json.decode(text, type=Header)

    @cached_property
    def setup(self) -> Setup:
        return restore({"rules": self.header.rules, "board": self.header.board}, str(self.path))

    def entrants(self) -> dict[str, Entrant]:
        rows = self.db.execute("SELECT name, entry FROM bots ORDER BY name")
        return {name: msgspec.json.decode(entry, type=Entrant) for name, entry in rows}

    def conduct(self) -> dict[str, Conduct]:
        rows = self.db.execute("SELECT name, conduct FROM bots ORDER BY name")
        return {name: msgspec.json.decode(conduct, type=Conduct) for name, conduct in rows}

    def last_deal(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(deal), 0) FROM games").fetchone()[0])

    def deal(self, table: Table, deal: int) -> list[Row]:
        """The stored games of one deal, which may lack some seatings."""
        query = f"SELECT {COLUMNS} FROM games WHERE deal = ? AND names = ?"
        return list(map(Row._make, self.db.execute(query, (deal, ",".join(table)))))

    def seated(self, table: Table, deal: int) -> set[str]:
        """The seatings of one deal that are stored."""
        query = "SELECT bots FROM games WHERE deal = ? AND names = ?"
        return {bots for (bots,) in self.db.execute(query, (deal, ",".join(table)))}

    def record(self, game: str) -> Record:
        """The game with an id such as `17:ada,greedy`."""
        number, _, bots = game.partition(":")
        deal = int(number) if number.isdecimal() and len(number) < 18 else 0
        for row in self.deal(tuple(sorted(bots.split(","))), deal):
            if row.bots == bots:
                return row.record(self.setup, self.header.seed)
        raise BadInput(
            f"{self.path}: no game {quoted(game)}; `raceway games` lists ids{self.example_id()}"
        )

    def example_id(self) -> str:
        return next((f", such as {row.id}" for row in self.rows()), "")

    def scan(self, columns: int = len(Row._fields), where: str = "1") -> Iterator[Any]:
        """The first columns of every row that meets a condition, by deal, table and seating."""
        query = (
            f"SELECT {', '.join(Row._fields[:columns])} FROM games "
            f"WHERE (deal, names, bots) > (?, ?, ?) AND {where} "
            f"ORDER BY deal, names, bots LIMIT {_PAGE}"
        )
        after = (0, "", "")
        while page := self.db.execute(query, after).fetchall():
            yield from page
            after = page[-1][:3]

    def complete_deals(self, columns: int = len(Row._fields)) -> Iterator[list[Any]]:
        """The rows of each deal that has all its seatings, as plain tuples."""
        wanted = len(seatings(self.header.players))
        for _, group in groupby(self.scan(columns), itemgetter(0, 1)):
            if len(rows := list(group)) == wanted:
                yield rows

    def rows(self, bot: str | None = None) -> Iterator[Row]:
        """The games of complete deals, all or one bot's, by deal and then by their bots."""
        if bot is not None and bot not in (bots := self.entrants()):
            raise BadInput(f"{self.path}: no bot {quoted(bot)}; {suggest(bot, bots)}")
        for _, deals in groupby(self.complete_deals(), lambda rows: rows[0][0]):
            # A comma sorts before all that a name may hold, so this is the lists' order too.
            own = (rows for rows in deals if bot is None or bot in rows[0][1].split(","))
            yield from map(Row._make, sorted(chain.from_iterable(own), key=itemgetter(2)))


def is_database(path: Path) -> bool:
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            return False  # a pipe can be read only once
        with open(path, "rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def open_results(path: Path) -> Iterator[Results]:
    if not is_database(path):
        raise BadInput(f"{path}: not a results file; `raceway tournament --out` writes those")
    with connected(path) as connection:
        if is_blank(connection):
            raise BadInput(f"{path}: the results file holds no tournament yet")
        check_format(path, connection)
        yield Results(path, connection)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection whose errors are told in our words."""
    try:
        connection = sqlite3.connect(path.resolve(), timeout=30)
        try:
            yield connection
        finally:
            connection.close()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_ERROR:
            raise BadInput(f"{path}: the results file is damaged: {error}") from None
        full = "; is the disk full?" * (error.sqlite_errorname.startswith("SQLITE_IOERR"))
        raise MachineError(f"{path}: {error}{full} (what was stored is whole)") from None
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise BadInput(f"{path}: the results file is damaged: {error}") from None


def is_blank(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def check_format(path: Path, connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise BadInput(f"{path}: a database, but not a results file")
    if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise BadInput(
            f"{path}: results format {version} is newer than this raceway reads "
            f"(format {FORMAT}); upgrade raceway"
        )
