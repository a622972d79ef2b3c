"""One game, from the first `start` to the last `end`."""

from collections.abc import Callable, Sequence

from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.events import Observer
from raceway_cli.engine.position import watching_states
from raceway_cli.engine.record import Fault, Record
from raceway_cli.engine.setup import Setup
from raceway_cli.players.player import BotFault, Player

Listener = Callable[[int, Fault | str], None]
"""Hears a seat's fault or `info` before the move or the forfeit that goes with it."""


def play_game(
    setup: Setup,
    players: Sequence[Player],
    names: tuple[str, ...],
    seed: str,
    watch: Observer | None = None,
    listen: Listener | None = None,
) -> Record:
    """Referee a game. A player's fault is a forfeit, and never an exception."""
    moves: list[int | None] = []
    faults: list[Fault] = []
    info: dict[int, str] = {}

    def note(seat: int, fault: BotFault, at: int | None) -> None:
        evidence = fault.stderr, fault.exit_status, fault.timing, fault.time_ms
        faults.append(Fault(seat, fault.kind, fault.detail, at, *evidence))
        if listen:
            listen(seat, faults[-1])

    for seat, player in enumerate(players):
        try:
            player.start(seat, bot_seed(seed, seat))
        except BotFault as fault:
            note(seat, fault, None)

    absent = [fault.seat for fault in faults]
    position = setup.opening(len(players), absent, watch and watching_states(watch))
    position.roll_on(seed)
    while position.outcome is None:
        player = players[position.seat]
        try:
            move = player.choose(position)
        except BotFault as fault:
            note(position.seat, fault, len(moves))
            moves.append(None)
            position.apply_forfeit()
        else:
            if player.info:
                info[len(moves)] = player.info
                if listen:
                    listen(position.seat, player.info)
            moves.append(move)
            position.apply_move(position.checked_move(move))
        position.roll_on(seed)

    for seat, player in enumerate(players):
        if not position.is_out(seat):
            player.end(position)
    return Record(setup, seed, names, moves, faults, info, position.outcome)
