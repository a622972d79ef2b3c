"""A record as a row of the results file, which holds the set-up and the seed only once."""

from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from types import GenericAlias
from typing import Any, NamedTuple, get_type_hints

import msgspec
from msgspec import Struct

from raceway_cli.engine.outcome import Ending, Outcome
from raceway_cli.engine.record import Fault, FaultSummary, Record
from raceway_cli.engine.setup import Setup
from raceway_cli.results.database import Damaged
from raceway_cli.results.deals import DealSeeds, name_of
from raceway_cli.results.stored import StoredFault

_encode = msgspec.json.Encoder().encode
read_ranks = msgspec.json.Decoder(tuple[int, ...]).decode
_read_faults = msgspec.json.Decoder(list[StoredFault]).decode
read_luck = msgspec.json.Decoder(tuple[float, ...]).decode
_read_moves = msgspec.json.Decoder(list[int | None]).decode
_read_info = msgspec.json.Decoder(dict[int, str]).decode


class GameLine(Struct, frozen=True):
    """A game as `raceway games` prints it. Lists are by seat."""

    id: str
    deal: int
    seed: str
    setup: str
    bots: list[str]
    ranks: tuple[int, ...]
    rounds: int
    decisions: int
    ending: Ending
    faults: list[FaultSummary]


class Row(NamedTuple):
    """A game as the table `games` holds it, in the order of its columns.

    `names` is the table and `bots` the seating: labels, joined by commas. Lists are JSON.
    `faults` and `info` are NULL when empty. `luck` is by seat, and NULL until it is measured."""

    deal: int
    names: str
    bots: str
    ranks: str
    faults: str | None
    luck: str | None
    rounds: int
    ending: Ending
    moves: str
    info: str | None

    @property
    def id(self) -> str:
        return f"{self.deal}:{self.bots}"

    @property
    def labels(self) -> list[str]:
        return self.bots.split(",")

    def record(self, setup: Setup, seeds: DealSeeds) -> Record:
        """The game, given the tournament's set-up and seeds."""
        record = Record(
            setup,
            seeds.of(self.names, self.deal),
            tuple(map(name_of, self.labels)),
            _read_moves(self.moves),
            read_faults(self.faults),
            _read_info(self.info) if self.info else {},
            Outcome(read_ranks(self.ranks), self.rounds, self.ending),
        )
        check_shape(len(record.bots), record.outcome.ranks, record.faults)
        return record

    def check(self) -> None:
        """Raise unless the JSON in the row can be read."""
        _read_moves(self.moves)
        _read_info(self.info or "{}")
        check_shape(self.bots.count(",") + 1, read_ranks(self.ranks), read_faults(self.faults))

    def line(self, record: Record) -> GameLine:
        return GameLine(self.id, self.deal, **msgspec.structs.asdict(record.summary()))


COLUMNS = Row._fields
_TYPES = tuple(get_type_hints(Row).values())
_names_and_bots = itemgetter(COLUMNS.index("names"), COLUMNS.index("bots"))
_ranks, _luck = itemgetter(COLUMNS.index("ranks")), itemgetter(COLUMNS.index("luck"))


def check_rows(rows: Sequence[tuple[Any, ...]], seats: int) -> set[str]:
    """Raise unless rows as SQLite gave them can be games, and return the bots that play in them.

    A row may end after its `luck`. Each distinct value is looked at once, to keep this cheap."""
    if rows:
        msgspec.convert(rows, _list_of_rows(len(rows[0])))
    playing = set()
    for names, bots in set(map(_names_and_bots, rows)):
        table = sorted(bots.split(","))
        if len(table) != seats or ",".join(table) != names:
            raise Damaged("a game's bots do not fit its table")
        playing.update(table)
    for ranks in map(read_ranks, set(map(_ranks, rows))):
        if len(ranks) != seats or min(ranks) < 1 or max(ranks) > seats:
            raise Damaged("a game's ranks do not fit its bots")
    if any(luck.count(",") != seats - 1 for luck in filter(None, map(_luck, rows))):
        raise Damaged("a game's luck does not fit its bots")
    return playing


@lru_cache
def _list_of_rows(columns: int) -> Any:
    return GenericAlias(list, GenericAlias(tuple, _TYPES[:columns]))


def check_shape(seats: int, ranks: Sequence[int], faults: Sequence[Fault]) -> None:
    if len(ranks) != seats or (faults and not all(0 <= f.seat < seats for f in faults)):
        raise Damaged("a game's ranks or faults do not fit its bots")


def read_faults(text: str | None) -> list[Fault]:
    return [fault.live() for fault in _read_faults(text)] if text else []


def as_row(record: Record, names: str, deal: int, luck: Sequence[float] | None) -> Row:
    outcome = record.outcome
    return Row(
        deal,
        names,
        ",".join(record.bots),
        _encode(outcome.ranks).decode(),
        _encode(list(map(StoredFault.of, record.faults))).decode() if record.faults else None,
        None if luck is None else write_luck(luck),
        outcome.rounds,
        outcome.ending,
        _encode(record.moves).decode(),
        _encode(record.info).decode() if record.info else None,
    )


def write_luck(luck: Sequence[float]) -> str:
    return _encode([round(share, 6) for share in luck]).decode()
