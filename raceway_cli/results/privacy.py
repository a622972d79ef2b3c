"""What of a game may be shown to an entrant, or to everyone."""

from msgspec import structs

from raceway_cli.engine.record import Fault, Record

_WITHHELD = "the details are for the bot's author alone"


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
