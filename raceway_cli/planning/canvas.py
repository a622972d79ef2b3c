"""The names that Canvas gives to uploaded files, and making one entry of an upload's files.

A download is flat, and each file is called `lastfirst_[LATE_]USERID_FILEID_original.ext`. A file
whose name its owner has used before gets a number, as in `bot-1.py`.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from raceway_cli.bots.archive import PackedFile, archive_ending, packed
from raceway_cli.bots.bot import BotFile
from raceway_cli.bots.files import is_source
from raceway_cli.bots.layout import is_document, locate, scripts_run_by, stated_bot
from raceway_cli.errors import BadInput
from raceway_cli.planning.uploads import Upload
from raceway_cli.text import abridged

_IDS = re.compile(r"(?=_(LATE_)?(\d{1,20})_(?:(\d{1,20})_(.+)|((?:text|link)\.html))\Z)", re.ASCII)
_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]+_(\d+_|text\.html|link\.html)")
_NUMBERED = re.compile(r"(.+?)-\d{1,3}((?:\.tar)?\.\w+)?")
_YAML = ".yaml", ".yml"
_MOST_READ = 1 << 20


class CanvasName(NamedTuple):
    who: str
    """A person's or a group's name, in lower case and without spaces."""
    is_late: bool
    user: str
    file: int | None
    """None for a text entry or a link."""
    original: str

    @property
    def for_all_files(self) -> str:
        return f"{self.who}{'_LATE' * self.is_late}_{self.user}_*"


def is_anonymous(name: str) -> bool:
    """Whether Canvas has put an id of its own in the place of the user's."""
    return bool(_ANONYMOUS.match(name))


def readings(name: str) -> list[CanvasName]:
    """How a file's name can be read. The first holds, unless a group's name ends in a number."""
    found = []
    for ids in () if is_anonymous(name) else _IDS.finditer(name):
        who, (late, user, file, original, page) = name[: ids.start()], ids.groups()
        if not who.endswith("_LATE"):
            number = int(file) if file else None
            found.append(CanvasName(who, bool(late), user, number, original or page))
    return found


def first_reading(name: str) -> CanvasName | None:
    return next(iter(readings(name)), None)


CanvasFile = tuple[CanvasName, PackedFile]
"""The packed file has the name that its owner saw in Canvas, and perhaps a path below that."""


def _is_code(name: str) -> bool:
    return is_source(name) or bool(archive_ending(Path(name)))


def repeated_names(files: Sequence[CanvasFile]) -> set[str]:
    """The names of code that came twice, as they do in downloads that are merged."""
    uses = Counter(_unnumbered(name.original) for name in {name for name, _ in files})
    return {name for name, times in uses.items() if times > 1 and _is_code(name)}


def attempts(files: Sequence[CanvasFile], repeated: Collection[str]) -> Iterator[list[CanvasFile]]:
    """Part one user's files where they become late, and where a `repeated` name comes again."""
    attempt: list[CanvasFile] = []
    seen: set[str] = set()
    for name, file in sorted(files, key=lambda each: each[0].file or 0):
        plain = _unnumbered(name.original)
        is_again = plain in repeated and plain in seen
        if attempt and (is_again or name.is_late != attempt[-1][0].is_late):
            yield attempt
            attempt, seen = [], set()
        attempt.append((name, file))
        seen.add(plain)
    yield attempt


def as_upload(attempt: Sequence[CanvasFile], path: Path, place: str) -> Upload:
    files = [file for _, file in attempt]
    name = abridged(sorted({name.original for name, _ in attempt}))
    last = attempt[-1][0]
    return Upload(path, name, place, _as_written(files), order=last.file, is_late=last.is_late)


def _unnumbered(name: str) -> str:
    return found[1] + (found[2] or "") if (found := _NUMBERED.fullmatch(name)) else name


def _as_written(files: list[PackedFile]) -> list[PackedFile]:
    """The files without Canvas's numbers. One stays if another file has or mentions that name."""
    uses = Counter(_unnumbered(file.name) for file in files)
    numbered = [f for f in files if "/" not in f.name and _unnumbered(f.name) != f.name]
    if not numbered:
        return files
    texts = {f.name: _beginning(f) for f in files if is_source(f.name) or f.name.endswith(_YAML)}
    written = {file.name: file for file in files}
    for file in numbered:
        if uses[plain := _unnumbered(file.name)] > 1:
            continue
        others = (text for name, text in texts.items() if name != file.name)
        is_mentioned = any(file.name.encode() in text for text in others)
        if not is_mentioned:
            del written[file.name]
        if not is_mentioned or is_source(plain):  # a mention of code may be in a comment
            written[plain] = structs.replace(file, name=plain)
    return list(written.values())


def _beginning(file: PackedFile) -> bytes:
    with suppress(Exception), file.open() as source:  # keeping the file will tell what is wrong
        return bytes(source.read(_MOST_READ)) if file.kind == "file" else b""
    return b""


def gathered(uploads: Sequence[Upload], defaults: BotFile | None) -> list[Upload]:
    """One entrant's matches of a glob, with the loose files of each Canvas upload as one.

    A folder of entries may hold many attempts, so files are joined only where they make one bot."""
    names = [first_reading(upload.path.name) for upload in uploads]
    named = {name: upload for name, upload in zip(names, uploads, strict=True) if name}
    if None in names or len(named) < len(uploads) or len({name.user for name in named}) != 1:
        return list(uploads)
    singles = {
        name: structs.replace(upload, order=name.file, is_late=name.is_late or None)
        for name, upload in named.items()
    }
    loose = [
        (name, packed(name.original, upload.path))
        for name, upload in named.items()
        if upload.path.is_file() and not archive_ending(upload.path) and not is_document(name[-1])
    ]
    joined = []
    repeated = repeated_names(loose)
    # Where the file that is run came only once, there was only one attempt.
    runs = {_unnumbered(name.original) for name, _ in loose} & {*scripts_run_by(defaults)}
    for attempt in attempts(loose, repeated if not runs or runs & repeated else ()):
        if len(attempt) > 1:
            last = singles[attempt[-1][0]]
            upload = as_upload(attempt, last.path, last.place)
            if _make_one_bot([file.name for file in upload.files or ()], defaults):
                joined.append(structs.replace(upload, time=last.time, is_late=last.is_late))
                for name, _ in attempt:
                    del singles[name]
    return [*singles.values(), *joined]


def _make_one_bot(names: list[str], defaults: BotFile | None) -> bool:
    with suppress(BadInput):
        return bool(stated_bot(names, defaults) or locate(names))
    return False
