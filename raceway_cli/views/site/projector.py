"""A knockout as a show for a projector, which tells one tie after another."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from raceway_cli.reports.bracket import Round, Tie
from raceway_cli.reports.standings import Standings
from raceway_cli.text import printable
from raceway_cli.views import bracket as words
from raceway_cli.views.pages.document import render

PROJECTOR_ASSETS = "bracket.css", "projector.css", "projector.js"
PROJECTOR_FILE = "projector.html"


class _Step(Struct, frozen=True):
    """A tie that is over, with what is said before, during and after its deciding game."""

    round: int
    index: int
    page: str | None
    match: str
    heading: str
    result: str


def projector_page(standings: Standings, title: str, deciding_pages: Mapping[str, str]) -> str:
    """The page, given the address of each deciding game's page by the game's id."""
    is_over = standings.bracket[-1].ties[0].winner
    data = {
        "steps": list(_steps(standings.bracket, deciding_pages)),
        "ending": "" if is_over else "The other ties have not been played yet.",
    }
    return render(
        "projector.html",
        title=title,
        assets=PROJECTOR_ASSETS,
        data=data,
        shared="assets/",
        standings=standings,
        words=words,
        addresses={},
        is_show=True,
    )


def _steps(rounds: Sequence[Round], pages: Mapping[str, str]) -> Iterator[_Step]:
    for number, each in enumerate(rounds):
        for index, tie in enumerate(each.ties):
            if tie.winner and not tie.is_bye:
                match = printable(" v. ".join(side.bot for side in tie.known_sides))
                heading = f"{each.name}: the deciding game"
                result = printable(_result(tie, is_final=each is rounds[-1]))
                page = pages.get(tie.deciding_game or "")
                yield _Step(number, index, page, match, heading, result)


def _result(tie: Tie, is_final: bool) -> str:
    what = "wins the knockout" if is_final else "goes through"
    if tie.is_won_by_seed:
        return f"Level at {words.score(tie)}, so {tie.winner} {what} as the higher seed."
    extra = f" {words.how_it_ended(tie)}" if tie.extra_deals else ""
    return f"{tie.winner} {what}, {words.score(tie)}{extra}."
