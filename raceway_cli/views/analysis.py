"""Solutions and reviews as text, for a terminal of 80 columns."""

from collections.abc import Iterable, Sequence
from textwrap import fill

from raceway_cli.analysis.results import BotReview, GameReview, Mistake, Solution
from raceway_cli.files.words import printable
from raceway_cli.games.events import counted
from raceway_cli.games.setup import Setup

WIDTH = 80
NAME_WIDTH = 20


def solution_text(solution: Solution, setup: Setup) -> str:
    parts = [_wrap(f"{setup.game} on {printable(setup.board.name)}")]
    if solution.expected_turns is not None:
        turns = f"{solution.expected_turns:.6f} turns"
        parts.append(f"One car alone needs {turns} on average under best play (exact).")
    if solution.win_chance is not None and solution.players > 1:
        rows = [(str(seat), f"{chance:.4%}") for seat, chance in enumerate(solution.win_chance)]
        parts.append(f"Winning chances of {solution.players} cars under best play (exact):")
        parts.append(_table(["Seat", "Chance"], rows))
    if solution.unsolved:
        parts.append(_wrap(solution.unsolved))
    return "\n\n".join(parts)


def game_review_text(review: GameReview) -> str:
    parts = [_basis(review.exact), _totals(review)]
    if review.turns:
        parts += ["Chances as each turn begins, and the luck of the mover's dice:", _turns(review)]
    parts.append("Mistakes:" if review.mistakes else "No mistakes.")
    parts += [_mistake(mistake, review.bots[mistake.seat]) for mistake in review.mistakes]
    return "\n\n".join(parts)


def bot_review_text(review: BotReview) -> str:
    extent = f"{counted(review.games, 'game')}, {counted(review.decisions, 'decision')}"
    figures = [
        ("Win share", f"{review.win_share:.2%}"),
        ("Luck, a game", f"{review.luck_per_game:+.2%}"),
        ("Chance given away, a game", f"{review.given_away_per_game:.2%}"),
        ("Chance given away, a decision", f"{review.given_away_per_decision:.3%}"),
    ]
    parts = [
        _wrap(f"{printable(review.bot)}: {extent}"),
        _basis(review.exact),
        _table([], figures, left=[0]),
        "Worst decisions:" if review.worst else "No mistakes.",
    ]
    for worst in review.worst:
        # A command is for copying, so it is never broken.
        told = _mistake(worst.mistake, f"game {worst.game}")
        parts.append(f"{told}\n  {printable(worst.command)}")
    return "\n\n".join(parts)


def _basis(exact: bool) -> str:
    if exact:
        return "Values are exact: they are the winning chances under best play."
    return _wrap(
        "Values are estimated, since this set-up has no exact solution. They are the opinion of "
        "`expert`, which is wrong at times."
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
    return _table(["Seat", "Bot", "Result", "Luck", "Given away", "Decisions"], rows, left=[1])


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
            "?" * (index in faulty),
        )
        for index, turn in enumerate(review.turns)
    ]
    rows.append(("end", "", *(f"{share:.{digits}%}" for share in review.final), "", ""))
    table = _table(["Round", "Seat", *names, "Luck", ""], rows)
    return table + "\n? marks a turn with a mistake." * bool(faulty)


def _mistake(mistake: Mistake, whose: str) -> str:
    where = f"Round {mistake.round}, {printable(whose)}, `{mistake.kind}`"
    lines = [
        _wrap(f"{where}: gives away {mistake.cost:.1%}"),
        _wrap(f"  played: {printable(mistake.played)}", indent=10),
        _wrap(f"  better: {printable(mistake.better)}", indent=10),
    ]
    return "\n".join(lines)


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]], left: Iterable[int] = ()) -> str:
    from tabulate import tabulate

    align = ["left" if column in left else "right" for column in range(len(rows[0]))]
    return tabulate(rows, headers, "plain", disable_numparse=True, colalign=align)


def _short(name: str, width: int) -> str:
    name = printable(name)
    return name if len(name) <= width else name[: width - 1] + "…"


def _wrap(text: str, indent: int = 0) -> str:
    return fill(text, WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False)
