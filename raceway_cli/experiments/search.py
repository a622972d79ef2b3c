"""Choosing which values `tune` tries next. This is the only module that knows Optuna."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

import optuna  # type: ignore[import-not-found, unused-ignore]

from raceway_cli.experiments.parameters import Categories, Parameter, Value

_DIGITS = 5  # significant ones; the games cannot tell finer values apart


def search(
    parameters: Mapping[str, Parameter],
    trials: int,
    score: Callable[[dict[str, Value]], float],
) -> None:
    """Call `score` with at most `trials` sets of values, seeking its highest result.

    The same scores give the same values, which is how a study resumes."""
    if (grid := _grid(parameters, trials)) is not None:
        for values in product(*grid):
            score(dict(zip(parameters, values, strict=True)))
        return
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=0)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    for _ in range(trials):
        trial = study.ask()
        study.tell(trial, score({n: _suggest(trial, n, p) for n, p in parameters.items()}))


def _grid(parameters: Mapping[str, Parameter], trials: int) -> list[Sequence[Value]] | None:
    """Every value of each parameter, if there are trials enough for all their combinations."""
    grid: list[Sequence[Value]] = []
    for parameter in parameters.values():
        if isinstance(parameter, Categories):
            grid.append(parameter.values)
        elif parameter.is_whole:
            grid.append(range(int(parameter.low), int(parameter.high) + 1))
        else:
            return None
    return grid if prod(map(len, grid)) <= trials else None


def _suggest(trial: optuna.Trial, name: str, parameter: Parameter) -> Value:
    if isinstance(parameter, Categories):
        return str(trial.suggest_categorical(name, parameter.values))
    low, high = parameter.low, parameter.high
    if parameter.is_whole:
        return int(trial.suggest_int(name, int(low), int(high), log=parameter.log))
    value = float(trial.suggest_float(name, low, high, log=parameter.log))
    short = float(f"{value:.{_DIGITS}g}")
    return short if low <= short <= high else value
