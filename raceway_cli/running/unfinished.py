"""Refusing to settle anything for good, such as marks or a final's seats, on half a tournament."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from raceway_cli.errors import BadInput
from raceway_cli.reports.bracket import Bracket
from raceway_cli.reports.combining import counted_races
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.results.season import find_races
from raceway_cli.running.schedule import Schedule
from raceway_cli.text import abridged, counted


def refuse_unfinished(paths: Sequence[Path], reveal: bool) -> None:
    """Raise BadInput if a race that counts lacks games that its latest run was to play."""
    refuse_markings(paths)
    lacks = []
    for race in counted_races(find_races(paths), reveal):
        if race.path not in paths and not race.path.exists():
            lacks.append(f"the race {race.name} has not begun")
        elif is_database(race.path):
            with open_results(race.path) as results:
                if what := _missing_from(results):
                    name = results.header.race
                    lacks.append(f"{f'the race {name}' if name else race.path} {what}")
    if lacks:
        raise BadInput(
            f"the tournament is not finished: {abridged(lacks, '; ')}. "
            "To play the rest, run `raceway tournament` again with the same --out"
        )


def refuse_markings(paths: Sequence[Path]) -> None:
    """Refuse the results of `grade`, which are no tournament, and whose dice must stay unseen."""
    if path := next(filter(is_marking, paths), None):
        raise BadInput(
            f"{path} holds the games of `raceway grade`, which prints their marks. To rank the "
            "entrants, play `raceway tournament` into another --out"
        )


def is_marking(path: Path) -> bool:
    if path.is_dir() or not is_database(path):
        return False
    with open_results(path) as results:
        return results.header.marking is not None


def _missing_from(results: Results) -> str | None:
    header, entrants = results.header, results.entrants.current
    bots = [name for name, entrant in entrants.items() if not entrant.has_left]
    if not bots:
        return "has not begun"
    if header.seeding:
        ties = sum(not tie.winner for tie in Bracket(results).ties)
        return f"has {counted(ties, 'tie')} to finish" if ties else None
    deals = header.latest_deals
    if header.schedule == "gauntlet":  # no bot can have more games than its first
        games: Counter[str] = Counter()
        for table, stored in results.games_by_table(1, deals).items():
            if not any(entrants[bot].has_left for bot in table):
                games.update(dict.fromkeys(table, stored))
        bots.sort(key=lambda bot: -games[bot])
    away = {name: entrant.away for name, entrant in entrants.items()}
    schedule = Schedule(header.schedule, bots, header.players, deals, header.seed, away, results)
    missing = schedule.games - schedule.count_stored()
    return f"lacks {missing:,} of its {counted(schedule.games, 'game')}" if missing > 0 else None
