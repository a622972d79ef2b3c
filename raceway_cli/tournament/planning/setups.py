"""What a tournament file plays under: its races' rules and boards, and its limits.

What a race leaves out is as at the top of the file. What a final leaves out there is as in the
contest that it draws on.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct, structs

from raceway_cli.config.nodes import Node
from raceway_cli.engine.loading import Override, load, restore
from raceway_cli.engine.lone_board import usual_rules
from raceway_cli.engine.setup import Setup
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import ScheduleName
from raceway_cli.results.season import race_file
from raceway_cli.results.standings import Provenance
from raceway_cli.text import quoted
from raceway_cli.tournament.planning.file import TournamentFile


class RacePlan(Struct, frozen=True):
    """What one race of a season has of its own."""

    name: str
    setup: Setup
    players: int
    schedule: ScheduleName
    deals: int
    weight: float
    secret: bool


class Setups:
    """The rules and boards of a tournament file. `drawn_on` is where its finalists come from."""

    def __init__(
        self,
        top: Node,
        file: TournamentFile,
        overrides: Sequence[Override],
        drawn_on: Sequence[Provenance],
    ) -> None:
        self._top, self._file, self._overrides, self._drawn_on = top, file, overrides, drawn_on
        self.races = list(self._races())

    def first(self, rules: Node | None, board: Node | None) -> Setup:
        """The first race's set-up, or else the file's, with the flags' rules and board."""
        return self.races[0].setup if self.races else self._from_top(rules, board, {})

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
            board = node.get("board") if race.board else None
            # The board and changes at the top of the file belong to the rules there.
            if race.rules and (rules := node.get("rules")):
                setup = load(rules, board, [*race.set.items(), *self._overrides])
            else:
                setup = self._from_top(None, board, race.set)
            yield RacePlan(
                name=race.name,
                setup=setup,
                players=race.players or file.players or setup.usual_players,
                schedule=race.schedule or file.schedule,
                deals=file.deals if race.deals is None else race.deals,
                weight=race.weight,
                secret=race.secret,
            )


def limits_of(node: Node, file: TournamentFile, drawn_on: Sequence[Provenance]) -> Limits:
    """A final has each limit of the contest that it draws on, unless it states its own."""
    limits, stated = structs.asdict(file.limits), node.get("limits")
    for key in limits if drawn_on else ():
        if not (stated and stated.get(key)):
            limits[key], *others = {source.limits[key] for source in drawn_on}
            if others:
                raise node.error(f"the finalists had different `{key}`, so state it under `limits`")
    return Limits(**limits)
