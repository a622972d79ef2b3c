import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from raceway_cli.cli import options
from raceway_cli.cli.output import note, print_json, wants_color
from raceway_cli.cli.telling import tap, teller
from raceway_cli.games.dice import random_seed
from raceway_cli.games.game import Decision
from raceway_cli.games.record import Record
from raceway_cli.games.replay_file import write_replay
from raceway_cli.games.setup import Setup
from raceway_cli.league.bot import Bot
from raceway_cli.league.debug import debug_command, debug_flags
from raceway_cli.league.finding import find_bot, is_human, with_distinct_names
from raceway_cli.league.home import Home
from raceway_cli.league.seating import ready, seat_bot
from raceway_cli.players.builtin.registry import make_builtin
from raceway_cli.players.external import running
from raceway_cli.players.player import Player
from raceway_cli.players.sandbox import GUESSABLE_SEED, require_sandbox
from raceway_cli.referee.referee import play_game
from raceway_cli.views.story import Teller


def play(
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[BOT]...", help="By seat. Default: greedy random.", show_default=False),
    ] = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
    replay: Annotated[
        Path | None, Option("--replay", metavar="FILE", help="Save the game.")
    ] = None,
    watch: options.Watch = False,
    delay: options.Delay = 0.4,
    wire: Annotated[bool, Option("--wire", help="Show the messages to and from bots.")] = False,
    stderr: Annotated[bool, Option("--stderr", help="Show what bots write to stderr.")] = False,
    start_ms: options.StartMs = None,
    move_ms: options.MoveMs = None,
    bank_ms: options.BankMs = None,
    no_time_limit: options.NoTimeLimit = False,
    memory_mb: options.MemoryMb = None,
    sandbox: options.Sandbox = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Play one game, told turn by turn.

    BOT is random, greedy, expert, perfect or human; a submitted bot; a folder with a bot.yaml; a
    script or program; or a command line in quotes. NAME=BOT gives it a name.

    \b
    Examples:
      raceway play human expert --rules rolling-raceway
      raceway play ./mybot greedy --seed 42 --replay game.json
    """
    setup, home = options.setup_from(rules, board, changes), Home(home_dir)
    limits = options.limits_from(start_ms, move_ms, bank_ms, memory_mb, no_time_limit)
    bots = bots or ["greedy", *["random"] * (setup.usual_players - 1)]
    found = with_distinct_names(find_bot(text, home) for text in bots)
    names = tuple(bot.name for bot in found)
    setup.check_players(len(found))
    if sandbox:
        require_sandbox()
        if seed is not None:
            note(GUESSABLE_SEED)
    seed = random_seed() if seed is None else seed

    story = teller(setup, names, watch and not as_json, delay)
    players = [
        _human(setup, names, home, story, as_json)
        if is_human(bot)
        else seat_bot(bot, setup, len(found), limits, home, sandbox, tap(bot.name, wire, stderr))
        for bot in found
    ]
    with running(players):
        ready(players, names)
        if as_json:
            record = play_game(setup, players, names, seed)
            print_json(record.summary())
        else:
            story.begin(seed)
            record = play_game(setup, players, names, seed, story.watch, story.listen)
            story.end(record)
    _keep(record, found, replay, home, debug_flags(sandbox, limits, home))


def _human(
    setup: Setup, names: tuple[str, ...], home: Home, story: Teller, as_json: bool
) -> Player:
    from raceway_cli.views.terminal.human import Human

    def hint(decision: Decision) -> int:
        return make_builtin("expert", setup, len(names), home.cache).choose(decision)

    out = sys.stderr if as_json else sys.stdout
    return Human(
        setup, names, hint, sys.stdin, out, color=wants_color(out), make_room=story.make_room
    )


def _keep(record: Record, bots: list[Bot], path: Path | None, home: Home, flags: list[str]) -> None:
    """Save the game if asked to, or if there is a fault to reproduce."""
    if path is None and record.faults:
        path = home.replays / f"fault-{random_seed()[:8]}.json"
    if path is not None:
        write_replay(record, path)
        for fault in record.faults:
            command = debug_command(bots[fault.seat], path, fault.seat, None, flags)
            note(f"To reproduce the fault of {record.bots[fault.seat]}:\n  {command}")
