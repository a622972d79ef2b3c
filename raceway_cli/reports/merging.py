"""From results files and JSON lines to standings, with a warning for all that is dropped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from raceway_cli.engine.overrides import rules_in_words, rules_of_hash
from raceway_cli.engine.record import Fault
from raceway_cli.engine.registry import game_names
from raceway_cli.errors import BadInput
from raceway_cli.players.player import Usage
from raceway_cli.ratings.anchor import Anchor
from raceway_cli.ratings.ledger import Ledger
from raceway_cli.reporter import alert
from raceway_cli.reports.bracket import Bracket, Round
from raceway_cli.reports.public_names import PublicNames
from raceway_cli.reports.standings import Provenance, Standings, Unranked
from raceway_cli.results.deals import is_guessable, name_of, number_of
from raceway_cli.results.entrants import PUBLIC_REASONS, Entrant
from raceway_cli.results.game_lines import RatedFault, RatedGame, read_games
from raceway_cli.results.reader import Results, is_database, open_results
from raceway_cli.results.rows import check_shape, read_faults, read_luck, read_ranks
from raceway_cli.text import counted, fold, listed, quoted, suggest

if TYPE_CHECKING:
    from raceway_cli.ratings.rate import Rated

# Why games are dropped.
_REPEAT = "already read (repeats)"
_INCOMPLETE = "in incomplete deals"
_UNMEASURED = "stored since luck was measured"
_LEFT_OUT = "from the rating, as a bot's entry is missing or broken; the file keeps them"
_WITHDRAWN = "from the rating, as an entrant has left the roster; the file keeps them"


def read_standings(
    paths: Sequence[Path],
    *,
    with_luck: Callable[[Results], Results] | None = None,
    exclude: Collection[str] = (),
    anchor: Anchor | None = None,
    all_versions: bool = False,
) -> Standings:
    """Rate the complete deals in all the files together, less the games of `exclude`.

    To take luck out, give `with_luck`, which returns results with their games' luck measured.
    """
    files = {path.resolve(): path for path in paths}
    merger = Merger(len(files), exclude, with_luck)
    for file, times in Counter(path.resolve() for path in paths).items():
        if times > 1:
            alert(f"{files[file]} is named {times} times, and is read once.")
    for path in files.values():
        merger.add_file(path, all_versions)
    refuse_unknown(set(exclude) - merger.excluded_found, merger.bots)
    return merger.finish(anchor)[0]


def rate_games(
    games: Iterable[RatedGame],
    anchor: Anchor | None = None,
    luck: Sequence[Sequence[float]] | None = None,
) -> Standings:
    """Rate games that a program holds, as one input. To take luck out, give each game's by seat."""
    merger = Merger(inputs=1)
    merger.add_games("games", enumerate(games, 1), luck)
    return merger.finish(anchor)[0]


def refuse_unknown(excluded: Collection[str], bots: Iterable[str]) -> None:
    """Refuse names that were to be excluded, but were found in no input."""
    if excluded:
        name = min(excluded)
        raise BadInput(f"--exclude: no bot {quoted(name)}; {suggest(name, sorted(bots))}")


