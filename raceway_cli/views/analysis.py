"""Solutions and reviews as text, for a terminal of 80 columns."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from textwrap import fill
from typing import Any

import msgspec

from raceway_cli.analysis.decisions import DecisionLine
from raceway_cli.analysis.reports import Alternative, BotReview, GameReview, Loss, Mistake, Solution
from raceway_cli.engine.evaluator import PERCENTILES, RaceLength
from raceway_cli.engine.setup import Setup
from raceway_cli.text import counted, printable
from raceway_cli.views.tables import table_text

WIDTH = 80
NAME_WIDTH = 20
_MOST_BARS = 16
_WIDEST_BAR = 40
_LEAST_SWAP = 0.5  # Elo
_WORST_SHOWN = 3
_MEANINGS = "Luck is the winning chance that the dice gave. Given away is what moves lost."


def solution_text(solution: Solution, setup: Setup) -> str:
    parts = [_wrap(printable(setup.title))]
    if solution.expected_turns is not None:
        turns = f"{solution.expected_turns:.6f} turns"
        parts.append(f"One car alone needs {turns} on average under best play (exact).")
    if solution.past_round_limit:
        parts.append(
            _wrap(
                "That leaves out the round limit: with a chance of "
                f"{solution.past_round_limit:.3g}, the car is still racing after "
                f"{counted(setup.rules.max_rounds, 'round')} (max_rounds)."
            )
        )
    if solution.win_chance is not None and solution.players > 1:
        rows = [(str(seat), f"{chance:.4%}") for seat, chance in enumerate(solution.win_chance)]
        parts.append(f"Winning chances of {solution.players} cars under best play (exact):")
        parts.append(_table(["Seat", "Chance"], rows))
    lengths = {"1 car": solution.turns, f"{solution.players} cars": solution.rounds}
    if known := {cars: length for cars, length in lengths.items() if length}:
        parts.append(_lengths_text(known))
    if solution.unsolved:
        parts.append(_wrap(solution.unsolved))
    return "\n\n".join(parts)


def game_review_text(review: GameReview) -> str:
    parts = [_totals(review), f"{_MEANINGS}\n{_basis(review)}"]
    if review.turns:
        parts += ["Winning chances as each turn begins, and the luck of its dice:", _turns(review)]
    parts.append("Mistakes, judged before the next dice:" if review.mistakes else "No mistakes.")
    parts += [_mistake(mistake, review.bots[mistake.seat]) for mistake in review.mistakes]
    return "\n\n".join(parts)


def bots_text(reviews: Sequence[BotReview]) -> str:
    """A row for each bot."""
    rows = [
        (
            *(_short(review.bot, NAME_WIDTH), f"{review.games:,}", f"{review.win_share:.1%}"),
            *(f"{review.luck_per_game:+z.1%}", f"{review.given_away_per_game:.1%}"),
        )
        for review in reviews
    ]
    table = _table(["Bot", "Games", "Won", "Luck a game", "Given away a game"], rows, left=0)
    return f"{table}\n\n{_MEANINGS}\n{_basis(reviews[0])}"


def bot_review_text(review: BotReview) -> str:
    extent = f"{counted(review.games, 'game')}, {counted(review.decisions, 'decision')}"
    figures = [
        ("Won", f"{review.win_share:.1%}"),
        ("Luck a game", f"{review.luck_per_game:+z.1%}"),
        ("Given away a game", f"{review.given_away_per_game:.1%}"),
        ("Given away a decision", f"{review.given_away_per_decision:.2%}"),
    ]
    parts = [
        _wrap(f"{printable(review.bot)}: {extent}"),
        _table([], figures, left=0),
        f"{_MEANINGS}\n{_basis(review)}",
    ]
    is_played_out = any(worst.mistake.rollouts for worst in review.worst)
    if review.losses:
        parts += [_losses(by, list(each)) for by, each in groupby(review.losses, attrgetter("by"))]
        parts.append(
            "Elo lost is how much higher the bot would be rated with the best moves there."
        )
        if not is_played_out:
            return "\n\n".join(parts)
    shown = review.worst if is_played_out else review.worst[:_WORST_SHOWN]
    more = " (--json has more)" if len(shown) < len(review.worst) else ""
    parts.append(f"Worst decisions{more}:" if shown else "No mistakes.")
    for worst in shown:
        told = _mistake(worst.mistake, f"game {worst.game}", _position(worst.mistake.line))
        # A command is for copying, so it is never broken.
        parts.append(f"{told}\n  {printable(worst.command)}")
    return "\n\n".join(parts)


def _losses(by: str, losses: list[Loss]) -> str:
    """A row for each group of decisions, and under it the moves that cost most there."""
    rows = []
    for loss in losses:
        error = "" if loss.error is None else f"{loss.error:.1f}"
        rows.append((loss.group, f"{loss.decisions:,}", f"{loss.elo:.1f}", error))
    header, *lines = _table([by.title(), "Decisions", "Elo lost", "±95%"], rows, left=0).split("\n")
    text = [header]
    for loss, line in zip(losses, lines, strict=True):
        text.append(line)
        for swap in (swap for swap in loss.swaps if swap.elo >= _LEAST_SWAP):
            better = "another of that kind" if swap.better == swap.played else swap.better
            played = "" if by == "move" else f" (played: {swap.played})"
            text.append(_wrap(printable(f"  {swap.elo:5.1f}  better: {better}{played}"), indent=9))
    return "\n".join(text)


def _basis(review: GameReview | BotReview) -> str:
    if review.exact:
        return "The chances are exact, supposing that everyone plays perfectly from then on."
    judge = f"a trained model ({review.weights})" if review.weights else "the bot `expert`"
    return _wrap(
        f"The chances are estimated by {judge}, which is wrong at times. --rollouts 200 checks the "
        "worst moves by playing them out."
    )


def _totals(review: GameReview) -> str:
    rows = [
        (
            *(str(seat), _short(bot, NAME_WIDTH), f"{review.final[seat]:.0%}"),
            *(f"{review.luck[seat]:+.1%}", f"{review.given_away[seat]:.1%}"),
            str(review.decisions[seat]),
        )
        for seat, bot in enumerate(review.bots)
    ]
    return _table(["Seat", "Bot", "Result", "Luck", "Given away", "Decisions"], rows, left=1)


def _turns(review: GameReview) -> str:
    seats = len(review.bots)
    room = (WIDTH - 28) // seats - 4
    names = [_short(bot, room) if room > 5 else str(seat) for seat, bot in enumerate(review.bots)]
    digits = 1 if seats <= 6 else 0
    faulty = {mistake.turn for mistake in review.mistakes}
    rows = [
        (
            *(str(turn.round), str(turn.seat)),
            *(f"{chance:.{digits}%}" for chance in turn.chances),
            f"{turn.luck[turn.seat]:+.1%}",
            "?" if index in faulty else "",
        )
        for index, turn in enumerate(review.turns)
    ]
    rows.append(("end", "", *(f"{share:.{digits}%}" for share in review.final), "", ""))
    table = _table(["Round", "Seat", *names, "Luck", ""], rows)
    return f"{table}\n? marks a turn with a mistake." if faulty else table


def _mistake(mistake: Mistake, whose: str, position: Sequence[str] = ()) -> str:
    lines = [
        _wrap(f"Round {mistake.round}, {printable(whose)}: gives away {mistake.cost:.1%}"),
        *(_wrap(f"  {printable(line)}", indent=10) for line in position),
        _wrap(f"  played: {printable(mistake.played)}", indent=10),
        _wrap(f"  better: {printable(mistake.better)}", indent=10),
        _wrap(f"  why:    {printable(mistake.why)}", indent=10),
    ]
    if mistake.rollouts:
        games = counted(mistake.rollouts[0].games, "game")
        lines.append(f"  Against the move played, in {games} each on the same dice:")
        lines += [_wrap(f"    {_alternative(other)}", indent=6) for other in mistake.rollouts]
    return "\n".join(lines)


def _alternative(other: Alternative) -> str:
    error = other.error or 0
    verdict = "unclear" if abs(other.gain) <= error else "better" if other.gain > 0 else "worse"
    return f"{other.gain:+.2%} ± {error:.2%} ({verdict}): {printable(other.told)}"


def _position(line: DecisionLine) -> list[str]:
    """Any game's state in the protocol's words: its dice, its other keys, and each seat's own."""
    state = msgspec.to_builtins(line.turn["state"])
    state.pop("round", None)  # the heading has it
    dice, cars = state.pop("dice", None), state.pop("cars", ())
    lines = [f"dice:   {_spelt(dice)}"] if dice else []
    if cars:  # then the rest seldom says anything
        state = {key: item for key, item in state.items() if item and key not in ("turn", "first")}
    lines += [f"state:  {_spelt(state)}"] if state else []
    for seat, (bot, car) in enumerate(zip(line.bots, cars, strict=False)):
        lines.append(f"seat {seat}: {_short(bot, NAME_WIDTH)}, {_spelt(car)}")
    return lines


