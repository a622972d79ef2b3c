"""A tournament's results as a page to publish. It has no script."""

from raceway_cli.games.events import counted, listed
from raceway_cli.ratings.leaderboard import Leaderboard, Meeting
from raceway_cli.tournament.standings import Standings
from raceway_cli.views.drawing.markup import Markup, tag
from raceway_cli.views.drawing.palette import channels, ink_on
from raceway_cli.views.pages.document import document, note, percent, section
from raceway_cli.views.pages.provenance import provenance
from raceway_cli.views.pages.ranking import ranking
from raceway_cli.views.pages.tables import bot_cell, cells, headings, table

# Blue and orange stay apart for color-blind readers.
_AHEAD, _EVEN, _BEHIND = "#1f5fc4", "#f1f1ee", "#d9620f"
_ROOMY_FIELD = 16


def leaderboard_page(standings: Standings, *, show_seed: bool) -> str:
    """The whole HTML file. Without `show_seed` it holds no tournament's seed."""
    board = standings.leaderboard
    title = (
        listed(list(dict.fromkeys(s.name for s in standings.sources if s.name))) or "Leaderboard"
    )
    if board.standings:
        asides = tag("div", _seats(board), _faults(standings), class_="pair")
        results = [ranking(board), _head_to_head(board), asides, *_times(standings)]
    else:
        results = [section("Standings", note("No deal is complete yet."), id="standings")]
    setups = (provenance(s, n, show_seed=show_seed) for n, s in enumerate(standings.sources, 1))
    body = [_header(title, board), tag("main", *results, *setups)]
    return document(title, body, ["leaderboard.css"])


def _header(title: str, board: Leaderboard) -> Markup:
    sizes = {"bot": len(board.standings), "game": board.games, "deal": board.deals}
    counts = " · ".join(counted(size, noun) for noun, size in sizes.items())
    return tag("header", tag("h1", title), tag("p", counts))


def _head_to_head(board: Leaderboard) -> Markup:
    names = [row.bot for row in board.standings]
    met = {(meeting.bot, meeting.opponent): meeting for meeting in board.head_to_head}
    # The colors use their whole range, but not on differences too small to matter.
    reach = max([0.1, *(abs(_score(meeting) - 0.5) for meeting in met.values())])
    heads = [tag("th", _brief(name), scope="col") for name in names]
    rows = (
        tag(
            "tr",
            tag("th", _brief(bot), scope="row"),
            *(_heat(met.get((bot, other)), reach) for other in names),
        )
        for bot in names
    )
    return section(
        "Head to head",
        note(
            "Of the games that one of the two won, the percentage won by the bot of the row: "
            "blue above 50, orange below. An empty cell is a pair that never met."
        ),
        table([tag("td"), *heads], rows, "heat" + " dense" * (len(names) > _ROOMY_FIELD)),
        id="head-to-head",
    )


def _brief(name: str) -> Markup:
    """Long names lose their middle, since versions of one bot differ at the end."""
    return tag("span", name if len(name) <= 16 else f"{name[:9]}…{name[-6:]}", title=name)


def _score(meeting: Meeting) -> float:
    decided = meeting.wins + meeting.losses
    return meeting.wins / decided if decided else 0.5


def _heat(meeting: Meeting | None, reach: float) -> Markup:
    if meeting is None:
        return tag("td")
    score = _score(meeting)
    depth = abs(score - 0.5) / reach
    ends = zip(channels(_EVEN), channels(_AHEAD if score > 0.5 else _BEHIND), strict=True)
    paint = "#" + bytes(round(even + (full - even) * depth) for even, full in ends).hex()
    wins, losses = (f"{n:,.1f}".removesuffix(".0") for n in (meeting.wins, meeting.losses))
    return tag(
        "td",
        f"{100 * score:.0f}" if meeting.wins + meeting.losses else "\N{EN DASH}",
        title=f"{meeting.bot} {wins}, {meeting.opponent} {losses}, "
        f"in {counted(meeting.games, 'game')}",
        style=f"background:{paint};color:{ink_on(paint)}",
    )


def _seats(board: Leaderboard) -> Markup:
    shares = board.seat_win_shares
    even = 1 / len(shares)
    full = max(*shares, even) * 1.1
    bars = (
        tag(
            "li",
            tag("span", f"Seat {seat}"),
            tag(
                "span",
                class_="bar",
                style=f"--share:{percent(share / full)};--even:{percent(even / full)}",
            ),
            tag("b", percent(share), "" if error is None else tag("small", f" ±{percent(error)}")),
        )
        for seat, (share, error) in enumerate(zip(shares, board.seat_errors, strict=True))
    )
    meaning = f"Each seat's wins, with their 95% interval. The line is even, {percent(even)}."
    return section("Seat advantage", note(meaning), tag("ul", *bars), id="seats")


def _faults(standings: Standings) -> Markup:
    faulty = [row for row in standings.leaderboard.standings if row.faults]
    if not faulty:
        return section("Faults", note("None: every bot played every game out."), id="faults")
    kinds = sorted({kind for counts in standings.faults.values() for kind in counts})
    rows = []
    for row in faulty:
        counts = standings.faults.get(row.bot, {})
        by_kind = (f"{counts[kind]:,}" if kind in counts else "" for kind in kinds)
        rows.append(tag("tr", bot_cell(row.bot), *cells(*by_kind, f"{row.faults:,}")))
    figures = table(headings("Bot", *kinds, "All"), rows)
    return section("Faults", note("A fault forfeits one game."), figures, id="faults")


def _times(standings: Standings) -> list[Markup]:
    rows = []
    for row in standings.leaderboard.standings:
        if (usage := standings.usage.get(row.bot)) and usage.answers:
            mean, slowest = 1000 * usage.thinking / usage.answers, 1000 * usage.slowest
            figures = cells(f"{usage.answers:,}", f"{mean:,.2f}", f"{slowest:,.1f}")
            rows.append(tag("tr", bot_cell(row.bot), *figures))
    heads = headings("Bot", "Answers", "Mean, ms", "Slowest, ms")
    return [section("Thinking time", table(heads, rows), id="times")] if rows else []
