"""The standings, with each rating's interval drawn on one scale."""

import math

from raceway_cli.ratings.leaderboard import Leaderboard, Standing
from raceway_cli.views.drawing.markup import Markup, tag
from raceway_cli.views.pages.document import note, percent, section
from raceway_cli.views.pages.tables import bot_cell, cells, headings, table

_CLOSE = "Too close to call against the next bot."
_SWEEP = "Won or lost nearly everything, so the size of its rating is a guess."
_GROUP = "Bots of different groups never met, even through others: do not compare their ratings."


class _Scale:
    """From Elo to percent of the plot's width."""

    def __init__(self, standings: list[Standing]) -> None:
        # One bot that lost everything would squeeze all the others into a corner.
        measured = [row for row in standings if not row.sweep]
        standings = measured if len(measured) > 1 else standings
        low = min(-1, *(row.elo - (row.error or 0) for row in standings))
        high = max(1, *(row.elo + (row.error or 0) for row in standings))
        self._low, self._span = low - 0.07 * (high - low), 1.14 * (high - low)
        power = 10 ** math.floor(math.log10(self._span / 2))
        step = next(power * n for n in (1, 2, 5, 10) if self._span / (power * n) <= 6)
        self.ticks = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]

    def _part(self, elo: float) -> float:
        return min(max((elo - self._low) / self._span, 0), 1)

    def mark(self, kind: str, elo: float, text: str = "") -> Markup:
        return tag("span", text, class_=kind, style=f"left:{percent(self._part(elo), 2)}")

    def rating(self, elo: float) -> Markup:
        """A mark, or an arrow for a rating beyond the scale."""
        arrow = {0.0: "←", 1.0: "→"}.get(self._part(elo), "")
        return self.mark("beyond" if arrow else "rating", elo, arrow)

    def interval(self, elo: float, error: float) -> Markup:
        left, right = self._part(elo - error), self._part(elo + error)
        style = f"left:{percent(left, 2)};width:{percent(right - left, 2)}"
        return tag("span", class_="interval", style=style)


def ranking(board: Leaderboard) -> Markup:
    rows, scale = board.standings, _Scale(board.standings)
    grouped = any(row.group for row in rows)
    adjusted = any(row.adjusted_win_share is not None for row in rows)
    axis = tag(
        "th", *(scale.mark("tick", tick, _signed(tick, 0)) for tick in scale.ticks), class_="plot"
    )
    figures = ["Wins", *["Adjusted"] * adjusted, "Mean place", "Games", "Faults"]
    heads = [*headings("#", "Bot", "Elo", "±"), axis, *headings(*figures)]
    meaning = "Each bar is a 95% interval, and the field's mean is 0. A shared win is split."
    if board.luck_adjusted:
        meaning += " Ratings rest on the adjusted wins, which have the luck of the dice taken out."
    notes = [
        ("≈", _CLOSE, any(row.close_to_next for row in rows)),
        ("sweep", _SWEEP, any(row.sweep for row in rows)),
        ("group", _GROUP, grouped),
        ("?", "Too few deals for an interval.", any(row.error is None for row in rows)),
    ]
    return section(
        "Standings",
        note(meaning),
        table(heads, (_row(row, scale, grouped, adjusted) for row in rows)),
        *(note(_mark(mark, text), " ", text) for mark, text, applies in notes if applies),
        id="standings",
    )


def _row(row: Standing, scale: _Scale, grouped: bool, adjusted: bool) -> Markup:
    marks = [
        *[_mark("≈", _CLOSE)] * row.close_to_next,
        *[_mark("sweep", _SWEEP)] * row.sweep,
        *[_mark(f"group {row.group + 1}", _GROUP)] * grouped,
    ]
    plot = [scale.mark("grid" if tick else "grid zero", tick) for tick in scale.ticks]
    if row.error is not None:
        plot.append(scale.interval(row.elo, row.error))
    luck_out = "" if row.adjusted_win_share is None else percent(row.adjusted_win_share)
    return tag(
        "tr",
        tag("td", tag("span", str(row.rank), class_=f"rank rank-{row.rank}")),
        bot_cell(row.bot, *marks),
        tag("td", _signed(row.elo, 1), class_="elo"),
        tag("td", "?" if row.error is None else f"{row.error:.1f}", class_="error"),
        tag("td", *plot, scale.rating(row.elo), class_="plot"),
        *cells(percent(row.win_share), *[luck_out] * adjusted),
        *cells(f"{row.mean_place:.2f}", f"{row.games:,}"),
        tag("td", f"{row.faults:,}", class_="faulty" if row.faults else "error"),
    )


def _mark(text: str, meaning: str) -> Markup:
    return tag("span", text, class_="mark", title=meaning)


def _signed(elo: float, digits: int) -> str:
    text = f"{elo:+.{digits}f}"
    return text.replace("-", "\N{MINUS SIGN}") if float(text) else text[1:]
