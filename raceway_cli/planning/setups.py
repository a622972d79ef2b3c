"""The rules and boards that a tournament file names: at its top, in its races and for marks."""

from collections.abc import Iterator, Sequence
from typing import Any

from raceway_cli.config.nodes import Node
from raceway_cli.engine.loading import Override, load, restore, usual_rules
from raceway_cli.engine.setup import Setup
from raceway_cli.planning.tournament_file import MarkingFile, RaceFile, TournamentFile
from raceway_cli.reports.standings import Provenance
from raceway_cli.results.season import race_file
from raceway_cli.running.plan import RacePlan
from raceway_cli.text import quoted


class Setups:
    """The rules and boards of a tournament file. `drawn_on` is where its finalists come from."""

    def __init__(
        self,
        top: Node,
        file: TournamentFile,
        overrides: Sequence[Override] = (),
        drawn_on: Sequence[Provenance] = (),
    ) -> None:
        self._top, self._file, self._overrides, self._drawn_on = top, file, overrides, drawn_on
        self.races = list(self._races())

    def first(self, rules: Node | None, board: Node | None) -> Setup:
        """The first race's set-up, or else the file's, with the flags' rules and board."""
        return self.races[0].setup if self.races else self._from_top(rules, board, {})

    def of_part(self, part: RaceFile | MarkingFile, node: Node) -> Setup:
        """The set-up of a race or of the marking, which is written in that node."""
        board = node.get("board") if part.board else None
        # The board and changes at the top of the file belong to the rules there.
        if part.rules and (rules := node.get("rules")):
            return load(rules, board, [*part.set.items(), *self._overrides])
        return self._from_top(None, board, part.set)

    def _from_top(self, rules: Node | None, board: Node | None, changes: dict[str, Any]) -> Setup:
        board = board or (self._top.get("board") if self._file.board else None)
        start = rules or self._top.get("rules") or self._of_finalists() or usual_rules(board)
        return load(start, board, [*self._file.set.items(), *changes.items(), *self._overrides])

    def _of_finalists(self) -> Setup | None:
        sources = list({source.setup: source for source in self._drawn_on}.values())
        if len(sources) > 1:
            raise self._top.error(
                "the finalists played under several rules, so the final must state its `rules`"
            )
        return restore({"rules": sources[0].rules, "board": sources[0].board}) if sources else None

    def _races(self) -> Iterator[RacePlan]:
        listed, file, files = self._top.get("races") or self._top, self._file, set()
        for index, race in enumerate(file.races):
            node = listed.get(index) or listed
            if race_file(race.name) in files:
                raise node.error(f"the name {quoted(race.name)} is too like an earlier race's")
            files.add(race_file(race.name))
            setup = self.of_part(race, node)
            yield RacePlan(
                name=race.name,
                setup=setup,
                players=race.players or file.players or setup.usual_players,
                schedule=race.schedule or file.schedule,
                deals=file.deals if race.deals is None else race.deals,
                weight=race.weight,
                secret=race.secret,
            )
