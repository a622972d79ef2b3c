"""Reading who handed in what, and when, from a Gradescope export."""

import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import yaml
from msgspec import Struct

from raceway_cli.bots.archive import PackedFile
from raceway_cli.errors import BadInput, cause_of
from raceway_cli.planning.deadline import read_time
from raceway_cli.planning.roster import KnownAs

METADATA = "submission_metadata.yml"

_MAX_SIZE = 64 << 20
_MAX_DEPTH = 100
# It holds an autograder's output and Ruby's tags, so it is past the limits of `config/`.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def _as_ruby_symbol(name: str) -> str:
    return f":{name}"


class Submitter(Struct, frozen=True, rename=_as_ruby_symbol):
    sid: str = ""
    email: str = ""

    @property
    def known_as(self) -> list[KnownAs]:
        return [KnownAs.of("email", self.email), KnownAs.of("student number", self.sid)]


class GradescopeSubmission(Struct, frozen=True, rename=_as_ruby_symbol):
    submitters: list[Submitter]
    created_at: str

    @property
    def time(self) -> datetime:
        return read_time(self.created_at, UTC)


def read_metadata(file: PackedFile, path: Path) -> dict[str, GradescopeSubmission]:
    """The submissions by the names of their folders. `path` is for messages."""
    try:
        if file.size > _MAX_SIZE:
            raise BadInput(f"the file is larger than the limit of {_MAX_SIZE >> 20} MiB")
        with file.open() as source:
            data = source.read()
        _check_depth(data)
        submissions = msgspec.convert(yaml.load(data, _LOADER), dict[str, GradescopeSubmission])
        for submission in submissions.values():
            read_time(submission.created_at)
        return submissions
    except (yaml.YAMLError, zipfile.BadZipFile, zlib.error, EOFError):
        raise BadInput(f"{path}: the file is damaged; export the submissions again") from None
    except (BadInput, msgspec.ValidationError) as error:
        raise BadInput(f"{path}: {cause_of(error)}") from None


def _check_depth(data: bytes) -> None:
    depth = 0
    for event in yaml.parse(data, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > _MAX_DEPTH:
            raise BadInput(f"nested deeper than the limit of {_MAX_DEPTH} levels")
