"""What a bot was sent in recorded games, as a new process with no clock would get it."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.record import Record
from raceway_cli.players import wire
from raceway_cli.players.external import hello


class SeatInGame(NamedTuple):
    """A bot's part in a recorded game."""

    record: Record
    seat: int


def transcript(
    games: Sequence[SeatInGame], limits: wire.Limits
) -> Iterator[tuple[wire.Message, int | None]]:
    """Each message, with the recorded move for a `turn`. Use one before asking for the next."""
    first = games[0].record
    yield hello(first.setup, len(first.bots), limits.without_clock()), None
    ids = count(2)
    for record, seat in games:
        yield wire.Start(seat, bot_seed(record.seed, seat)), None
        position = record.opening()
        for _, _, move in record.follow(position):
            if position.choices and position.seat == seat:
                kind, state, legal = position.kind, position.state, position.legal
                yield wire.Turn(next(ids), seat, kind, None, state, legal), move
        if not position.is_out(seat):
            outcome = record.outcome
            yield wire.End(outcome.ranks, outcome.ending, outcome.rounds, position.state), None
