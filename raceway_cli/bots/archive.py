"""Bots as archives: the zip and tar files that people hand in, and the zips that we make to copy
a bot or send it to another machine.

An archive holds plain files only, cannot write outside its folder, and has a limit on its size.
"""

import bz2
import errno
import gzip
import io
import lzma
import re
import stat
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

from msgspec import Struct, structs

from raceway_cli.bots.files import list_files, without_clutter
from raceway_cli.errors import BadInput
from raceway_cli.system.file_names import is_allowed_here
from raceway_cli.text import quoted

MAX_BYTES = 256 << 20
MAX_FILES = 10_000

# Canvas numbers a name that was used before, and its older servers make `bot.tar-1.gz` of that.
_ENDING = re.compile(r"\.(zip|tar|tgz|tar(-\d+)?\.(gz|bz2|xz))\Z")
_MAX_TAR_MEMBERS = 5 * MAX_FILES  # with room for a virtual environment, which is passed over
_MAX_ARCHIVE_BYTES = MAX_BYTES + (32 << 20)  # with room for the entries' headers
_MAX_TAR_HEADER_BYTES = 16 << 10
_CHUNK = 1 << 20
_ZIP_ENCRYPTED = 0x1
_ZIP_NAME_IS_UTF8 = 0x800
_ZIP_MADE_ON_UNIX = 3
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7z": lzma.open,
}
_UNREADABLE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)


class PackedFile(Struct, frozen=True):
    """A member of an archive of either format, or a file that is to be copied as one would be."""

    name: str
    kind: Literal["file", "folder", "link", "device or pipe"]
    size: int
    executable: bool | None
    """None if the archive was made on Windows, which has no run bits to save."""
    open: Callable[[], Any]


def archive_ending(path: Path) -> str:
    """The ending by which `path` is an archive, or "" if it is none."""
    return found[0] if (found := _ENDING.search(path.name.lower())) else ""


def pack(files: Mapping[str, Path], folders: Collection[str] = ()) -> bytes:
    """Make a zip of `files` by name, with their run bits. Equal files give equal bytes."""
    check_sizes(files, folders)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in folders:
            archive.writestr(zipfile.ZipInfo(f"{name}/"), b"")
        for name, path in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o755 if path.stat().st_mode & 0o100 else 0o644) << 16
            archive.writestr(member, path.read_bytes())
    return buffer.getvalue()


def check_sizes(files: Mapping[str, Path], folders: Collection[str] = ()) -> None:
    _check_size(len(files) + len(folders), sum(path.stat().st_size for path in files.values()))


def check_file_size(path: Path) -> None:
    """Refuse a file that is too large even for an archive of a bot."""
    if (size := path.stat().st_size) > _MAX_ARCHIVE_BYTES:
        _check_size(0, size)


def check_links(folder: Path, files: Mapping[str, Path]) -> None:
    """Refuse links that lead out of the bot, since a copy would bring in what they lead to."""
    own = {path for path in files.values() if not path.is_symlink()}
    for name, path in files.items():
        if path.is_symlink() and not (path.is_file() and path.resolve() in own):
            raise BadInput(
                f"{folder}: {quoted(name)} is a link to something other than one of the bot's "
                "own files; put a copy in its place"
            )


def unpack(zipped: bytes, folder: Path) -> None:
    """Unpack what `pack` made into a new `folder`."""
    with _explaining("zip"), zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        _write_entries(_zip_entries(archive), folder)


def unpack_file(path: Path, folder: Path) -> None:
    """Unpack someone's archive into a new `folder`. Raises BadInput before any unsafe write."""
    check_file_size(path)
    if archive_ending(path) == ".zip":
        with _explaining("zip"), zipfile.ZipFile(path) as archive:
            _write_entries(_tidied(_zip_entries(archive)), folder)
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _explaining("tar"), tempfile.TemporaryFile(dir=folder.parent) as plain:
        _decompress(path, plain)
        file = _TarFile(io.FileIO(plain.fileno(), closefd=False))
        with file, tarfile.TarFile(fileobj=file, encoding="utf-8") as tar:
            _write_entries(_tar_entries(tar, file), folder)


