"""A knockout's bracket. Only the seeding is stored; all else follows from the games.

A tie is the tournament's deals in both seatings. While it is level it goes on, a deal at a time,
and if it is still level after the extra deals, the higher seed goes through.
"""

from collections.abc import Mapping
from itertools import zip_longest

from msgspec import Struct, field, structs

from raceway_cli.engine.outcome import win_shares
from raceway_cli.results.database import Damaged
from raceway_cli.results.deals import Table, name_of
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import Row, read_faults, read_ranks

_LAST_ROUNDS = "Final", "Semi-finals", "Quarter-finals"


class Side(Struct):
    """One bot in a tie. The best `seed` is 1, and a shared win counts half in its `wins`."""

    bot: str
    seed: int
    wins: float = 0


class Tie(Struct):
    """Two bots, of whom one goes through.

    - `sides`: the upper and the lower in the bracket. One is null until it is known, or in a bye.
    - `deals`: how many have been counted, of which `extra_deals` were played since it was level.
    - `winner`: null until the tie is over.
    - `deciding_game`: the id of the win after which the loser could not catch up. It is null if
      the winner had a bye, or went through as the higher seed.
    """

    sides: list[Side | None] = field(default_factory=lambda: [None, None])
    is_bye: bool = False
    deals: int = 0
    extra_deals: int = 0
    winner: str | None = None
    deciding_game: str | None = None

    @property
    def known_sides(self) -> list[Side]:
        return [side for side in self.sides if side]

    @property
    def leader_first(self) -> list[Side]:
        """If the two are level, the higher seed leads."""
        return sorted(self.known_sides, key=lambda side: (-side.wins, side.seed))

    @property
    def table(self) -> Table:
        return tuple(sorted(side.bot for side in self.known_sides))

    @property
    def is_open(self) -> bool:
        return not self.winner and all(self.sides)

    @property
    def is_won_by_seed(self) -> bool:
        return bool(self.winner) and not self.is_bye and not self.deciding_game


class Round(Struct, frozen=True):
    """A round of a knockout. The winners of its first two ties meet next, and so on."""

    name: str
    ties: list[Tie]


class Bracket:
    """The knockout in a results file, as far as it had been played at the last `update`."""

    def __init__(self, results: Results) -> None:
        header = results.header
        bots = header.seeding.bots if header.seeding else ()
        if len(results.entrants.labels.keys() & bots) != max(len(bots), 2):
            raise Damaged("its knockout is not seeded with its bots")
        self._results, self._deals, self._most_deals = results, header.deals, header.most_deals
        self._rounds = _unplayed_rounds(bots)
        self.update()

    @property
    def ties(self) -> list[Tie]:
        """Those that are played, which the byes are not."""
        return [tie for each in self._rounds for tie in each.ties if not tie.is_bye]

    def update(self) -> None:
        """Count the deals that have been stored since, and move the winners on."""
        for this, following in zip_longest(self._rounds, self._rounds[1:]):
            for index, tie in enumerate(this.ties):
                while tie.is_open and (games := self._games(tie, tie.deals + 1)):
                    self._count(tie, games)
                if following and tie.winner:
                    winner, sides = tie.leader_first[0], following.ties[index // 2].sides
                    sides[index % 2] = sides[index % 2] or Side(winner.bot, winner.seed)

    def rounds(self, names: Mapping[str, str]) -> list[Round]:
        """The rounds, with the public names that `names` has for the bots' labels."""
        labels = self._results.entrants.labels

        def renamed(tie: Tie) -> Tie:
            sides = [s and structs.replace(s, bot=names[labels[s.bot]]) for s in tie.sides]
            winner = tie.winner and names[labels[tie.winner]]
            return structs.replace(tie, sides=sides, winner=winner)

        return [Round(each.name, list(map(renamed, each.ties))) for each in self._rounds]

    def _games(self, tie: Tie, deal: int) -> list[Row]:
        """Both games of a deal, or none if either is missing."""
        labels = self._results.entrants.labels
        games = self._results.deal(tuple(sorted(labels[bot] for bot in tie.table)), deal)
        return sorted(games, key=lambda game: game.bots) if len(games) == 2 else []

    def _count(self, tie: Tie, games: list[Row]) -> None:
        """Add a deal to a tie, and end the tie if that settles it."""
        tie.deals += 1
        tie.extra_deals += tie.deals > self._deals
        for game in games:
            shares = _shares_in(game)
            for side in tie.known_sides:
                side.wins += shares[side.bot]
        ahead, behind = tie.leader_first
        if tie.deals >= self._deals and ahead.wins > behind.wins:
            tie.winner = ahead.bot
            tie.deciding_game = self._deciding_game(tie, ahead.wins - behind.wins)
        elif tie.deals >= self._most_deals:
            tie.winner = ahead.bot

    def _deciding_game(self, tie: Tie, lead: float) -> str:
        """Go back from the last game to the winner's last win while the tie was still open."""
        games_left = 0
        for deal in range(tie.deals, 0, -1):
            for game in reversed(self._games(tie, deal)):
                shares = _shares_in(game)
                gain = 2 * shares[tie.winner or ""] - sum(shares.values())
                lead, games_left = lead - gain, games_left + 1
                if gain > 0 and lead <= games_left:
                    return game.id
        raise AssertionError("a bot that leads has won a game")


def _shares_in(game: Row) -> dict[str, float]:
    forfeits = [fault.seat for fault in read_faults(game.faults)]
    shares = win_shares(read_ranks(game.ranks), forfeits)
    return dict(zip(map(name_of, game.labels), shares, strict=True))


def _unplayed_rounds(bots: tuple[str, ...]) -> list[Round]:
    """The usual draw, in which the best seeds have the byes and meet as late as they can."""
    seeds = [1]
    while len(seeds) < len(bots):
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    sides = [Side(bots[seed - 1], seed) if seed <= len(bots) else None for seed in seeds]
    ties = [
        Tie([upper, lower], is_bye=not lower, winner=upper.bot if upper and not lower else None)
        for upper, lower in zip(sides[::2], sides[1::2], strict=True)
    ]
    rounds = []
    while ties:
        later = len(ties).bit_length() - 1
        name = _LAST_ROUNDS[later] if later < len(_LAST_ROUNDS) else f"Round of {2 * len(ties)}"
        rounds.append(Round(name, ties))
        ties = [Tie() for _ in range(len(ties) // 2)]
    return rounds
