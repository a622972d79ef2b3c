"""From whatever a user names, files or seasons' folders, to one ranking."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from raceway_cli.errors import BadInput
from raceway_cli.players.player import Usage
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.reporter import alert
from raceway_cli.reports.merging import Merger, read_standings, refuse_unknown
from raceway_cli.reports.public_names import PublicNames
from raceway_cli.reports.standings import RaceStandings, Standings, Unranked
from raceway_cli.results.marking import Rating
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.results.season import Race, find_races
from raceway_cli.text import abridged, listed

T = TypeVar("T")
WithLuck = Callable[[Results], Results]
_MIXED = "its new version has not entered every race yet"


def read_ranking(
    paths: Sequence[Path],
    *,
    combine: bool = False,
    reveal: bool = False,
    with_luck: WithLuck | None = None,
    exclude: Collection[str] = (),
    anchor: Anchor | None = None,
    all_versions: bool = False,
) -> Standings:
    """Rate files of one set-up together; or, with `combine` or a season, each as a race of its own.

    Secret races are left out, unless they are to be revealed. What the files' own tournaments
    exclude is left out too, and their anchor holds unless another is given."""
    races = find_races(paths)
    shown = counted_races(races, reveal)
    secret = [race.name for race in races if race not in shown]
    if secret and not shown:
        raise BadInput(f"there is nothing to rate but the secret {listed(secret)}; add --reveal")
    stored = stored_ratings(paths, reveal)
    exclude = [*exclude, *(text for rating in stored for text in rating.exclude)]
    if not anchor and (text := _agreed({rating.anchor for rating in stored}, "anchor")):
        anchor = Anchor.parse(text)
    if combine or any(path.is_dir() for path in paths):
        begun = _each_once(_begun(shown, paths))
        standings = _combined(begun, with_luck, exclude, anchor, all_versions)
    else:
        files = [race.path for race in shown]
        standings = read_standings(
            files, with_luck=with_luck, exclude=exclude, anchor=anchor, all_versions=all_versions
        )
    return structs.replace(standings, secret_races=secret)


def stored_ratings(paths: Sequence[Path], reveal: bool) -> list[Rating]:
    """How the tournament file of each of these results says to rate them."""
    ratings = []
    for race in counted_races(find_races(paths), reveal):
        if race.path.is_file() and is_database(race.path):
            with open_results(race.path) as results:
                ratings.append(results.header.rating)
    return ratings


def adjusts_luck(paths: Sequence[Path], reveal: bool) -> bool:
    """Whether the tournament files of these results ask for luck to be taken out."""
    wishes = {rating.adjust_luck for rating in stored_ratings(paths, reveal)}
    return bool(_agreed(wishes, "adjust_luck"))


def _agreed(values: set[T], key: str) -> T | None:
    if len(values) > 1:
        flag = key.replace("_", "-")
        raise BadInput(f"the results' tournament files differ in `{key}`; choose with --{flag}")
    return next(iter(values), None)


def counted_races(races: Sequence[Race], reveal: bool) -> list[Race]:
    return [race for race in races if reveal or not _is_secret(race)]


def _is_secret(race: Race) -> bool:
    """A race stays secret when it is taken off its season's list, or out of the folder."""
    if race.secret is not None or not is_database(race.path):
        return bool(race.secret)
    with open_results(race.path) as results:
        return results.header.secret


def _begun(races: list[Race], named: Sequence[Path]) -> Iterator[Race]:
    """A season that was stopped early has no file yet for its later races."""
    for race in races:
        if race.path in named or race.path.exists():
            yield race
        else:
            alert(f"The race {race.name} does not count: there is no {race.path} yet.")


def _each_once(races: Iterator[Race]) -> list[Race]:
    """The races without repeats. Those that share a name go by their paths."""
    by_file: dict[Path, Race] = {}
    for race in races:
        if by_file.setdefault(race.path.resolve(), race) is not race:
            alert(f"{race.path} is named more than once, and is read once.")
    uses = Counter(race.name for race in by_file.values())
    return [
        race if uses[race.name] == 1 else structs.replace(race, name=race.path.as_posix())
        for race in by_file.values()
    ]