@contextmanager
def files_in(path: Path) -> Iterator[list[PackedFile]]:
    """All that a folder or a zip of any size holds, for `copy_packed` to take parts of."""
    if path.is_dir():
        yield _with_usual_names([packed(*each) for each in list_files(path).items()])
        return
    with ExitStack() as stack:
        with _explaining("zip"):
            files = _zip_entries(stack.enter_context(zipfile.ZipFile(path)))
        yield [file for file in _with_usual_names(files) if file.kind != "folder"]


def packed(name: str, path: Path) -> PackedFile:
    kind: Any = "link" if path.is_symlink() else "file"
    return PackedFile(name, kind, path.lstat().st_size, None, partial(open, path, "rb"))


def copy_packed(files: list[PackedFile], folder: Path) -> None:
    """Write some files from `files_in` into a new `folder`, within a bot's limits."""
    with _explaining("zip"):
        _write_entries(_tidied(files), folder)


@contextmanager
def _explaining(kind: str) -> Iterator[None]:
    """Turn the errors that are the archive's fault into BadInput, and let the machine's pass."""
    unreadable = BadInput(f"not a {kind} archive that can be read: it is cut short or damaged")
    try:
        yield
    except (*_UNREADABLE, EOFError, RuntimeError, ValueError, OverflowError):
        raise unreadable from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise BadInput("the archive has two entries of one name") from None
    except OSError as error:
        # gzip and bz2 report bad data as an OSError with no number.
        if error.errno in (None, errno.EINVAL):
            raise unreadable from None
        if error.errno in (errno.EILSEQ, errno.ENAMETOOLONG):
            raise BadInput("an entry's name is too long or too odd for a file") from None
        raise


def _zip_entries(archive: zipfile.ZipFile) -> list[PackedFile]:
    return [_zip_entry(archive, member) for member in archive.infolist()]


def _zip_entry(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> PackedFile:
    name, mode = member.filename, member.external_attr >> 16
    if not member.flag_bits & _ZIP_NAME_IS_UTF8:
        # `zip` and Finder write UTF-8 without saying so, which zipfile takes for DOS's code page.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise BadInput(f"the entry {quoted(name)} needs a password; zip it without one")
    # The other methods can expand without bound in a single read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(
            f"the entry {quoted(name)} uses an unusual compression; use plain zip (deflate)"
        )
    has_run_bits = member.create_system == _ZIP_MADE_ON_UNIX or mode & stat.S_IXUSR
    return PackedFile(
        name,
        "link" if stat.S_ISLNK(mode) else "folder" if name.endswith("/") else "file",
        member.file_size,
        bool(mode & stat.S_IXUSR) if has_run_bits else None,
        partial(archive.open, member),
    )


def _decompress(path: Path, plain: IO[bytes]) -> None:
    """Write out a whole tar file, so that its size and checksum are checked before it is read."""
    with open(path, "rb") as file:
        opener = _DECOMPRESSORS.get(file.read(3), open)
    with opener(path, "rb") as file:
        while chunk := file.read(_CHUNK):
            plain.write(chunk)
            if plain.tell() > _MAX_ARCHIVE_BYTES:
                raise BadInput(f"its files are over a bot's limit of {MAX_BYTES >> 20} MiB")
    plain.seek(0)


