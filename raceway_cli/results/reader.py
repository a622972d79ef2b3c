"""Reading a results file, which a tournament may be writing to meanwhile."""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec import structs

from raceway_cli.engine.loading import restore
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, BadRecord
from raceway_cli.players.quiz import Answers
from raceway_cli.players.wire import Limits
from raceway_cli.results.database import Damaged, connected, is_blank, sqlite_accepts
from raceway_cli.results.deals import DealOrigin, DealSeeds, Table, label_of, name_of
from raceway_cli.results.entrants import BotCounters, Entrants, HandIn
from raceway_cli.results.rows import COLUMNS, Row, check_rows
from raceway_cli.results.season import is_season, read_season
from raceway_cli.results.stored import Header, StoredCounters, StoredEntrant, upgrade
from raceway_cli.system.files import is_stream, unreadable
from raceway_cli.text import abridged, quoted

# A reader that pauses in the middle of a query makes the writer's log grow without end.
_PAGE = 2000


class Results:
    """An open results file. All that comes out of it has been checked for damage.

    Its games are those of the bots' current versions, or with `all_versions` of every one. Which
    versions there are is read once, so a run that adds one meanwhile cannot mix it in."""

    def __init__(
        self, path: Path, connection: sqlite3.Connection, all_versions: bool = False
    ) -> None:
        self.path = path
        self.db = connection
        self.all_versions = all_versions

    @cached_property
    def _at_first_sight(self) -> tuple[Header, Sequence[tuple[str, str]]]:
        with self.db:
            self.db.execute("BEGIN")
            entries = self._select(tuple[str, str], "SELECT name, entry FROM bots ORDER BY name")
            return self.current_header(), entries

    @cached_property
    def header(self) -> Header:
        return self._at_first_sight[0]

    def current_header(self) -> Header:
        """The header as it is now, since another process may have rewritten it."""
        return msgspec.convert(upgrade(self.stored_header(), is_season(self.path.parent)), Header)

    def stored_header(self) -> dict[str, Any]:
        """The header as the file has it, whichever release wrote that."""
        rows = self._select(tuple[str], "SELECT header FROM tournament")
        if len(rows) != 1:
            raise Damaged(f"it has {len(rows)} headers")
        try:
            return msgspec.json.decode(rows[0][0], type=dict[str, Any])
        except RecursionError:
            raise Damaged("its header is nested too deeply") from None

    @cached_property
    def setup(self) -> Setup:
        setup = restore({"rules": self.header.rules, "board": self.header.board}, str(self.path))
        if setup.digest != self.header.setup:
            raise Damaged("its rules or board are not those that it was played with")
        return setup

    @property
    def seeds(self) -> DealSeeds:
        return DealSeeds(self.header.seed, self.header.generations, self.header.dice_names)

    def origin(self, row: Row) -> DealOrigin:
        """Where a game got its dice."""
        return DealOrigin(self.header.race, self.seeds.with_generations(row.names), row.deal)

    @cached_property
    def entrants(self) -> Entrants:
        """Every bot that ever entered."""
        header, entries = self._at_first_sight
        by_label = {
            label: msgspec.json.decode(entry, type=StoredEntrant).live() for label, entry in entries
        }
        for label, entrant in by_label.items():
            if not re.fullmatch(rf"{re.escape(entrant.bot.name)}(@[1-9]\d{{0,8}})?", label):
                raise Damaged("a bot's entry is under another name")
        entrants = Entrants(by_label, header.current, header.people, header.places)
        if not by_label.keys() >= set(entrants.labels.values()):
            raise Damaged("a bot's current version is not in it")
        return entrants

    @property
    def counted(self) -> set[str]:
        """The labels of the versions whose games are read."""
        return set(self.entrants.by_label if self.all_versions else self.entrants.labels.values())

    def with_all_versions(self) -> "Results":
        results = copy(self)
        results.all_versions = True
        return results

    def limits_of(self, label: str) -> Limits:
        return self.header.limits.live().with_own(self.entrants.by_label[label].bot.limits)

    def handins(self) -> dict[str, list[HandIn]]:
        """What each entrant has handed in, the latest last."""
        return self._by_bot("handins", list[HandIn])

    def answers(self) -> dict[str, Answers]:
        """What each version has answered in the quiz of `raceway grade`."""
        return self._by_bot("answers", Answers)

    def _by_bot(self, table: str, kind: Any) -> dict[str, Any]:
        """The JSON in a table that only some files have."""
        if not self.db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (table,)).fetchone():
            return {}
        rows = self._select(tuple[str, str], f"SELECT * FROM {table}")
        return {bot: msgspec.json.decode(text, type=kind) for bot, text in rows}

    def counters(self) -> dict[str, BotCounters]:
        """What has been counted of each version over all runs, by label."""
        rows = self._select(tuple[str, str], "SELECT name, conduct FROM bots ORDER BY name")
        return {name: msgspec.json.decode(text, type=StoredCounters).live() for name, text in rows}

    def last_deal(self) -> int:
        """The highest number of any deal that has begun, or 0."""
        return int(self._select(tuple[int], "SELECT coalesce(max(deal), 0) FROM games")[0][0])

    def deal(self, table: Table, deal: int) -> list[Row]:
        """The stored games of one deal, which may lack some seatings."""
        query = f"SELECT {', '.join(COLUMNS)} FROM games WHERE deal = ? AND names = ?"
        rows = self.db.execute(query, (deal, ",".join(table))).fetchall()
        check_rows(rows, self.header.players)
        return list(map(Row._make, rows))

    def seated(self, table: Table, deal: int) -> set[str]:
        """The seatings of one deal that are stored."""
        query = "SELECT bots FROM games WHERE deal = ? AND names = ?"
        return {bots for (bots,) in self.db.execute(query, (deal, ",".join(table)))}

    def games_by_table(self, first: int, last: int) -> dict[Table, int]:
        """How many games the current versions have in the deals from `first` to `last`, by the
        sorted names of their table."""
        # Within one deal the key is in order of `names`, so `=` spares SQLite a sort.
        deals = "deal = ?1 AND deal = ?2" if first == last else "deal BETWEEN ?1 AND ?2"
        query = f"SELECT names, count(*) FROM games WHERE {deals} GROUP BY names"
        rows = self._select(tuple[str, int], query, first, last)
        tables = {tuple(names.split(",")): games for names, games in rows}
        if not self.header.current:
            return tables
        return {
            tuple(sorted(map(name_of, table))): games
            for table, games in tables.items()
            if all(map(self.entrants.is_current, table))
        }

    def row(self, game: str) -> Row:
        """The game with an id such as `17:ada@2,greedy`, of whichever versions."""
        number, _, bots = game.partition(":")
        deal = int(number) if number.isdecimal() and len(number) < 18 else 0
        labels = [label.removesuffix("@1") for label in bots.split(",")]
        for row in self.deal(tuple(sorted(labels)), deal):
            if row.labels == labels and self.entrants.by_label.keys() >= set(labels):
                return row
        raise BadInput(
            f"{self.path}: no game {quoted(game)}; `raceway games` lists ids{self.example_id()}"
        )

    def record(self, row: Row, named: Callable[[str], str] | None = None) -> Record:
        """A game under its bots' own names, or under what `named` makes of their labels."""
        record = row.record(self.setup, self.seeds)
        return structs.replace(record, bots=tuple(map(named, row.labels))) if named else record

    def example_id(self) -> str:
        """A clause that ends a message with one of the games' ids, or "" if there is no game."""
        return next((f", such as {row.id}" for row in self.rows()), "")

    def pages(self, columns: int = len(COLUMNS), where: str = "1") -> Iterator[list[Any]]:
        """The first columns (six or more) of the rows that meet a condition, in the key's order."""
        select, key = f"SELECT {', '.join(COLUMNS[:columns])} FROM games", "deal, names, bots"
        order = f"ORDER BY {key} LIMIT {_PAGE}"
        page = self.db.execute(f"{select} WHERE {where} {order}").fetchall()
        known, counted = self.entrants.by_label.keys(), self.counted
        while page:
            playing = check_rows(page, self.header.players)
            if (new := playing - known) and (unknown := new - self.counters().keys()):
                raise Damaged(f"it has games of {quoted(min(unknown))}, but no such bot")
            first_deal, last_deal = page[0][0], page[-1][0]
            if first_deal < 1 or last_deal > self.current_header().most_deals:
                raise Damaged("it has games of a deal that was never scheduled")
            if playing <= counted:
                yield page
            else:
                yield [row for row in page if counted.issuperset(row[1].split(","))]
            query = f"{select} WHERE ({key}) > (?, ?, ?) AND {where} {order}"
            page = self.db.execute(query, page[-1][:3]).fetchall()

    def scan(self, columns: int = len(COLUMNS)) -> Iterator[Any]:
        """The first columns of every row, as plain tuples, by deal, table and seating."""
        return chain.from_iterable(self.pages(columns))

    def complete_deals(self, columns: int = len(COLUMNS)) -> Iterator[list[Any]]:
        """The rows of each deal that has all its seatings, as plain tuples."""
        for _, group in groupby(self.scan(columns), itemgetter(0, 1)):
            if len(deal := list(group)) == self.header.games_a_deal:
                yield deal

    def labels_of(self, text: str) -> list[str]:
        """The versions that a name of a bot stands for: the one that it names, or those counted."""
        name, number = self.entrants.find(text, self.path)
        if number is None and not self.all_versions:
            return [self.entrants.labels[name]]
        return [
            label_of(name, n) for n in ([number] if number else self.entrants.versions_of(name))
        ]

    def rows(self, labels: Collection[str] = ()) -> Iterator[Row]:
        """The games of complete deals, all or those of some versions, by deal and then by bots."""
        wanted = set(labels)
        results = self if wanted <= self.counted else self.with_all_versions()
        rows = map(Row._make, chain.from_iterable(results.complete_deals()))
        own = (row for row in rows if not wanted or not wanted.isdisjoint(row.labels))
        for _, games in groupby(own, attrgetter("deal")):
            yield from sorted(games, key=self._order)

    def _order(self, row: Row) -> Any:
        # A comma sorts before all that a name may hold, so the text is in the lists' order too.
        return [label.split("@") for label in row.labels] if self.header.current else row.bots

    def _select(self, row_type: Any, query: str, *values: object) -> Sequence[Any]:
        rows = self.db.execute(query, values).fetchall()
        return msgspec.convert(rows, list[row_type])