def _spelt(value: Any) -> str:
    """A part of a state without JSON's punctuation, and without what is null, false or empty."""
    if isinstance(value, list | tuple):
        return " ".join(map(_spelt, value))
    if not isinstance(value, dict):
        return str(value)
    parts = []
    for key, item in value.items():
        if item is True:
            parts.append(key)
        elif isinstance(item, dict):
            parts.append(f"{key} ({_spelt(item)})")
        elif item or type(item) is int:
            parts.append(f"{key} {_spelt(item)}")
    return ", ".join(parts)


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]], left: int | None = None) -> str:
    """A table of figures, in which at most one column is text."""
    return table_text(headers, rows, set(range(len(rows[0]))) - {left}, "plain")


def _short(name: str, width: int) -> str:
    name = printable(name)
    return name if len(name) <= width else name[: width - 1] + "…"


def _wrap(text: str, indent: int = 0) -> str:
    return fill(text, WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False)


def _lengths_text(lengths: dict[str, RaceLength]) -> str:
    """A table of the lengths under their names, and a histogram of the last."""
    figures = ["Mean", "Shortest", *("Median" if p == 50 else f"{p}%" for p in PERCENTILES)]
    columns = [
        [f"{length.mean:.2f}", *map(str, (length.shortest, *length.percentiles.values()))]
        for length in lengths.values()
    ]
    rows = list(zip(figures, *columns, strict=True))
    table = _table(["", *lengths], rows)
    name, length = list(lengths.items())[-1]
    return f"Rounds by which a race is over (exact):\n\n{table}\n\n{_histogram(name, length)}"


def _histogram(name: str, length: RaceLength) -> str:
    """Bars of equal spans for all but about 1% at each end."""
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
    return _table(["Rounds", name, ""], rows, left=2)
