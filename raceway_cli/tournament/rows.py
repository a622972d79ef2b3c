"""A record as a row of the results file, which holds the set-up and the seed only once."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from raceway_cli.games.game import Ending, Outcome
from raceway_cli.games.record import Fault, FaultSummary, Record
from raceway_cli.games.setup import Setup
from raceway_cli.tournament.schedule import deal_seed

_encode = msgspec.json.Encoder().encode
read_ranks = msgspec.json.Decoder(tuple[int, ...]).decode
read_faults = msgspec.json.Decoder(list[Fault]).decode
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
    """`names` is the table and `bots` the seating, joined by commas. Lists are JSON."""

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

    def record(self, setup: Setup, seed: str) -> Record:
        """The game, given the tournament's set-up and seed."""
        record = Record(
            setup,
            deal_seed(seed, self.names, self.deal),
            tuple(self.bots.split(",")),
            _read_moves(self.moves),
            read_faults(self.faults) if self.faults else [],
            _read_info(self.info) if self.info else {},
            Outcome(read_ranks(self.ranks), self.rounds, self.ending),
        )
        check_shape(len(record.bots), record.outcome.ranks, record.faults)
        return record

    def line(self, setup: Setup, seed: str) -> GameLine:
        summary = msgspec.structs.asdict(self.record(setup, seed).summary())
        return GameLine(self.id, self.deal, **summary)


def check_shape(seats: int, ranks: Sequence[int], faults: Sequence[Fault]) -> None:
    if len(ranks) != seats or (faults and not all(0 <= f.seat < seats for f in faults)):
        raise msgspec.ValidationError("a game's ranks or faults do not fit its bots")


def as_row(record: Record, names: str, deal: int, luck: Sequence[float] | None) -> Row:
    outcome = record.outcome
    return Row(
        deal,
        names,
        ",".join(record.bots),
        _encode(outcome.ranks).decode(),
        _encode(record.faults).decode() if record.faults else None,
        None if luck is None else write_luck(luck),
        outcome.rounds,
        outcome.ending,
        _encode(record.moves).decode(),
        _encode(record.info).decode() if record.info else None,
    )


def write_luck(luck: Sequence[float]) -> str:
    return _encode([round(share, 6) for share in luck]).decode()
