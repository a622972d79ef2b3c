"""Which variant of a sweep is the fairest and which the shortest, as far as the intervals tell."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from raceway_cli.experiments.sweep import Sweep, VariantReport
from raceway_cli.ratings.estimate import Estimate
from raceway_cli.text import abridged, listed
from raceway_cli.views import sweep_figures as figures

# A figure that was the same in every deal has no interval. In fewer deals, that may be chance.
_DEALS_TO_BE_SURE = 100


class SweepVerdict(NamedTuple):
    """An answer under its `heading`. It `is_open` if more deals may yet settle it."""

    heading: str
    text: str
    is_open: bool = False


def verdicts(sweep: Sweep) -> list[SweepVerdict]:
    """Those of the questions that the sweep has at least two variants for."""
    contests = [variant for variant in sweep.variants if variant.players > 1]
    found = [_fairest(sweep, contests)] if len(contests) > 1 else []
    return [*found, _shortest(sweep)] if len(sweep.variants) > 1 else found


def _fairest(sweep: Sweep, variants: Sequence[VariantReport]) -> SweepVerdict:
    """The fairest has the least of the largest edges, be they for or against a seat."""
    kinds = {column.key: column for column in figures.columns(sweep) if column.is_edge}

    def largest(variant: VariantReport, side: int) -> float:
        edges = (edge for key, edge in variant.figures.items() if key in kinds)
        return max(abs(edge.value) + side * _error(edge, sweep) for edge in edges)

    def about(variant: VariantReport) -> str:
        edges = {key: edge for key, edge in variant.figures.items() if key in kinds}
        key = max(edges, key=lambda key: round(abs(edges[key].value), 5))
        whose = "whoever starts" if key == "starter" else kinds[key].heading.lower()
        return f"Its largest edge is {kinds[key].text(edges[key])} points, for {whose}."

    best = _unbeaten(variants, lambda one, other: largest(one, 1) < largest(other, -1))
    return _verdict("Fairest", best, about, "starter")


def _shortest(sweep: Sweep) -> SweepVerdict:
    first = sweep.variants[0]
    kind = next(column for column in figures.columns(sweep) if column.key == "rounds")

    def is_shorter(one: VariantReport, other: VariantReport) -> bool:
        own, others = one.figures["rounds"], other.figures["rounds"]
        # A difference from the first variant is taken deal by deal, and so is known better.
        paired = others.difference if one is first else own.difference if other is first else None
        error = _error(paired, sweep) if paired else _error(own, sweep) + _error(others, sweep)
        return own.value + error < others.value

    def about(variant: VariantReport) -> str:
        return f"A game takes {kind.text(variant.figures['rounds'])} rounds."

    return _verdict("Shortest", _unbeaten(sweep.variants, is_shorter), about, "rounds")


def _error(estimate: Estimate, sweep: Sweep) -> float:
    if estimate.error is None:
        return 0.0 if sweep.deals >= _DEALS_TO_BE_SURE else inf
    return estimate.error


def _unbeaten(
    variants: Sequence[VariantReport], beats: Callable[[VariantReport, VariantReport], bool]
) -> list[VariantReport]:
    return [one for one in variants if not any(beats(other, one) for other in variants)]


def _verdict(
    heading: str, best: list[VariantReport], about: Callable[[VariantReport], str], key: str
) -> SweepVerdict:
    labels = [figures.label(variant) for variant in best]
    if len(best) == 1:
        return SweepVerdict(heading, f"{labels[0]}. {about(best[0])}")
    names = listed(labels) if len(labels) <= 5 else abridged(labels)
    is_one_game = len({(variant.setup, variant.players) for variant in best}) == 1
    if is_one_game or all(variant.figures[key].exact for variant in best):
        return SweepVerdict(heading, f"{names} are level.")
    return SweepVerdict(heading, f"too close to call between {names}.", is_open=True)
