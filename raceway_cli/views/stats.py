"""A board's figures, for its designer."""

from collections.abc import Iterator, Sequence

import msgspec

from raceway_cli.reports.stats import Place, Share, Skill, Stats
from raceway_cli.text import counted, printable
from raceway_cli.views.sweep_figures import COURSE
from raceway_cli.views.tables import table_text

_EXTREMES = 5
_TURNS = {1: "starter", 2: "2nd", 3: "3rd"}
_ENDINGS = {"finish": "at the finish", "forfeit": "by forfeit", "round-limit": "at the round limit"}


def stats_text(stats: Stats, all_spaces: bool) -> str:
    return "\n\n".join(_sections(stats, all_spaces))


def _sections(stats: Stats, all_spaces: bool) -> Iterator[str]:
    title = f"{stats.game} on {stats.board}" if stats.board else stats.game
    yield f"{title}: {counted(stats.games, 'game')}"
    if stats.overrides:
        changes = (f"{key}={_as_typed(value)}" for key, value in stats.overrides.items())
        yield printable(f"Rules: {stats.rules}, with " + ", ".join(changes))
    if (rounds := stats.rounds) is None:
        return
    seats = [[f"seat {seat}", _share(share)] for seat, share in enumerate(stats.wins_by_seat)]
    order = [
        [_TURNS.get(place, f"{place}th"), _share(share)]
        for place, share in enumerate(stats.wins_by_turn_order, 1)
    ]
    rows = [by_seat + by_order for by_seat, by_order in zip(seats, order, strict=True)]
    yield table_text(["By seat", "Wins ±95%", "By turn order", "Wins ±95%"], rows)
    endings = ", ".join(f"{n:,} {_ENDINGS[ending]}" for ending, n in stats.endings.items())
    error = f" ±{rounds.error:.1f}" if rounds.error else ""
    yield (
        f"A fair share is {1 / len(seats):.1%}. Shared wins: {stats.shared_wins:.1%} of games.\n"
        f"Rounds: mean {rounds.mean:.1f}{error}, median {rounds.median}; four games in five last "
        f"{rounds.low} to {rounds.high}, and all {rounds.shortest} to {rounds.longest}.\n"
        f"How games ended: {endings}."
    )
    course = [
        f"{column.heading}: {column.text(figure)} ({column.meaning})."
        for column in COURSE
        if (figure := getattr(stats, column.key))
    ]
    if course:
        yield "\n".join(course)
    if stats.skill:
        skills = [[each.bot, each.against, _share(each)] for each in stats.skill]
        yield table_text(["Skill of", "Against", "Wins ±95%"], skills)
    if counts := stats.happenings | stats.cards:
        yield table_text(["In a game", "Mean"], [[name, f"{n:.2f}"] for name, n in counts.items()])

    if not stats.spaces:
        return
    ranked = sorted(stats.spaces, key=lambda place: -place.visits)
    if all_spaces or len(ranked) <= 2 * _EXTREMES:
        yield _places("Use in a game", stats.spaces, stats)
    else:
        yield _places("Most used, in a game", ranked[:_EXTREMES], stats)
        yield _places("Least used, in a game", ranked[-_EXTREMES:], stats)
        unused = sum(not place.visits for place in ranked)
        yield f"{unused} of {len(ranked)} were never used. --all-spaces lists them all."
    if stats.replayed < stats.games:
        yield f"Leads, margins and use are from the first {stats.replayed:,} games."


def _as_typed(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _share(share: Share | Skill) -> str:
    return f"{share.win_share:.1%}" + ("" if share.error is None else f" ±{share.error:.1%}")


def _places(title: str, places: Sequence[Place], stats: Stats) -> str:
    rows = [[place.label, f"{place.visits:.3f}", f"{place.stops:.3f}"] for place in places]
    if all(place.visits == place.stops for place in stats.spaces):  # nothing is driven over
        return table_text([title, "Landings"], [row[:2] for row in rows])
    return table_text([title, "Passes or stops", "Stops"], rows)
