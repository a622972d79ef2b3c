"""A stored fault: how to reproduce it, and what of a game may be shown to whom."""

from collections.abc import Sequence
from heapq import nlargest

from msgspec import structs

from raceway_cli.bots.debug import SeatInGame, debug_command, debug_flags
from raceway_cli.bots.home import Home
from raceway_cli.engine.record import Fault, Record
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row

_WITHHELD = "the details are for the bot's author alone"


def reproductions(results: Results, game: str, faults: Sequence[Fault], home: Home) -> list[str]:
    """A command for each of a game's faults that a bot can be made to repeat."""
    entrants, header, bots = results.entrants(), results.header, game.partition(":")[2].split(",")
    commands = []
    for fault in (fault for fault in faults if fault.kind != "retired"):
        bot = entrants[bots[fault.seat]].bot
        flags = debug_flags(header.is_sandboxed(bot.name), header.limits.live(), home)
        commands.append(debug_command(bot, results.path, fault.seat, game, flags))
    return commands


def seen_by(record: Record, bot: str | None) -> Record:
    """The game without anything that another bot wrote. With no `bot`, it is fit for the public."""
    faults = [
        fault
        if record.bots[fault.seat] == bot
        else Fault(fault.seat, fault.kind, _WITHHELD, fault.decision)
        for fault in record.faults
    ]
    info = {}
    if record.info and bot is not None:
        seats = [decision.seat for decision, _ in record.replay()]
        info = {move: text for move, text in record.info.items() if record.bots[seats[move]] == bot}
    return structs.replace(record, faults=faults, info=info)


def earlier_games(results: Results, game: str, bot: str, most: int) -> list[SeatInGame]:
    """The games that a process of the bot plays just before this one, back to its last fault.

    A process keeps to one seating, and takes its deals table by table.
    """
    if not most:
        return []
    deal, _, bots = game.partition(":")
    names = ",".join(sorted(bots.split(",")))

    def place(row: Row) -> tuple[str, int]:
        return row.names, row.deal

    rows = (
        row
        for row in map(Row._make, results.scan())
        if bot in row.names.split(",") and place(row) < (names, int(deal))
        if _seating(row.bots) == _seating(bots)
    )
    games: list[SeatInGame] = []
    for row in nlargest(most, rows, key=place):
        record = row.record(results.setup, results.seeds)
        seat = record.bots.index(bot)
        if any(fault.seat == seat for fault in record.faults):
            break
        games.append(SeatInGame(record, seat))
    return games[::-1]


def _seating(bots: str) -> list[int]:
    seated = bots.split(",")
    return [sorted(seated).index(bot) for bot in seated]