def is_database(path: Path) -> bool:
    """Whether the file is meant as a SQLite database, rather than as text."""
    if is_season(path):
        files = abridged([str(path / race.file) for race in read_season(path).races])
        raise BadInput(f"{path} is a season's folder; name one of its races: {files}")
    try:
        if is_stream(path):
            return False  # looking would use it up
        if path.is_file() and sqlite_accepts(path):
            return True
        with open(path, "rb") as file:  # no connection can be using what SQLite refuses
            return file.read(16) == b"SQLite format 3\0"
    except OSError as error:
        raise unreadable(path, error) from None


@contextmanager
def open_results(path: Path, all_versions: bool = False) -> Iterator[Results]:
    if not is_database(path):
        raise BadInput(f"{path}: not a results file; `raceway tournament --out` writes those")
    with connected(path) as connection:
        if is_blank(connection):
            raise BadInput(f"{path}: the results file holds no tournament yet")
        try:
            yield Results(path, connection, all_versions)
        except BadRecord as error:
            raise BadRecord(f"{path}: the results file is damaged: {error}") from None


@contextmanager
def open_if_begun(path: Path) -> Iterator[Results | None]:
    """The results that a run would resume, or None if it would begin them."""
    if not path.is_file() or not is_database(path):
        yield None
        return
    with connected(path, writing=True) as db:
        yield None if is_blank(db) else Results(path, db)