def _combined(
    races: list[Race],
    with_luck: WithLuck | None,
    exclude: Collection[str],
    anchor: Anchor | None,
    all_versions: bool,
) -> Standings:
    from raceway_cli.ratings.combined import RatedRace, combine

    names, found = PublicNames(), set[str]()
    read, counted, rated_races = [], [], []
    for race in races:
        merger = Merger(1, exclude, with_luck, names)
        merger.add_file(race.path, all_versions)
        found |= merger.excluded_found
        alone, rated = merger.finish()
        read.append(alone)
        if alone.leaderboard.games:
            counted.append((race, alone))
            # JSON lines do not say whose dice they have, so they may all have the same.
            dice = alone.sources[0].seed if alone.sources else None
            rated_races.append(RatedRace(rated, race.weight, dice))
        else:
            alert(f"The race {race.name} does not count: no deal of it is complete.")

    fields = {race.name: {row.bot for row in s.leaderboard.standings} for race, s in counted}
    anywhere = set[str]().union(*fields.values())
    refuse_unknown(set(exclude) - found, anywhere)
    mixed = _caught_between_versions(counted)
    everywhere = anywhere.intersection(*fields.values()) - mixed
    board, columns = combine(rated_races, everywhere, with_luck is not None, names.anchor(anchor))
    _tell_of_other_versions(counted)
    rules = dict.fromkeys(alone.leaderboard.rules or "" for _, alone in counted)
    return Standings(
        structs.replace(board, rules="; ".join(filter(None, rules)) or None),
        _total_faults(read),
        _total_usage(read),
        [source for alone in read for source in alone.sources],
        unranked=_unranked(read, fields, everywhere),
        roster_ids=names.roster_ids,
        public_names=names.by_file,
        handins=names.handins,
        members=names.members,
        races=[
            RaceStandings(race.name, race.weight, race.path, alone, column)
            for (race, alone), column in zip(counted, columns, strict=True)
        ],
    )


def _unranked(
    read: list[Standings], fields: dict[str, set[str]], ranked: set[str]
) -> list[Unranked]:
    """Those not rated in every race. To rank one would reward it for missing its worst race."""
    unranked = {entry.bot: entry for alone in reversed(read) for entry in alone.unranked}
    for bot in set[str]().union(*fields.values()) - ranked - unranked.keys():
        missed = listed([race for race, field in fields.items() if bot not in field])
        why = f"it has no complete deal in {missed}" if missed else _MIXED
        unranked[bot] = Unranked(bot, why)
    return [unranked[bot] for bot in sorted(unranked.keys() - ranked)]


def _total_faults(read: list[Standings]) -> dict[str, dict[str, int]]:
    faults: dict[str, Counter[str]] = defaultdict(Counter)
    for alone in read:
        for bot, kinds in alone.faults.items():
            faults[bot].update(kinds)
    return {bot: dict(sorted(kinds.items())) for bot, kinds in sorted(faults.items())}


def _total_usage(read: list[Standings]) -> dict[str, Usage]:
    usage: dict[str, Usage] = defaultdict(Usage)
    for alone in read:
        for bot, used in alone.usage.items():
            usage[bot].add(used)
    return dict(usage)


def _caught_between_versions(races: list[tuple[Race, Standings]]) -> set[str]:
    """The bots whose new version entered only some races of a season, before a run was killed."""
    contents: dict[tuple[str, str], set[str]] = defaultdict(set)
    renewed = set()
    for _, alone in races:
        for source, row in product(alone.sources, alone.leaderboard.standings):
            if source.race:
                contents[source.commitment, row.bot].add(source.bots[row.bot])
                if source.versions[row.bot] > 1:
                    renewed.add(row.bot)
    return {bot for (_, bot), found in contents.items() if len(found) > 1} & renewed


def _tell_of_other_versions(races: list[tuple[Race, Standings]]) -> None:
    """Tell of names that stand for different bots in different races."""
    contents = {race.name: source.bots for race, alone in races for source in alone.sources}
    for (race, bots), (other, its_bots) in combinations(contents.items(), 2):
        if changed := [
            bot for bot, content in bots.items() if its_bots.get(bot, content) != content
        ]:
            alert(f"{race} and {other} were played by different versions of {abridged(changed)}.")
