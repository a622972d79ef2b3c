"""The distribution of a race's length, as text."""

from raceway_cli.analysis.length import PERCENTILES, RaceLength

_MOST_BARS = 16
_WIDEST_BAR = 40


def lengths_text(lengths: dict[str, RaceLength]) -> str:
    """A table of the lengths under their names, and a histogram of the last."""
    from tabulate import tabulate

    figures = ["Mean", "Shortest", *("Median" if p == 50 else f"{p}%" for p in PERCENTILES)]
    columns = [
        [f"{length.mean:.2f}", length.shortest, *length.percentiles.values()]
        for length in lengths.values()
    ]
    rows = list(zip(figures, *columns, strict=True))
    table = tabulate(rows, ["", *lengths], "plain", disable_numparse=True, stralign="right")
    name, length = list(lengths.items())[-1]
    return f"Rounds by which a race is over (exact):\n\n{table}\n\n{_histogram(name, length)}"


def _histogram(name: str, length: RaceLength) -> str:
    """Bars of equal spans for all but about 1% at each end."""
    from tabulate import tabulate

    chances, low, high = length.distribution, length.percentiles[1], length.percentiles[99]
    span = (high - low) // _MOST_BARS + 1
    bars = {
        f"{first}-{first + span - 1}" if span > 1 else str(first): sum(chances[first:][:span])
        for first in range(low, high + 1, span)
    }
    end, tallest = low + len(bars) * span, max(bars.values())
    if length.shortest < low:
        bars = {f"under {low}": sum(chances[:low])} | bars
    if chances[end:]:
        bars[f"over {end - 1}"] = sum(chances[end:])
    rows = [
        (rounds, f"{chance:.1%}", "#" * round(_WIDEST_BAR * chance / tallest))
        for rounds, chance in bars.items()
    ]
    align = ("right", "right", "left")
    return tabulate(rows, ["Rounds", name, ""], "plain", disable_numparse=True, colalign=align)
