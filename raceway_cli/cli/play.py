import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.analysis.evaluators import Evaluators, usual_opponent
from raceway_cli.bots.bot import Bot
from raceway_cli.bots.debug import debug_command, surroundings_flags
from raceway_cli.bots.finding import find_bot, is_human, named
from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import names_by_seat, ready, seat_bot
from raceway_cli.cli import options
from raceway_cli.cli.next_steps import rules_flags
from raceway_cli.cli.options import OUTPUT
from raceway_cli.cli.output import print_json, suggest_next, wants_color
from raceway_cli.cli.parsing import option
from raceway_cli.cli.saving import Target
from raceway_cli.cli.telling import narrator, tap
from raceway_cli.engine.dice import random_seed
from raceway_cli.engine.position import Position
from raceway_cli.engine.record import Record
from raceway_cli.engine.setup import Setup
from raceway_cli.players.builtin import BUILTINS, make_builtin
from raceway_cli.players.external import running
from raceway_cli.players.player import Player
from raceway_cli.players.referee import play_game
from raceway_cli.players.wire import Limits
from raceway_cli.reporter import note, warn
from raceway_cli.results.replay_file import encode_replay
from raceway_cli.system.console import outlasting_readers
from raceway_cli.system.outputs import REPLAY
from raceway_cli.system.sandbox import GUESSABLE_SEED, require_sandbox
from raceway_cli.views.story import Narrator


def play(
    *,
    bots: Annotated[
        list[str] | None,
        Argument(metavar="[BOT]...", help="By seat. Default: greedy random.", show_default=False),
    ] = None,
    seed: options.Seed = None,
    replay: Annotated[Path | None, option("--replay FILE", "Save the game.")] = None,
    home: options.HomeOption,
    rules: options.RulesOptions,
    as_json: options.Json = False,
    watch: options.Watch = False,
    delay: options.Delay = 0.4,
    wire: Annotated[bool, option("--wire", "Show the messages to and from bots.", OUTPUT)] = False,
    stderr: Annotated[bool, option("--stderr", "Show what bots write to stderr.", OUTPUT)] = False,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
) -> None:
    """Play one game, told turn by turn.

    BOT is {builtins} or human; a submitted bot; a folder with a bot.yaml; a script or program; or
    a command line in quotes. NAME=BOT gives it a name.

    \b
    Examples:
      raceway play human expert --rules rolling-raceway
      raceway play ./mybot greedy --seed 42 --replay game.json
    """
    target = Target(replay, REPLAY)
    found, limits = _find_all(bots or [], home), limit_options.resolved()
    setup = rules.setup(found)
    if not found:
        found = _find_all([usual_opponent(setup), *["random"] * (setup.usual_players - 1)], home)
    names = tuple(bot.name for bot in found)
    setup.check_players(len(found))
    if sandbox:
        require_sandbox()
        if seed is not None:
            warn(GUESSABLE_SEED)
    seed = random_seed() if seed is None else seed

    with outlasting_readers() if replay else nullcontext():
        story = narrator(setup, names, watch and not as_json, delay)
        players = [
            _human(setup, names, home, story, as_json)
            if is_human(bot)
            else seat_bot(
                bot, setup, len(found), limits, home, sandbox, tap(bot.name, wire, stderr)
            )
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
        _keep(record, found, target, home, limits, sandbox)
        if as_json or record.faults:
            return
        if replay and replay.is_file():
            from raceway_cli.cli.replay import suggest_page  # which is slow to import

            suggest_page(replay, None)
        elif not bots:
            opponents = [usual_opponent(setup)] * (len(found) - 1)
            suggest_next("play a game yourself", "play", "human", *opponents, *rules_flags(rules))


play.__doc__ = str(play.__doc__).format(builtins=", ".join(BUILTINS))


def _find_all(texts: list[str], home: Home) -> list[Bot]:
    """The bots by seat, under names that differ."""
    bots = {seat: find_bot(text, home) for seat, text in enumerate(texts)}
    names = names_by_seat(bots)
    sources = {names[seat]: (bot.source, bot.args) for seat, bot in bots.items()}
    for seat, bot in bots.items():
        if sources[bot.name] != (bot.source, bot.args):
            warn(
                f"another bot is called {bot.name} too, so {texts[seat]} plays as "
                f"{names[seat]}. To rate it across games, give it a name of its own: NAME=BOT."
            )
    return [named(bot, names[seat]) for seat, bot in bots.items()]


def _human(
    setup: Setup, names: tuple[str, ...], home: Home, story: Narrator, as_json: bool
) -> Player:
    from raceway_cli.views.terminal.human import Human

    def hint(position: Position) -> int:
        evaluators = Evaluators(setup, len(names), home.cache)
        adviser = "expert" if evaluators.estimate() else usual_opponent(setup)
        return make_builtin(adviser, evaluators).choose(position)

    out = sys.stderr if as_json else sys.stdout
    return Human(
        setup, names, hint, sys.stdin, out, color=wants_color(out), make_room=story.make_room
    )


def _keep(
    record: Record, bots: list[Bot], target: Target, home: Home, limits: Limits, sandbox: bool
) -> None:
    """Save the game if asked to, or if there is a fault to reproduce."""
    if not target and record.faults:
        target = Target(home.replays / f"fault-{random_seed()[:8]}.json", REPLAY)
    if target.path:
        target.write(encode_replay(record, limits={fault.seat: limits for fault in record.faults}))
        flags = surroundings_flags(sandbox, limits, home)
        for fault in record.faults:
            command = debug_command(bots[fault.seat], target.path, fault.seat, None, flags)
            note(f"To reproduce the fault of {record.bots[fault.seat]}:\n  {command}")
