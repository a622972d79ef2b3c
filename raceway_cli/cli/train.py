from dataclasses import replace
from typing import Annotated

from raceway_cli.cli import options
from raceway_cli.cli.next_steps import rules_flags
from raceway_cli.cli.output import print_result, suggest_next
from raceway_cli.cli.parsing import number
from raceway_cli.engine.dice import random_seed
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.threads import load_numpy_on_one_thread
from raceway_cli.views.verdicts import training_text

MAX_MINUTES = 100_000


def train(
    *,
    minutes: Annotated[
        float, number("--minutes M", "To learn and measure in.", 0.0001, MAX_MINUTES, kind=float)
    ] = 10,
    seed: options.Seed = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    as_json: options.Json = False,
    workers: options.Workers = None,
) -> None:
    """Teach the bot `master` a set-up and seat count, by playing it against itself.

    It goes on from where the last run ended, and keeps the new weights only if they prove better.

    \b
    Examples:
      raceway train --rules rolling-raceway --board my-track.yaml
      raceway train --rules monza-pro --players 4 --minutes 60
    """
    load_numpy_on_one_thread()
    from raceway_cli.experiments.train import Trainer

    setup = rules.setup()
    setup.check_players(players := rules.seats(setup))
    trainer = Trainer(setup, players, home, workers or usable_cores(), seed or random_seed())
    training = trainer.train(minutes * 60)
    print_result(training, as_json, training_text)
    if training.improved and training.strength and not as_json:
        table = ["master", *[training.strength.opponent] * (players - 1)]
        flags = rules_flags(replace(rules, players=None))  # `play` counts its bots
        suggest_next("watch it play", "play", *table, *flags, *home.flags)
