"""What a seat was sent in a recorded game, as a new process with no clock would get it."""

from collections.abc import Iterator

from raceway_cli.games.dice import bot_seed
from raceway_cli.games.record import Record
from raceway_cli.players import wire
from raceway_cli.players.external import hello


def transcript(
    record: Record, seat: int, limits: wire.Limits
) -> Iterator[tuple[wire.Message, int | None]]:
    """Each message, with the recorded move for a `turn`. Use one before asking for the next."""
    yield hello(record.setup, len(record.bots), limits.without_clock()), None
    yield wire.Start(seat, bot_seed(record.seed, seat)), None
    game, id = record.start(), 1
    for decision, move in record.follow(game):
        if decision.seat == seat:
            id += 1
            yield wire.Turn(id, seat, decision.kind, None, decision.state, decision.legal), move
    if not game.state.cars[seat].out:
        outcome = record.outcome
        yield wire.End(outcome.ranks, outcome.ending, outcome.rounds, game.state), None
