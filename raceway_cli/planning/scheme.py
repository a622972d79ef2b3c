"""Reading the `marking` of a tournament file."""

from msgspec import Struct, structs

from raceway_cli.config.nodes import Node
from raceway_cli.engine.setup import Setup
from raceway_cli.planning.setups import Setups
from raceway_cli.planning.tournament_file import CriterionFile, MarkingFile, TournamentFile
from raceway_cli.players.wire import Limits
from raceway_cli.results.marking import Criterion


class Scheme(Struct, frozen=True):
    """A file's `marking`, with all that it leaves to the top of the file filled in."""

    setup: Setup
    players: int
    limits: Limits
    deals: int
    criteria: list[Criterion]
    """Their yardsticks are as the file names them."""
    secret: bool


def read_scheme(top: Node, file: TournamentFile) -> Scheme | None:
    node, marking = top.get("marking"), file.marking
    if not node or not marking:
        return None
    setups = Setups(top, file)
    setup = _setup_of(marking, node, file, setups)
    players = marking.players or file.players or setup.usual_players
    if players < 2:
        raise node.error("marks need at least 2 `players`")
    setup.check_players(players)
    stated, limits = node.get("limits"), structs.asdict(marking.limits or Limits())
    own = {key: value for key, value in limits.items() if stated and stated.get(key)}
    listed = node.get("criteria") or node
    criteria = [_criterion(c, listed.get(i) or listed) for i, c in enumerate(marking.criteria)]
    if len({criterion.name for criterion in criteria}) < len(criteria):
        raise listed.error("a criterion is given twice")
    limits_there = structs.replace(file.limits, **own)
    return Scheme(setup, players, limits_there, marking.deals, criteria, marking.secret)


def _setup_of(marking: MarkingFile, node: Node, file: TournamentFile, setups: Setups) -> Setup:
    if file.races and not marking.rules and not any(race.rules is None for race in file.races):
        raise node.error("the races have rules of their own, so `marking` must state its `rules`")
    return setups.of_part(marking, node)


def _criterion(written: CriterionFile, node: Node) -> Criterion:
    if written.plays + bool(written.beats) + bool(written.between) != 1:
        raise node.error("a criterion needs one of `plays: true`, `beats` and `between`")
    if written.between:
        if len(set(written.between)) < 2:
            raise node.error("`between` needs two different bots")
        return Criterion("between", written.points, written.between)
    if written.beats:
        return Criterion("beats", written.points, (written.beats,))
    return Criterion("plays", written.points)
