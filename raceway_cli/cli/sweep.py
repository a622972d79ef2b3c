from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Annotated, Literal

from typer import Option

from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.saving import Target
from raceway_cli.engine.dice import random_seed
from raceway_cli.errors import BadInput
from raceway_cli.results.targets import SWEEP
from raceway_cli.system.machine import usable_cores
from raceway_cli.text import fold, quoted
from raceway_cli.tournament.experiments.sweep import MAX_DEALS, Variant
from raceway_cli.tournament.experiments.sweep import sweep as run_sweep
from raceway_cli.views.progress import StderrProgress
from raceway_cli.views.sweep import render
from raceway_cli.views.tables import Format

MAX_VARIANTS = 100


def sweep(
    vary: Annotated[
        list[str] | None,
        Option("--vary", metavar="KEY=A,B,C", help="Values of a rule, of board or of players."),
    ] = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    players: options.Players = None,
    deals: Annotated[
        int, Option("--deals", metavar="N", min=2, max=MAX_DEALS, help="For each variant.")
    ] = 1000,
    bot: Annotated[
        Literal["perfect", "expert", "greedy", "random"] | None,
        Option("--bot", case_sensitive=False, help="Who plays. Default: the strongest that can."),
    ] = None,
    format: Annotated[
        Format, Option("--format", case_sensitive=False, help="html has plots.")
    ] = "table",
    save: options.Save = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    home_dir: options.HomeDir = None,
) -> None:
    """Play variants on shared dice, and show how fair, long, tense and skilful each one is.

    With several --vary, every combination is a variant. With none, there is one.

    \b
    Examples:
      raceway sweep --vary board=oval,my-track.yaml
      raceway sweep --rules rolling-raceway --vary laps=2,4 --vary players=2,4
      raceway sweep --rules rolling-raceway --vary "again_on=[],[12]" --format html --save a.html
    """
    target = Target(save, SWEEP)
    variants = [
        _variant(values, rules, board, changes or [], players)
        for values in _combinations(vary or [])
    ]
    with StderrProgress() as progress:
        report = run_sweep(
            variants,
            deals=deals,
            seed=seed or random_seed()[:8],
            bot=bot,
            workers=workers or usable_cores(),
            cache=Home(home_dir).cache,
            progress=progress,
        )
    with target.printing():
        print(render(report, format, changes or []))


def _combinations(texts: Sequence[str]) -> Iterator[dict[str, str]]:
    """A value for each key, in every way."""
    varied: dict[str, list[str]] = {}
    for text in texts:
        key, _, listed = (part.strip() for part in text.partition("="))
        values = _split(listed)
        if not key or not all(values):
            raise BadInput(f"--vary {quoted(text)}: expected KEY=A,B,C, such as laps=2,3,4")
        if fold(key) in map(fold, varied):
            raise BadInput(f"--vary: {quoted(key)} is given twice; list its values together")
        varied[key] = values
    if (count := prod(map(len, varied.values()))) > MAX_VARIANTS:
        raise BadInput(f"--vary: {count:,} variants are over the limit of {MAX_VARIANTS}")
    return (dict(zip(varied, values, strict=True)) for values in product(*varied.values()))


def _split(text: str) -> list[str]:
    """Split at the commas that are outside brackets, so that a value may be a list or a mapping."""
    values, depth = [""], 0
    for character in text:
        depth += (character in "[{") - (character in "]}")
        if character == "," and not depth:
            values.append("")
        else:
            values[-1] += character
    return [value.strip() for value in values]


def _variant(
    values: dict[str, str],
    rules: str | None,
    board: str | None,
    changes: Sequence[str],
    players: int | None,
) -> Variant:
    changes = list(changes)
    try:
        for key, value in values.items():
            if fold(key) == "board":
                board = _not_given("--board", board, value)
            elif fold(key) == "rules":
                rules = _not_given("--rules", rules, value)
            elif fold(key) == "players":
                players = _seat_count(_not_given("--players", players, value))
            else:
                changes.append(f"{key}={value}")
        setup = options.setup_from(rules, board, changes)
        players = setup.usual_players if players is None else players
        setup.check_players(players)
    except BadInput as error:
        name = " ".join(f"{key}={value}" for key, value in values.items())
        raise BadInput(f"the variant {quoted(name)}: {error}" if name else str(error)) from None
    return Variant(values, setup, players)


def _not_given(flag: str, given: object, varied: str) -> str:
    if given is not None:
        raise BadInput(f"{flag} is also varied; leave it out, or add its value to --vary")
    return varied


def _seat_count(text: str) -> int:
    if not text.isdecimal() or len(text) > 3:
        raise BadInput(f"players: expected a number of seats, but found {quoted(text)}")
    return int(text)
