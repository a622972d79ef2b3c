"""From results files and JSON lines to standings."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from pathlib import Path

from msgspec import structs

from raceway_cli.errors import BadInput, quoted, suggest
from raceway_cli.games.record import Fault
from raceway_cli.league.contents import Content
from raceway_cli.league.home import Home
from raceway_cli.players.player import Usage
from raceway_cli.ratings.leaderboard import Leaderboard
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.tournament.game_lines import RatedFault, RatedGame, read_games
from raceway_cli.tournament.luck import with_luck
from raceway_cli.tournament.progress import Progress
from raceway_cli.tournament.results import Results, is_database, open_results
from raceway_cli.tournament.rows import check_shape, read_faults, read_luck, read_ranks
from raceway_cli.tournament.schedule import deal_seed
from raceway_cli.tournament.standings import Provenance, Standings


def read_standings(
    paths: Sequence[Path],
    home: Home,
    adjust_luck: bool = False,
    workers: int | None = None,
    progress: Progress | None = None,
    exclude: Collection[str] = (),
) -> Standings:
    """Rate the complete deals in all the files together, less the games of `exclude`."""
    merger = _Merger(exclude)
    for path in {path.resolve(): path for path in paths}.values():
        if is_database(path):
            with open_results(path) as results:
                if adjust_luck:
                    results = with_luck(results, home, workers, progress or Progress())
                merger.add_results(results, adjust_luck, alone=len(paths) == 1)
        elif adjust_luck:
            raise BadInput(f"{path}: --adjust-luck needs the moves, which only a results file has")
        else:
            merger.add_games(str(path), read_games(path))
    for name in sorted(merger.excluded - merger.seen):
        raise BadInput(f"--exclude: no bot {quoted(name)}; {suggest(name, merger.ledger.numbers)}")
    faults = {bot: dict(sorted(kinds.items())) for bot, kinds in sorted(merger.faults.items())}
    return Standings(merger.rate(adjust_luck), faults, dict(merger.usage), merger.sources)


def rate_games(games: Iterable[RatedGame]) -> Leaderboard:
    merger = _Merger()
    merger.add_games("game", enumerate(games, 1))
    return merger.rate(adjust_luck=False)


class _Merger:
    def __init__(self, exclude: Collection[str] = ()) -> None:
        self.excluded = frozenset(exclude)
        self.seen: set[str] = set()
        """Those of the excluded that are in the files."""
        self.ledger = Ledger()
        self.faults: dict[str, Counter[str]] = defaultdict(Counter)
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.sources: list[Provenance] = []
        self._setup: tuple[str, str] | None = None
        self._contents: dict[str, tuple[Content, Path]] = {}
        self._faulted: set[int] = set()

    def rate(self, adjust_luck: bool) -> Leaderboard:
        from raceway_cli.ratings.rate import rate

        return rate(self.ledger, adjust_luck=adjust_luck)

    def add_results(self, results: Results, with_luck: bool, alone: bool) -> None:
        header = results.header
        self._check_setup(header.setup, str(results.path))
        self._note_bots(results)
        add, ranks_of = self.ledger.add, lru_cache(4096)(read_ranks)
        for rows in results.complete_deals(columns=6):
            if with_luck and not all(row[5] for row in rows):
                continue  # a running tournament finished it just now
            if self.excluded and self._has_excluded(rows[0][1].split(",")):
                continue
            if alone:
                self.ledger.turn_page()
            seed = deal_seed(header.seed, rows[0][1], rows[0][0])
            for _, _, seating, ranks, faults, luck in rows:
                bots, ranks = seating.split(","), ranks_of(ranks)
                faults = read_faults(faults) if faults else ()
                check_shape(len(bots), ranks, faults)
                forfeits = self._note_faults(seed, bots, faults) if faults else ()
                add(seed, bots, ranks, forfeits, read_luck(luck) if with_luck else None)

    def add_games(self, source: str, games: Iterable[tuple[int, RatedGame]]) -> None:
        for number, game in games:
            if game.setup is not None and (not self._setup or game.setup != self._setup[0]):
                self._check_setup(game.setup, f"{source}:{number}")
            if self.excluded and self._has_excluded(game.bots):
                continue
            seed = None if game.seed is None else str(game.seed)
            forfeits = self._note_faults(seed, game.bots, game.faults) if game.faults else ()
            self.ledger.add(seed, game.bots, game.ranks, forfeits)

    def _has_excluded(self, bots: Iterable[str]) -> bool:
        found = self.excluded.intersection(bots)
        self.seen |= found
        return bool(found)

    def _check_setup(self, setup: str, where: str) -> None:
        self._setup = self._setup or (setup, where)
        if setup != self._setup[0]:
            raise BadInput(
                f"{where} has another setup (rules or board) than {self._setup[1]}, "
                "so their games cannot be rated together"
            )

    def _note_bots(self, results: Results) -> None:
        entrants = results.entrants()
        for name, entrant in entrants.items():
            content, path = self._contents.setdefault(name, (entrant.content, results.path))
            if changes := entrant.content.changes_since(content):
                raise BadInput(
                    f"{results.path} and {path} hold different bots under the name {name}: "
                    f"they differ in {', '.join(changes[:5])}"
                )
        for name, conduct in results.conduct().items():
            if entrants[name].bot.kind != "builtin":
                self.usage[name].add(conduct.usage)
        fields = structs.asdict(results.header)
        fields["limits"] = structs.asdict(results.header.limits)
        fields["bots"] = {
            name: entrant.bot.source if entrant.bot.kind == "builtin" else entrant.content.digest
            for name, entrant in entrants.items()
            if name not in self.excluded
        }
        self.sources.append(
            Provenance(**{key: fields[key] for key in Provenance.__struct_fields__})
        )

    def _note_faults(
        self, seed: str | None, bots: list[str], faults: Iterable[Fault | RatedFault]
    ) -> list[int]:
        """Count the faults by kind, unless the game is a repeat, and return their seats."""
        kinds = {fault.seat: fault.kind for fault in faults}
        game = hash((seed, *bots))
        if seed is None or game not in self._faulted:
            self._faulted.add(game)
            for seat, kind in kinds.items():
                self.faults[bots[seat]][kind] += 1
        return list(kinds)