class _TarFile(io.BufferedReader):
    """A plain tar file. It refuses outsize headers, which tarfile would parse in memory."""

    room_for_headers: int | None = _MAX_ARCHIVE_BYTES - MAX_BYTES
    """None once all the headers are read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if self.room_for_headers is not None:
            if size is None or not 0 <= size <= min(_MAX_TAR_HEADER_BYTES, self.room_for_headers):
                raise BadInput("not a tar archive that can be read: a header is too long")
            self.room_for_headers -= size
        return super().read(size)


def _tar_entries(tar: tarfile.TarFile, plain: _TarFile) -> list[PackedFile]:
    members = list(islice(tar, _MAX_TAR_MEMBERS + 1))
    entries = _tidied([_tar_entry(tar, member) for member in members])
    if len(members) > _MAX_TAR_MEMBERS or len(entries) > MAX_FILES:
        raise BadInput(f"its files are over a bot's limit of {MAX_FILES:,}")
    plain.room_for_headers = None
    # tarfile takes a missing or damaged header for the end, which is truly a block of zeros.
    plain.seek(tar.offset)
    is_whole = plain.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    if not is_whole or any(member.size < 0 for member in members):
        raise tarfile.ReadError
    return entries


def _tar_entry(tar: tarfile.TarFile, member: tarfile.TarInfo) -> PackedFile:
    executable = bool(member.mode & stat.S_IXUSR)
    entry = PackedFile(
        member.name, "file", member.size, executable, partial(tar.extractfile, member)
    )
    if member.isdir():
        return structs.replace(entry, kind="folder")
    if member.issym() or member.islnk():
        return structs.replace(entry, kind="link")
    return entry if member.isfile() else structs.replace(entry, kind="device or pipe")


def _with_usual_names(entries: list[PackedFile]) -> list[PackedFile]:
    """Spell names as their author types them: Windows stores `\\`, and macOS splits accents off."""
    return [
        structs.replace(
            entry,
            name=unicodedata.normalize("NFC", entry.name).replace("\\", "/"),
            kind="folder" if entry.name.endswith("\\") else entry.kind,
        )
        for entry in entries
    ]


def _tidied(entries: list[PackedFile]) -> list[PackedFile]:
    entries = _with_usual_names(entries)
    wanted = without_clutter([entry.name for entry in entries])
    return [entry for entry in entries if entry.name in wanted]


def _write_entries(entries: list[PackedFile], folder: Path) -> None:
    entries = [entry for entry in entries if entry.name.strip("./")]
    _check_size(len(entries), sum(entry.size for entry in entries))
    wanted = [(entry, folder / _safe_path(entry.name)) for entry in entries]
    for entry, _ in wanted:
        if entry.kind not in ("file", "folder"):
            raise BadInput(
                f"the entry {quoted(entry.name)} is a {entry.kind}; "
                "an archive may hold only plain files"
            )
    folder.mkdir(parents=True)
    for entry, path in wanted:
        _write_entry(entry, path)


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise BadInput(f"{files:,} files are over a bot's limit of {MAX_FILES:,}")
    if size > MAX_BYTES:
        raise BadInput(
            f"{size >> 20:,} MiB of files are over a bot's limit of {MAX_BYTES >> 20} MiB"
        )


def _safe_path(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))  # as it would be read on any system
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0].endswith(":"):
        raise BadInput(f"the entry {quoted(name)} would be written outside the bot's folder")
    if len(path.parts) > 50 or len(name) > 1000:
        raise BadInput(f"the entry {quoted(name)} has too long a name")
    if not all(map(is_allowed_here, path.parts)):
        raise BadInput(f"the entry {quoted(name)} has a name that Windows does not allow")
    return PurePosixPath(name)


def _write_entry(entry: PackedFile, path: Path) -> None:
    if entry.kind == "folder":
        path.mkdir(parents=True, exist_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # Neither library reads past the size that the entry declares, which we have checked.
    with entry.open() as source, open(path, "xb") as file:
        head = source.read(4)
        file.write(head)
        while chunk := source.read(_CHUNK):
            file.write(chunk)
    is_program = head.startswith((b"#!", b"\x7fELF"))
    executable = is_program if entry.executable is None else entry.executable
    path.chmod(0o755 if executable else 0o644)
