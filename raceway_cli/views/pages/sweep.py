"""A sweep as a page: a plot of each figure over the variants, and the table."""

from collections.abc import Sequence
from math import ceil, floor, log10
from typing import NamedTuple

from raceway_cli.experiments.sweep import Figure, Sweep
from raceway_cli.views import sweep_figures as figures
from raceway_cli.views.pages.document import render
from raceway_cli.views.sweep_verdicts import verdicts


class _Point(NamedTuple):
    """A figure in a plot. Places are percentages of the plot's width."""

    place: float
    low: float
    high: float
    exact: bool
    differs: bool


class _Plot(NamedTuple):
    column: figures.FigureKind
    ticks: list[tuple[float, str]]
    marks: list[_Point | None]


def sweep_page(sweep: Sweep, title: str) -> str:
    """A whole HTML file."""
    columns = figures.columns(sweep)
    plots = [_plot(column, sweep, columns) for column in columns]
    return render(
        "sweep.html",
        title=title,
        assets=["sweep.css"],
        variants=sweep.variants,
        verdicts=verdicts(sweep),
        plots=plots,
        notes=list(figures.notes(sweep)),
        figures=figures,
    )


def _plot(column: figures.FigureKind, sweep: Sweep, columns: Sequence[figures.FigureKind]) -> _Plot:
    # The edges share one scale, which holds 0, so that they can be compared by eye.
    alike = [other for other in columns if other.is_edge] if column.is_edge else [column]
    ends = [
        (figure.value + side * (figure.error or 0)) * column.scale
        for variant in sweep.variants
        for other in alike
        if (figure := variant.figures.get(other.key))
        for side in (-1, 1)
    ]
    ticks = _ticks([*ends, 0] if column.is_edge else ends)

    def place(value: float) -> float:
        return round(100 * (value - ticks[0]) / (ticks[-1] - ticks[0]), 2)

    def mark(figure: Figure) -> _Point:
        value, error = figure.value * column.scale, (figure.error or 0) * column.scale
        change = figure.difference
        differs = change is not None and abs(change.value) > (change.error or 0)
        return _Point(
            place(value), place(value - error), place(value + error), figure.exact, differs
        )

    own = [variant.figures.get(column.key) for variant in sweep.variants]
    labels = [(place(tick), f"{tick:g}") for tick in ticks]
    return _Plot(column, labels, [mark(figure) if figure else None for figure in own])


def _ticks(values: Sequence[float]) -> list[float]:
    """A few round numbers that span the values."""
    low, high = min(values), max(values)
    if high - low < 1e-3:
        low, high = low - 1, high + 1
    power = 10.0 ** floor(log10((high - low) / 4))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= (high - low) / 4)
    return [round(n * step, 9) for n in range(floor(low / step), ceil(high / step) + 1)]
