from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Annotated

from raceway_cli.bots.debug import surroundings_flags
from raceway_cli.bots.finding import find_bot, refuse_human
from raceway_cli.cli import options
from raceway_cli.cli.next_steps import rules_flags
from raceway_cli.cli.options import OUTPUT
from raceway_cli.cli.output import suggest_next
from raceway_cli.cli.parsing import number, option
from raceway_cli.cli.saving import Target
from raceway_cli.engine.dice import random_seed
from raceway_cli.errors import BadInput
from raceway_cli.experiments.sweep import MAX_DEALS, Variant
from raceway_cli.experiments.sweep import sweep as run_sweep
from raceway_cli.experiments.sweep_games import Contender
from raceway_cli.system.machine import usable_cores
from raceway_cli.system.outputs import SWEEP
from raceway_cli.text import fold, quoted
from raceway_cli.views.sweep import render
from raceway_cli.views.sweep_verdicts import verdicts
from raceway_cli.views.tables import Format

MAX_VARIANTS = 100


def sweep(
    *,
    vary: Annotated[
        list[str] | None, option("--vary KEY=A,B,C", "Values of a rule, of board or of players.")
    ] = None,
    deals: Annotated[int, number("--deals N", "Games for each variant.", 2, MAX_DEALS)] = 1000,
    bot: Annotated[
        str | None, option("--bot BOT", "Who plays. Default: `perfect`, or else `expert`.")
    ] = None,
    seed: options.Seed = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    format: Annotated[
        Format, option("--format", "html has plots.", OUTPUT, case_sensitive=False)
    ] = "table",
    save: options.Save = None,
    workers: options.Workers = None,
    limits: options.LimitOptions,
    sandbox: options.Sandboxed = False,
) -> None:
    """Play variants on shared dice, and show how fair, long, tense and skilful each one is.

    With several --vary, every combination is a variant. With none, there is one.

    \b
    Examples:
      raceway sweep --vary board=oval,my-track.yaml
      raceway sweep --vary dice=5,6 --bot ./mybot
      raceway sweep --rules rolling-raceway --vary laps=2,4 --vary players=2,4
      raceway sweep --rules rolling-raceway --vary "again_on=[],[12]" --format html --save a.html
    """
    target, seed = Target(save, SWEEP), seed or random_seed()[:8]
    variants = [_variant(values, rules) for values in _combinations(vary or [])]
    found = None if bot is None else find_bot(bot, home)
    if found:
        refuse_human(found)
    contender = Contender(found, home, limits.resolved(), sandbox)
    report = run_sweep(variants, deals, seed, contender, workers or usable_cores())
    with target.printing():
        print(render(report, format, rules.changes or []))

    more = min(4 * deals, MAX_DEALS // len(variants))
    if format == "table" and more > deals and any(each.is_open for each in verdicts(report)):
        varied = [word for text in vary or () for word in ("--vary", text)]
        words = [*rules_flags(rules), *varied, "--seed", seed, "--deals", str(more)]
        if bot is not None:
            words += ["--bot", bot, *surroundings_flags(sandbox, contender.limits, home)]
        suggest_next("settle what is too close to call", "sweep", *words)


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


def _variant(values: dict[str, str], given: options.TableOptions) -> Variant:
    rules, board, players = given.rule_set, given.board, given.players
    changes = list(given.changes or ())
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
        setup = options.RulesOptions(rules, board, changes).setup()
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
