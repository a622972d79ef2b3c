"""The kinds of file that raceway writes, each known by how it begins."""

import os
import re
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from raceway_cli.errors import BadInput
from raceway_cli.system.files import read_beginning
from raceway_cli.system.output_folder import was_filled_by

APPLICATION_ID = b"RACE"
"""What marks a SQLite database as a results file."""
PRACTICE = "practice.yaml"
PRACTICE_BEGINS = "# From `raceway handout`. Beside this file, `raceway bot check` goes by it.\n"
_BEGINNING = 1 << 16


class Output(Struct, frozen=True):
    """A kind of thing that raceway writes. `begins` is a pattern for the text of such a file."""

    name: str
    begins: str = ""
    private: bool = False


_HEAD = r'<!DOCTYPE html>\s<html lang="en">\s(.*\s){3}<meta http-equiv="Content-Security-.*\s'
_PAGE = rf'{_HEAD}<link rel="icon".*\s.*\s<style>'  # of its own, and so not a site's
PRIVATE_PAGE = rf'{_HEAD}<meta name="raceway" content="private">\s'
_SEED_PAGE = rf"{PRIVATE_PAGE}.*\s<title>(?!Feedback for )"
_HEADINGS = r"\**\n(\n|\\.*\n)*[ |#\\&]*"  # from a table's title to its first heading

RESULTS = Output("a results file", private=True)
SEASON = Output("a season", private=True)
FEEDBACK = Output("private feedback", private=True)
SITE = Output("a site")
PAGE = Output("a page from raceway", _PAGE)
PICTURE = Output("a picture from raceway", r"(<\?xml.*\s)?<svg [^>]*>\s*<title>.*: a board for ")
REPLAY = Output("a replay file", r'\{"format":\d+,"rules":')
BOT_INPUT = Output("a bot's input", r'\{"type":"hello",')
GAMES = Output("a list of games or decisions", r'\{"(id|game)":"\d+:')
ARRAYS = Output("decisions as arrays", r"(?s)PK\x03\x04.{,26}setup\.npy")
MARKS = Output("a list of marks", r"id,bot,rank,elo,.*,unranked,detail\n", private=True)
GRADES = Output(
    "a list of grades", r'id,name,mark,error,|\{"rules":".*","deals":\d+,"points":', private=True
)
HANDOUT = Output("a handout")
LEADERBOARD = Output(
    "a leaderboard",
    rf'{_PAGE}|{_SEED_PAGE}|\{{"games":\d+,"deals":|rank,bot,elo,|.* (game|deal)s?{_HEADINGS}Bot\b',
)
SWEEP = Output(
    "a sweep",
    rf'{_PAGE}|\{{"seed":.*,"skill_deals":|.*setup,seats,bot,|.* each{_HEADINGS}Variant\b',
)
# Lists of games are not among these, since a bot may learn from one.
_REPORT = Output(
    "a report",
    "|".join(
        kind.begins for kind in (PICTURE, REPLAY, BOT_INPUT, MARKS, GRADES, LEADERBOARD, SWEEP)
    )
    + rf'|{PRIVATE_PAGE}|\{{\s+"format": \d+,\s+"seed": .*\s+"races":',
)


def as_private(kind: Output, because_of: str) -> Output:
    return Output(f"{kind.name} with {because_of}", kind.begins, private=True)


def begins_as(file: Path, kind: Output) -> bool:
    return bool(kind.begins and re.match(kind.begins, read_beginning(file, _BEGINNING)))


def practice_file_here() -> Path | None:
    """A kit's practice file, if the current folder is a kit or lies directly in one."""
    for path in (Path(PRACTICE), Path("..", PRACTICE)):
        if path.is_file() and read_beginning(path, len(PRACTICE_BEGINS)) == PRACTICE_BEGINS:
            return path
    return None


def lock_of(results: Path) -> Path:
    """The file that lies beside a results file while a run writes to it."""
    return results.with_name(f".raceway-lock-{results.name}")


def is_our_output(path: Path) -> bool:
    """Whether raceway wrote this, or is printing into it: results, a replay, a page or a site."""
    if path.is_dir():
        return was_filled_by("site", path) or was_filled_by("feedback", path)
    if os.path.exists(lock_of(path)):  # only SQLite may open such a file
        return True
    with suppress(OSError, BadInput), open(path, "rb") as file:
        if any(os.path.sameopenfile(file.fileno(), stream) for stream in (1, 2)):
            return True
        header = file.read(72)
        if header.startswith(b"SQLite format 3\0"):
            return header.endswith(APPLICATION_ID)
        return begins_as(path, _REPORT)
    return False
