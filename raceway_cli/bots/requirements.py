"""Reading a Python bot's requirements file, which may hold only names, versions and wheels.

pip runs outside the sandbox, so it must be given nothing that it would build, since a build runs
a stranger's code. It is never shown the file, only what is read from it here.
"""

import email
import hashlib
import io
import re
import zipfile
import zlib
from pathlib import Path

import msgspec
from msgspec import Struct

from raceway_cli.bots.archive import MAX_BYTES
from raceway_cli.errors import BadInput
from raceway_cli.system.files import read_text, unreadable
from raceway_cli.text import quoted

MAX_CHARACTERS = 16 << 10

_MAX_METADATA_BYTES = 1 << 20
_COMMENT = re.compile(r"(^|\s)#.*")
_SOURCE_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma|egg)$", re.IGNORECASE)
_ALLOWED = "a line may be a name with versions, such as scipy>=1.11, or the path of a .whl file"


class Requirements(Struct, frozen=True):
    """What to install: names with their versions, and the contents of wheels by file name."""

    names: tuple[str, ...] = ()
    wheels: dict[str, bytes] = {}

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.msgpack.encode(self, order="sorted")).hexdigest()[:16]


def read_requirements(*paths: Path) -> Requirements:
    """Read what all of these files ask for. Raises BadInput."""
    names: set[str] = set()
    wheels: dict[str, bytes] = {}
    for path in paths:
        lines = read_text(path, MAX_CHARACTERS).splitlines()
        for number, line in enumerate(lines, 1):
            text = _COMMENT.sub("", line).strip()
            try:
                if text.endswith(".whl") and not text.startswith("-") and ":" not in text:
                    _add_wheel(wheels, path.parent, text.replace("\\", "/"))
                elif text:
                    names.add(_name_with_versions(text))
            except BadInput as error:
                raise BadInput(f"{path}:{number}: {quoted(text)}: {error}") from None
    return Requirements(tuple(sorted(names)), wheels)


def file_within(folder: Path, name: str) -> Path:
    """The file of that name in or under a folder. Raises BadInput if it leads anywhere else."""
    path = folder / name
    try:
        if not path.resolve(strict=True).is_relative_to(folder.resolve()) or not path.is_file():
            raise BadInput(f"it must be a file within {folder}")
    except (OSError, RuntimeError, ValueError):
        raise BadInput(f"there is no file {quoted(name)} in {folder}") from None
    return path


def _name_with_versions(text: str) -> str:
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    if text.startswith("-") or " --" in text:
        raise BadInput(f"pip's options are not allowed; {_ALLOWED}")
    try:
        requirement = Requirement(text)
    except (InvalidRequirement, RecursionError):
        raise BadInput(_ALLOWED) from None
    # pip takes for a file whatever ends like one, and `===` may be followed by any text.
    if requirement.url or any(each.operator == "===" for each in requirement.specifier):
        raise BadInput(f"URLs and `===` are not allowed; {_ALLOWED}")
    if _SOURCE_ARCHIVE.search(requirement.name):
        raise BadInput(f"source distributions are not allowed; {_ALLOWED}")
    requirement.name = canonicalize_name(requirement.name)
    if requirement.name == "raceway-cli":
        raise BadInput("raceway is always in the environment; remove this line")
    return str(requirement)


def _add_wheel(wheels: dict[str, bytes], folder: Path, name: str) -> None:
    path = file_within(folder, name)
    try:
        if path.stat().st_size + sum(map(len, wheels.values())) > MAX_BYTES:
            raise BadInput(f"the wheels are over the limit of {MAX_BYTES >> 20} MiB")
        wheel = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from None
    # pip would fetch and build a dependency that is given by a URL, whatever it is told.
    for dependency in _dependencies(wheel):
        try:
            _name_with_versions(dependency)
        except BadInput:
            raise BadInput(f"it may not depend on {quoted(dependency)}") from None
    if wheels.setdefault(path.name, wheel) != wheel:
        raise BadInput("another wheel has the same file name")


def _dependencies(wheel: bytes) -> list[str]:
    dependencies: list[str] = []
    try:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            members = [m for m in archive.infolist() if m.filename.endswith(".dist-info/METADATA")]
            if sum(member.file_size for member in members) > _MAX_METADATA_BYTES:
                raise BadInput("its METADATA is over 1 MiB")
            for member in members:
                metadata = email.message_from_string(archive.read(member).decode())
                dependencies += metadata.get_all("Requires-Dist", [])
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise BadInput("not a wheel that can be read: it is cut short or damaged") from None
    return dependencies
