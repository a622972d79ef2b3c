"""How the figures of a sweep are named, written and explained, in every format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from raceway_cli.experiments.sweep import Sweep, VariantReport
from raceway_cli.ratings.estimate import Estimate
from raceway_cli.text import counted


class FigureKind(NamedTuple):
    """A kind of figure. A share has the `scale` 100."""

    key: str
    heading: str
    meaning: str
    digits: int = 1
    scale: int = 1
    is_edge: bool = False

    def text(self, estimate: Estimate, signed: bool = False) -> str:
        """A value with its interval, such as `+1.2 ±0.5`."""
        value = round(estimate.value * self.scale, self.digits) + 0.0
        text = f"{value:{'+' if signed or self.is_edge else ''}.{self.digits}f}"
        return f"{text} ±{estimate.error * self.scale:.{self.digits}f}" if estimate.error else text


_EDGE = "the edge of {}: its percentage of the wins, less a fair share"
_SKILL = "the percentage of games that the bot wins against {}"
_STARTER = FigureKind("starter", "Starter", _EDGE.format("whoever starts"), scale=100, is_edge=True)
COURSE = (
    FigureKind(
        "lead_changes", "Lead changes", "how often a round ends with a new leader", digits=2
    ),
    FigureKind(
        "comebacks", "Comebacks", "the percentage of games lost by the halfway leader", 1, 100
    ),
    FigureKind("margin", "Margin", "how far the winner ends ahead of the runner-up"),
)
_OTHERS = (
    FigureKind("rounds", "Rounds", "how long a game lasts, on average"),
    FigureKind(
        "unfinished", "Unfinished", "the percentage of games stopped by max_rounds", scale=100
    ),
    *COURSE,
    FigureKind("against_greedy", "v. greedy", _SKILL.format("greedy"), scale=100),
    FigureKind("against_random", "v. random", _SKILL.format("random"), scale=100),
)


def columns(sweep: Sweep) -> list[FigureKind]:
    """The kinds of figure that some variant has."""
    seats = [
        FigureKind(
            f"seat_{seat}", f"Seat {seat}", _EDGE.format("this seat"), scale=100, is_edge=True
        )
        for seat in range(max(variant.players for variant in sweep.variants))
    ]
    present = {key for variant in sweep.variants for key in variant.figures}
    if not any(variant.figures["unfinished"].value for variant in sweep.variants):
        present.remove("unfinished")
    return [column for column in (_STARTER, *seats, *_OTHERS) if column.key in present]


def label(variant: VariantReport) -> str:
    """A variant by its values."""
    return " ".join(f"{key}={value}" for key, value in variant.values.items()) or variant.title


def title(sweep: Sweep, changes: Sequence[str]) -> str:
    """What all the variants share, with the `--set` changes."""
    titles = {variant.title for variant in sweep.variants}
    if len(titles) > 1:
        titles = {variant.game for variant in sweep.variants}
    seats = {variant.players for variant in sweep.variants}
    shared = [
        *(titles if len(titles) == 1 else ()),
        *changes,
        *([counted(min(seats), "player")] if len(seats) == 1 else ()),
    ]
    size = f"{counted(len(sweep.variants), 'variant')}, {counted(sweep.deals, 'game')} each"
    return f"{', '.join(shared)}: {size}" if shared else size


def cell(column: FigureKind, variant: VariantReport) -> str:
    """A variant's figure, or a dash."""
    figure = variant.figures.get(column.key)
    if figure is None:
        return "-"
    return f"{column.text(figure)} exact" if figure.exact else column.text(figure)


def difference_cell(column: FigureKind, variant: VariantReport) -> str:
    """A figure's difference from the first variant's, or nothing."""
    figure = variant.figures.get(column.key)
    return column.text(figure.difference, signed=True) if figure and figure.difference else ""


def notes(sweep: Sweep) -> Iterator[str]:
    """How the figures came about, and which are lacking."""
    bots: dict[str, list[str]] = {}
    for variant in sweep.variants:
        bots.setdefault(variant.bot, []).append(label(variant))
    if len(bots) == 1:
        yield f"Played by the bot {next(iter(bots))}. --seed {sweep.seed} gives these dice again."
    else:
        for bot, labels in bots.items():
            yield f"Played by {bot}: {', '.join(labels)}."
        yield f"--bot makes one bot play them all. --seed {sweep.seed} gives these dice again."
    yield "± is the margin of error, at 95%. A figure that never varied has none."
    if len(sweep.variants) > 1:
        yield "All variants get the same dice, and each difference is from the first."
    if any("against_random" in variant.figures for variant in sweep.variants):
        games = counted(sweep.skill_deals, "game")
        yield f'The "v." columns show how much skill counts, from {games} in each seat.'
        if len({variant.players for variant in sweep.variants}) > 1:
            yield "Without skill they would be 50 at two seats, 33 at three, and so on."
    elif "random" in bots:
        yield "Skill is left out: it needs a bot that is stronger than random."