class Merger:
    """Gathers the games of one input after another in a ledger."""

    def __init__(
        self,
        inputs: int,
        exclude: Collection[str] = (),
        with_luck: Callable[[Results], Results] | None = None,
        names: PublicNames | None = None,
    ) -> None:
        self._one_input = inputs == 1
        self._with_luck, self._adjust_luck = with_luck, with_luck is not None
        self._names = names or PublicNames()
        self._unranked: dict[str, Unranked] = {}
        self._exclude = exclude
        self._excluded = {text: {text} for text in exclude}
        """By public name, the texts in `exclude` that mean it."""
        self.excluded_found: set[str] = set()
        self._ledger = Ledger()
        self._repeats = _Repeats(inputs)
        self._faults: dict[str, Counter[str]] = defaultdict(Counter)
        self._usage: dict[str, Usage] = defaultdict(Usage)
        self._sources: dict[Path, Provenance] = {}
        self._setup: str | None = None
        self._setup_source = self._rules = ""
        self._without_setup: Counter[str] = Counter()
        self._bracket: list[Round] = []
        self._contents: dict[str, tuple[Entrant, Path]] = {}

    @property
    def bots(self) -> Collection[str]:
        return self._ledger.numbers

    def finish(self, anchor: Anchor | None = None) -> tuple[Standings, "Rated"]:
        """Rate what was added. No input can follow."""
        from raceway_cli.ratings.rate import fit_ratings

        del self._repeats  # the fit can use its memory
        rated = fit_ratings(self._ledger, self._adjust_luck, self._names.anchor(anchor))
        for text in *self._mixed_conditions(), *_similar_names(self.bots):
            alert(text)
        standings = Standings(
            structs.replace(rated.leaderboard, rules=self._rules or rules_of_hash(self._setup)),
            {bot: dict(sorted(kinds.items())) for bot, kinds in sorted(self._faults.items())},
            dict(self._usage),
            list(self._sources.values()),
            unranked=[
                entry for bot, entry in sorted(self._unranked.items()) if bot not in self.bots
            ],
            roster_ids=self._names.roster_ids,
            public_names=self._names.by_file,
            handins=self._names.handins,
            members=self._names.members,
            bracket=self._bracket,
        )
        return standings, rated

    def add_file(self, path: Path, all_versions: bool = False) -> None:
        if is_database(path):
            with open_results(path, all_versions) as results:
                self.add_results(self._with_luck(results) if self._with_luck else results)
        elif self._with_luck:
            raise BadInput(f"{path}: --adjust-luck needs the moves, which only a results file has")
        else:
            self.add_games(str(path), read_games(path))

    def add_results(self, results: Results) -> None:
        header = results.header
        self._check_setup(header.setup, str(results.path))
        self._rules = self._rules or _rules_of(results)
        names, seeds = self._names.add(results), results.seeds
        self._note_exclusions(results, names)
        self._note_bots(results, names)
        self._note_unranked(results, names)
        if header.seeding and self._one_input:
            self._note_bracket(results, names)
        self._repeats.next_input()
        dropped: Counter[str] = Counter()
        games_in_deal, ranks_of = header.games_a_deal, lru_cache(4096)(read_ranks)
        entrants, last_deal = results.entrants, 0
        withdrawn = {label for label in entrants.by_label if name_of(label) in header.withdrawn}
        left_out = {label for bot, label in entrants.labels.items() if bot in header.left_out}
        are_renamed = any(names[label] != label for label in results.counted)
        for (deal, table), group in groupby(results.scan(columns=6), itemgetter(0, 1)):
            rows = list(group)
            if self._excluded and self._has_excluded(names.get(b, b) for b in table.split(",")):
                continue
            if withdrawn and not withdrawn.isdisjoint(table.split(",")):
                dropped[_WITHDRAWN] += len(rows)
                continue
            if left_out and not left_out.isdisjoint(table.split(",")):
                dropped[_LEFT_OUT] += len(rows)
                continue
            if len(rows) != games_in_deal:
                dropped[_INCOMPLETE] += len(rows)
                continue
            if self._adjust_luck and not all(luck for *_, luck in rows):
                dropped[_UNMEASURED] += len(rows)
                continue
            # Where bots share dice, so do the tables of one deal's number.
            if self._one_input and (deal != last_deal or not header.dice_names):
                self._ledger.turn_page()
            last_deal = deal
            seed = seeds.of(table, deal)
            for _, _, seating, ranks, faults, luck in rows:
                bots, ranks = seating.split(","), ranks_of(ranks)
                if are_renamed:
                    bots = [names.get(bot, bot) for bot in bots]
                faults = read_faults(faults) if faults else ()
                if faults:
                    check_shape(len(bots), ranks, faults)
                luck = read_luck(luck) if self._adjust_luck else None
                # A results file holds no game twice, so its ids need no check.
                if not self._add(None, seed, bots, ranks, faults, luck):
                    dropped[_REPEAT] += 1
        _tell_of_dropped(dropped, str(results.path))

    def add_games(
        self,
        source: str,
        games: Iterable[tuple[int, RatedGame]],
        lucks: Iterable[Sequence[float]] | None = None,
    ) -> None:
        self._adjust_luck = self._adjust_luck or lucks is not None
        self._repeats.next_input()
        dropped: Counter[str] = Counter()
        next_lucks = iter(lucks or ())
        for number, game in games:
            luck = next(next_lucks, None)
            if game.setup is None:
                self._without_setup[source] += 1
            elif game.setup != self._setup:
                self._check_setup(game.setup, f"{source}:{number}")
            if self._excluded and self._has_excluded(game.bots):
                continue
            seed = None if game.seed is None else str(game.seed)
            if not self._add(game.id, seed, game.bots, game.ranks, game.faults or (), luck):
                dropped[_REPEAT] += 1
        _tell_of_dropped(dropped, source)

    def _add(
        self,
        id: object,
        seed: str | None,
        bots: list[str],
        ranks: Sequence[int],
        faults: Sequence[Fault | RatedFault],
        luck: Sequence[float] | None,
    ) -> bool:
        """Enter a game, or return False if it is a repeat."""
        forfeits = sorted({fault.seat for fault in faults}) if faults else ()
        can_repeat = id is not None or not self._one_input
        if can_repeat and self._repeats.is_repeat(id, seed, (*bots, *ranks, *forfeits)):
            return False
        if faults:
            for seat, kind in {fault.seat: fault.kind for fault in faults}.items():
                self._faults[bots[seat]][kind] += 1
        self._ledger.add(seed, bots, ranks, forfeits, luck)
        return True

    def _has_excluded(self, bots: Iterable[str]) -> bool:
        found = {text for bot in bots for text in self._excluded.get(bot, ())}
        self.excluded_found |= found
        return bool(found)

    def _note_exclusions(self, results: Results, names: dict[str, str]) -> None:
        """Find whom `exclude` means in this file. A bot's name stands for all its versions."""
        for text in self._exclude:
            meant = self._names.meant_by(text)
            self._excluded.setdefault(meant, set()).add(text)
            for label, name in names.items():
                is_earlier = not results.entrants.is_current(label)
                if is_earlier and name.rpartition("@")[0] == meant != text.rpartition("@")[0]:
                    self._excluded.setdefault(name, set()).add(text)

    def _check_setup(self, setup: str, where: str) -> None:
        if self._setup is None:
            self._setup, self._setup_source = setup, where
        elif setup != self._setup:
            raise BadInput(
                f"{where} has another setup (rules or board) than {self._setup_source}, "
                "so their games cannot be rated together; --combine rates each file as a race"
            )

    def _note_bracket(self, results: Results, names: dict[str, str]) -> None:
        if self._exclude:
            alert(f"{results.path}: the knockout's bracket is not shown, since a bot is excluded.")
        else:
            self._bracket = Bracket(results).rounds(names)

    def _note_unranked(self, results: Results, names: dict[str, str]) -> None:
        """Note who is listed without a rating, unless it turns out that they have games."""
        header = results.header
        for bot in (*header.people, *header.left_out):
            name = names[results.entrants.labels.get(bot, bot)]
            if self._has_excluded([name]) or bot in header.withdrawn:
                continue
            if why := header.left_out.get(bot):
                own = "" if why.failure == "ambiguous" else why.detail
                reason = PUBLIC_REASONS[why.failure]
                self._unranked[name] = Unranked(name, reason, why.detail, own, why.races)
            else:
                self._unranked.setdefault(name, Unranked(name, "it has no complete deal yet"))

    def _note_bots(self, results: Results, names: dict[str, str]) -> None:
        """Note the bots' time and the file's provenance. A name must mean one bot in all files."""
        withdrawn, counters = results.header.withdrawn, results.counters()
        labels = [label for label in sorted(results.counted) if name_of(label) not in withdrawn]
        if seeding := results.header.seeding:  # in whose order the bots play it again
            seeds = {bot: seed for seed, bot in enumerate(seeding.bots)}
            labels.sort(key=lambda label: seeds.get(name_of(label), 0))
        entrants = {names[label]: results.entrants.by_label[label] for label in labels}
        for name, entrant in entrants.items():
            first, path = self._contents.setdefault(name, (entrant, results.path))
            if (changes := first.changes_to(entrant.version)) and entrant.changes_to(first.version):
                raise BadInput(
                    f"{results.path} and {path} hold different bots under the name {name}: "
                    f"they differ in {', '.join(changes[:5])}"
                )
        for label in labels:
            if entrants[names[label]].bot.kind != "builtin":
                self._usage[names[label]].add(counters[label].usage)
        fields = structs.asdict(results.header)
        fields["luck_weights"] = results.current_header().luck_weights if self._with_luck else None
        fields["commitment"] = results.header.commitment
        fields["seed_is_guessable"] = fields["season_is_guessable"] or is_guessable(fields["seed"])
        fields["limits"] = structs.asdict(results.header.limits)
        fields["bots"] = {
            name: entrant.bot.source if entrant.bot.kind == "builtin" else entrant.version.digest
            for name, entrant in entrants.items()
            if name not in self._excluded
        }
        fields["args"] = {name: args for name, each in entrants.items() if (args := each.bot.args)}
        fields["stored_names"] = {
            name: name_of(bot) for bot, name in names.items() if name != name_of(bot)
        }
        fields["own_limits"] = {name: e.bot.limits for name, e in entrants.items() if e.bot.limits}
        fields["versions"] = {names[label]: number_of(label) for label in labels}
        self._sources[results.path] = Provenance(
            **{key: fields[key] for key in Provenance.__struct_fields__}
        )

    def _mixed_conditions(self) -> Iterator[str]:
        """Warnings of games that are rated together, though perhaps not played alike."""
        if self._setup is not None:
            for source, games in self._without_setup.items():
                yield (
                    f"{source}: {counted(games, 'game')} with no `setup`, "
                    f"taken to have the rules and board of {self._setup_source}."
                )
        for (path, one), (other_path, other) in pairwise(self._sources.items()):
            keys = [k for k in ("players", "limits") if getattr(one, k) != getattr(other, k)]
            if keys:
                yield f"{path} and {other_path} differ in {listed(keys)}, but are rated together."


