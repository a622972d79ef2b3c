"""One game, from the first `start` to the last `end`."""

from collections.abc import Callable, Sequence

from raceway_cli.games.dice import bot_seed
from raceway_cli.games.game import Observer
from raceway_cli.games.record import Fault, Record
from raceway_cli.games.setup import Setup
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
        faults.append(Fault(seat, fault.kind, fault.detail, at, fault.stderr, fault.exit_status))
        if listen:
            listen(seat, faults[-1])

    for seat, player in enumerate(players):
        try:
            player.start(seat, bot_seed(seed, seat))
        except BotFault as fault:
            note(seat, fault, None)

    game = setup.new_game(len(players), seed, [fault.seat for fault in faults], watch)
    while decision := game.decision:
        player = players[decision.seat]
        try:
            move = player.choose(decision)
        except BotFault as fault:
            note(decision.seat, fault, len(moves))
            moves.append(None)
            game.forfeit()
            continue
        if player.info:
            info[len(moves)] = player.info
            if listen:
                listen(decision.seat, player.info)
        moves.append(move)
        game.play(move)

    assert game.outcome
    for player, car in zip(players, game.state.cars, strict=True):
        if not car.out:
            player.end(game.outcome, game.state)
    return Record(setup, seed, names, moves, faults, info, game.outcome)
