"""A stored fault: how to reproduce it, and what of a game may be shown to whom."""

from collections.abc import Sequence
from heapq import nlargest

from msgspec import structs

from raceway_cli.bots.debug import SeatInGame, debug_command, surroundings_flags
from raceway_cli.bots.home import Home
from raceway_cli.engine.record import Fault, Record
from raceway_cli.players.wire import Limits
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row

_WITHHELD = "the details are for the bot's author alone"


def reproductions(results: Results, row: Row, faults: Sequence[Fault], home: Home) -> list[str]:
    """A command for each of a game's faults that a bot can be made to repeat."""
    commands = []
    for fault in (fault for fault in faults if fault.kind != "retired"):
        label = row.labels[fault.seat]
        bot = results.entrants.by_label[label].bot
        # The limits need no flags, since the results file has them.
        flags = surroundings_flags(results.header.is_sandboxed(bot.name), Limits(), home)
        commands.append(debug_command(bot, results.path, fault.seat, row.id, flags))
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


def earlier_games(results: Results, game: Row, label: str, most: int) -> list[SeatInGame]:
    """The games that a process of a version plays just before this one, back to its last fault.

    A process keeps to one seating, and takes its deals table by table.
    """
    if not most:
        return []

    def place(row: Row) -> tuple[str, int]:
        return row.names, row.deal

    rows = (
        row
        for row in map(Row._make, results.with_all_versions().scan())
        if label in row.labels and place(row) < place(game)
        if _seating(row.bots) == _seating(game.bots)
    )
    games: list[SeatInGame] = []
    for row in nlargest(most, rows, key=place):
        record = results.record(row)
        seat = row.labels.index(label)
        if any(fault.seat == seat for fault in record.faults):
            break
        games.append(SeatInGame(record, seat))
    return games[::-1]


def _seating(bots: str) -> list[int]:
    seated = bots.split(",")
    return [sorted(seated).index(bot) for bot in seated]
