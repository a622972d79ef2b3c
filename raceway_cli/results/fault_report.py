"""The command that reproduces a stored fault."""

from collections.abc import Sequence

from raceway_cli.bots.debug import debug_command, debug_flags
from raceway_cli.bots.home import Home
from raceway_cli.engine.record import Fault
from raceway_cli.results.reader import Results


def reproductions(results: Results, game: str, faults: Sequence[Fault], home: Home) -> list[str]:
    """A command for each of a game's faults that a bot can be made to repeat."""
    entrants, header, bots = results.entrants(), results.header, game.partition(":")[2].split(",")
    commands = []
    for fault in (fault for fault in faults if fault.kind != "retired"):
        bot = entrants[bots[fault.seat]].bot
        flags = debug_flags(header.is_sandboxed(bot.name), header.limits.live(), home)
        commands.append(debug_command(bot, results.path, fault.seat, game, flags))
    return commands
