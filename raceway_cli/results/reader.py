"""Reading a results file, which a tournament may be writing to meanwhile."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any

import msgspec

from raceway_cli.engine.loading import restore
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup
from raceway_cli.errors import BadInput, BadRecord, MachineError
from raceway_cli.results.database import Damaged, connected, is_blank, sqlite_accepts
from raceway_cli.results.deals import DealOrigin, DealSeeds, Table
from raceway_cli.results.entrants import BotCounters, Entrant, bot_called
from raceway_cli.results.rows import COLUMNS, Row, check_rows
from raceway_cli.results.season import is_season, read_season
from raceway_cli.results.stored import Header, StoredCounters, StoredEntrant, upgrade
from raceway_cli.system.files import is_stream, unreadable
from raceway_cli.text import abridged, quoted, suggest

# A reader that pauses in the middle of a query makes the writer's log grow without end.
_PAGE = 2000


class Results:
    """An open results file. All that comes out of it has been checked for damage."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.db = connection
        self._entrants_version: tuple[int, int] | None = None
        self._entrants: dict[str, Entrant] = {}

    @cached_property
    def header(self) -> Header:
        return self.current_header()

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

    def origin(self, game: str) -> DealOrigin:
        """Where the stored game with this id got its dice."""
        deal, _, bots = game.partition(":")
        table = self.seeds.with_generations(",".join(sorted(bots.split(","))))
        return DealOrigin(self.header.race, table, int(deal))

    def entrants(self) -> dict[str, Entrant]:
        """Every bot that ever entered. They are read again only if the file has changed."""
        version = self.db.execute("PRAGMA data_version").fetchone()[0], self.db.total_changes
        if version != self._entrants_version:
            entries = self._select(tuple[str, str], "SELECT name, entry FROM bots ORDER BY name")
            self._entrants = {
                name: msgspec.json.decode(entry, type=StoredEntrant).live()
                for name, entry in entries
            }
            self._entrants_version = version
            if any(name != entrant.bot.name for name, entrant in self._entrants.items()):
                raise Damaged("a bot's entry is under another name")
        return self._entrants

    def counters(self) -> dict[str, BotCounters]:
        """What has been counted of each bot, over all runs."""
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
        """How many games each table has stored, in the deals from `first` to `last`."""
        # Within one deal the key is in order of `names`, so `=` spares SQLite a sort.
        deals = "deal = ?1 AND deal = ?2" if first == last else "deal BETWEEN ?1 AND ?2"
        query = f"SELECT names, count(*) FROM games WHERE {deals} GROUP BY names"
        rows = self._select(tuple[str, int], query, first, last)
        return {tuple(names.split(",")): games for names, games in rows}

    def record(self, game: str) -> Record:
        """The game with an id such as `17:ada,greedy`."""
        number, _, bots = game.partition(":")
        deal = int(number) if number.isdecimal() and len(number) < 18 else 0
        for row in self.deal(tuple(sorted(bots.split(","))), deal):
            if row.bots == bots:
                return row.record(self.setup, self.seeds)
        raise BadInput(
            f"{self.path}: no game {quoted(game)}; `raceway games` lists ids{self.example_id()}"
        )

    def example_id(self) -> str:
        """A clause that ends a message with one of the games' ids, or "" if there is no game."""
        return next((f", such as {row.id}" for row in self.rows()), "")

    def pages(self, columns: int = len(COLUMNS), where: str = "1") -> Iterator[list[Any]]:
        """The first columns (six or more) of the rows that meet a condition, in the key's order."""
        select, key = f"SELECT {', '.join(COLUMNS[:columns])} FROM games", "deal, names, bots"
        order = f"ORDER BY {key} LIMIT {_PAGE}"
        page = self.db.execute(f"{select} WHERE {where} {order}").fetchall()
        while page:
            if unknown := check_rows(page, self.header.players) - self.entrants().keys():
                raise Damaged(f"it has games of {quoted(min(unknown))}, but no such bot")
            first_deal, last_deal = page[0][0], page[-1][0]
            if first_deal < 1 or last_deal > self.current_header().deals:
                raise Damaged("it has games of a deal that was never scheduled")
            yield page
            query = f"{select} WHERE ({key}) > (?, ?, ?) AND {where} {order}"
            page = self.db.execute(query, page[-1][:3]).fetchall()

    def scan(self, columns: int = len(COLUMNS)) -> Iterator[Any]:
        """The first columns of every row, as plain tuples, by deal, table and seating."""
        before = self.entrants()
        for page in self.pages(columns):
            self._refuse_replaced_bots(before)
            yield from page
        self._refuse_replaced_bots(before)

    def complete_deals(self, columns: int = len(COLUMNS)) -> Iterator[list[Any]]:
        """The rows of each deal that has all its seatings, as plain tuples."""
        for _, group in groupby(self.scan(columns), itemgetter(0, 1)):
            if len(deal := list(group)) == self.header.games_a_deal:
                yield deal

    def public_name(self, bot: str) -> str:
        """The name that people know, given the name in the games."""
        return self.header.people[bot].name if bot in self.header.people else bot

    def find_bot(self, text: str) -> str:
        """The name in the games of the bot that has this name, public name or roster id."""
        if (bot := bot_called(text, self.header.people)) not in self.entrants():
            names = list(map(self.public_name, self.entrants()))
            raise BadInput(f"{self.path}: no bot {quoted(text)}; {suggest(text, names)}")
        return bot

    def rows(self, bot: str | None = None) -> Iterator[Row]:
        """The games of complete deals, all or one bot's, by deal and then by their bots."""
        bot = None if bot is None else self.find_bot(bot)
        rows = map(Row._make, chain.from_iterable(self.complete_deals()))
        own = (row for row in rows if bot is None or bot in row.names.split(","))
        for _, games in groupby(own, attrgetter("deal")):
            # A comma sorts before all that a name may hold, so this is the lists' order too.
            yield from sorted(games, key=attrgetter("bots"))

    def _refuse_replaced_bots(self, before: Mapping[str, Entrant]) -> None:
        """Stop if `--replay-bot` has replaced a bot since `before`, or its versions would mix."""
        now, generations = self.entrants(), self.current_header().generations
        for name, entrant in before.items():
            has_new_dice = generations.get(name) != self.header.generations.get(name)
            if name not in now or now[name].content != entrant.content or has_new_dice:
                raise MachineError(
                    f"{self.path}: the games of {name} were replaced while they were being read; "
                    "run the command again"
                )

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
def open_results(path: Path) -> Iterator[Results]:
    if not is_database(path):
        raise BadInput(f"{path}: not a results file; `raceway tournament --out` writes those")
    with connected(path) as connection:
        if is_blank(connection):
            raise BadInput(f"{path}: the results file holds no tournament yet")
        try:
            yield Results(path, connection)
        except BadRecord as error:
            raise BadRecord(f"{path}: the results file is damaged: {error}") from None