def _tell_of_dropped(dropped: Counter[str], source: str) -> None:
    for reason, games in dropped.items():
        alert(f"{source}: dropped {counted(games, 'game')} {reason}.")


def _rules_of(results: Results) -> str:
    """Its rules in words. Games can be rated where their game is not installed."""
    game = str(results.header.rules.get("game"))
    return rules_in_words(results.setup) if game in game_names() else game


def _similar_names(names: Iterable[str]) -> Iterator[str]:
    """Warnings of names that may be one bot's, spelt in several ways."""
    spellings = defaultdict(list)
    for name in sorted(names):
        spellings[fold(name).strip(".,")].append(quoted(name))
    for alike in spellings.values():
        if len(alike) > 1:
            yield f"{listed(alike)} are spelt alike, but are rated as different bots."


class _Repeats:
    """Finds the repeats among games that come one input after another.

    A repeat is an identical game that has an id, or that has a seed and comes from another input.
    A seed alone proves nothing within one input, since programs reuse a few seeds many times. So
    a seeded game counts as often as the input with most copies holds it, in any order of inputs.

    Games are remembered by their 64-bit hashes, which keeps a million of them small.
    """

    def __init__(self, inputs: int) -> None:
        self._several_inputs = inputs > 1
        self._unseeded_ids: set[int] = set()
        self._kept: dict[int, int] = {}
        self._ids_in_input: set[int] = set()
        self._copies_in_input: dict[int, int] = {}

    def next_input(self) -> None:
        self._ids_in_input.clear()
        self._copies_in_input.clear()

    def is_repeat(self, id: object, seed: str | None, result: Hashable) -> bool:
        """Note a game, whose `result` says who sat where and how they did."""
        game = hash((seed, result))
        if id is not None:
            seen = self._unseeded_ids if seed is None else self._ids_in_input
            if (key := hash((str(id), game))) in seen:
                return True
            seen.add(key)
        if seed is None or not self._several_inputs:
            return False
        copies = self._copies_in_input[game] = self._copies_in_input.get(game, 0) + 1
        if copies <= self._kept.get(game, 0):
            return True
        self._kept[game] = copies
        return False
