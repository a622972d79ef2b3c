"""How the games of a results file are to be marked and rated, as its header stores that."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from raceway_cli.results.deals import Table

SHARED_DICE = "*"
"""What stands for every entrant in the seeds of a marking's deals."""


class Rating(Struct, frozen=True, omit_defaults=True):
    """What a tournament file gives in place of the flags of these names."""

    adjust_luck: bool = False
    anchor: str | None = None
    exclude: tuple[str, ...] = ()


class Criterion(Struct, frozen=True):
    """A part of a mark. `beats` has one yardstick, and `between` two, the weaker first."""

    kind: Literal["plays", "beats", "between"]
    points: float
    yardsticks: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.kind} {' and '.join(self.yardsticks)}".rstrip()


class Marking(Struct, frozen=True):
    """Who plays whom for marks. All bots go by the names that they play under."""

    criteria: Annotated[list[Criterion], Meta(min_length=1)]
    entrants: list[str]
    """With those who have nothing that plays."""
    opponents: dict[str, list[str]]
    """For each yardstick, itself and its copies in the other seats."""
    stand_ins: dict[str, str]
    """For each yardstick of a `between`, the copy of it that plays the games of an entrant."""

    @property
    def points(self) -> float:
        return round(sum(criterion.points for criterion in self.criteria), 6)

    def table(self, bot: str, yardstick: str) -> Table:
        return tuple(sorted([bot, *self.opponents[yardstick]]))

    def tables_of(self, entrant: str) -> list[Table]:
        return [self.table(entrant, yardstick) for yardstick in self.opponents]

    @property
    def yardsticks_tables(self) -> list[Table]:
        """Those at which the two yardsticks of each `between` are measured as entrants are."""
        pairs = (each.yardsticks for each in self.criteria if each.kind == "between")
        tables = (self.table(self.stand_ins[a], b) for pair in pairs for a in pair for b in pair)
        return list(dict.fromkeys(tables))
