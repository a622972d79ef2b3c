"""Each bot's first fault of each kind, with the command that reproduces it."""

from collections.abc import Iterator, Sequence

from raceway_cli.games.record import Fault
from raceway_cli.league.debug import debug_command, debug_flags
from raceway_cli.league.home import Home
from raceway_cli.tournament.results import Results
from raceway_cli.tournament.rows import Row, read_faults


def first_faults(results: Results) -> Iterator[tuple[str, str, Fault]]:
    """The bot, the game's id, and the fault."""
    seen = set()
    for row in map(Row._make, results.scan(where="faults IS NOT NULL")):
        for fault in read_faults(row.faults or "[]"):
            bot = row.bots.split(",")[fault.seat]
            if (bot, fault.kind) not in seen:
                seen.add((bot, fault.kind))
                yield bot, row.id, fault


def reproductions(results: Results, game: str, faults: Sequence[Fault], home: Home) -> list[str]:
    """A command for each of a game's faults that a bot can be made to repeat."""
    entrants, header, bots = results.entrants(), results.header, game.partition(":")[2].split(",")
    flags = debug_flags(header.sandbox, header.limits, home)
    return [
        debug_command(entrants[bots[fault.seat]].bot, results.path, fault.seat, game, flags)
        for fault in faults
        if fault.kind != "retired"
    ]
