"""site.json, which lists a site's games, and the check of those games against a seed."""

import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from raceway_cli.engine.record import Record
from raceway_cli.errors import BadRecord, DamagedFile, cause_of, refuse_newer_format
from raceway_cli.reports.fairness import verify_replay
from raceway_cli.results.deals import commitment
from raceway_cli.results.replay_file import MAX_SIZE, read_replay
from raceway_cli.system.files import read_text
from raceway_cli.text import counted
from raceway_cli.version import __version__
from raceway_cli.views.pages.frames import Frame, tell_the_game

FORMAT = 1
CONTENTS_FILE = "site.json"
_PAGE_DATA = re.compile(r'<script type="application/json" id="data">(.*?)</script>', re.DOTALL)


class ListedGame(Struct, frozen=True):
    """A game on a site. `bots` are the public names, and `commitment` is to its seed."""

    file: Annotated[str, Meta(pattern=r"^games/\w+\.json$")]
    page: Annotated[str, Meta(pattern=r"^games/\w+\.html$")] | None
    bots: tuple[str, ...]
    commitment: str


class SiteContents(Struct, frozen=True, kw_only=True):
    """site.json. `games_rated` counts the games behind the standings, and `games` are shown."""

    format: int = FORMAT
    version: str = __version__
    commitments: list[str]
    games_rated: int
    games: list[ListedGame]


class _PageData(Struct):
    frames: list[Frame]


def is_site(folder: Path) -> bool:
    return (folder / CONTENTS_FILE).is_file()


def verify_site(folder: Path, seed: str) -> str:
    """Check the site's games against the seed, and say what was checked. Raises BadRecord."""
    contents, promised = _read_contents(folder), commitment(seed)
    standings = read_text(folder / "index.html", 8 * MAX_SIZE)
    if promised not in contents.commitments or promised not in standings:
        raise BadRecord(f"{folder}: this is not the seed that the site is committed to")
    if strays := [game for game in contents.games if game.commitment not in contents.commitments]:
        raise BadRecord(f"{folder / strays[0].file}: the site has no commitment to its seed")
    games = [game for game in contents.games if game.commitment == promised]
    if not games:
        raise BadRecord(f"{folder}: it shows no game on this seed, so there is nothing to verify")
    same_wording = contents.version == __version__
    for game in games:
        for name in filter(None, (game.file, game.page)):
            if not (folder / name).exists():
                raise BadRecord(f"{folder / name}: the site lists it, but it is missing")
        verify_replay(folder / game.file, seed)
        if game.page and same_wording:
            _check_page(folder / game.page, read_replay(folder / game.file), game.bots)

    report = [
        f"Verified: the site is committed to this seed, and in the {counted(len(games), 'game')} "
        "shown the dice come from it, and the moves lead to the result.",
        f"The standings rest on {counted(contents.games_rated, 'game')}; "
        "the organiser's results have them all.",
    ]
    if others := len(contents.games) - len(games):
        report.append(f"Not checked: {counted(others, 'game')} on another seed.")
    if not same_wording:
        report.append(
            f"Not checked: the pages' commentary, which needs raceway {contents.version}."
        )
    return "\n".join(report)


def _read_contents(folder: Path) -> SiteContents:
    path = folder / CONTENTS_FILE
    try:
        contents = msgspec.json.decode(read_text(path, MAX_SIZE), type=SiteContents)
    except (msgspec.DecodeError, RecursionError) as error:
        raise DamagedFile(
            f"{path}: the site's list of games is damaged: {cause_of(error)}"
        ) from None
    refuse_newer_format(path, "site", contents.format, FORMAT)
    return contents


def _check_page(page: Path, record: Record, bots: tuple[str, ...]) -> None:
    """Raise BadRecord unless the page tells every roll and move as the record has them."""
    found = _PAGE_DATA.search(read_text(page, MAX_SIZE))
    try:
        shown = msgspec.json.decode(found[1] if found else "", type=_PageData).frames
    except (msgspec.DecodeError, RecursionError):
        raise BadRecord(f"{page}: it holds no game") from None
    if len(bots) != len(record.bots):
        raise BadRecord(f"{page}: it has other bots than its replay file")
    if not tell_the_game(shown, structs.replace(record, bots=bots)):
        raise BadRecord(f"{page}: it shows another game than its replay file holds")
