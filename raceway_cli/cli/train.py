from typing import Annotated

from typer import BadParameter, Option

from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.engine.dice import random_seed
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.threads import load_numpy_on_one_thread
from raceway_cli.views.progress import StderrProgress

MAX_MINUTES = 100_000


def _check_minutes(minutes: float) -> float:
    if not 0 < minutes <= MAX_MINUTES:
        raise BadParameter(f"it must be over 0, and at most {MAX_MINUTES:,}")
    return minutes


def train(
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    players: options.Players = None,
    minutes: Annotated[
        float,
        Option("--minutes", metavar="M", callback=_check_minutes, help="To learn and measure in."),
    ] = 10,
    seed: options.Seed = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Teach the bot `master` a set-up and seat count, by playing it against itself.

    It goes on from where the last run ended, and keeps the new weights only if they prove better.

    \b
    Examples:
      raceway train --rules rolling-raceway --board my-track.yaml
      raceway train --rules monza-pro --players 4 --minutes 60
    """
    load_numpy_on_one_thread()
    from raceway_cli.tournament.experiments.train import Trainer
    from raceway_cli.views.training import training_text

    setup = options.setup_from(rules, board, changes)
    players = players or setup.usual_players
    setup.check_players(players)
    workers, seed = workers or usable_cores(), seed or random_seed()
    with StderrProgress() as progress:
        trainer = Trainer(setup, players, Home(home_dir), workers, seed, progress)
        training = trainer.train(minutes * 60)
    if as_json:
        print_json(training)
    else:
        print(training_text(training))
