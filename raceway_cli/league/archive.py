"""Bots as zip archives: how they are submitted, copied and sent to other machines.

An archive holds plain files only, cannot write outside its folder, and has a limit on its size.
"""

import errno
import io
import os
import shutil
import stat
import zipfile
import zlib
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from raceway_cli.errors import BadInput, quoted
from raceway_cli.league.contents import is_ignored

MAX_BYTES = 256 << 20
MAX_FILES = 10_000


def pack(files: Mapping[str, Path], folders: Collection[str] = ()) -> bytes:
    """An archive of `files` by name, with their run bits. Equal files give equal bytes."""
    _check_size(len(files) + len(folders), sum(path.stat().st_size for path in files.values()))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in folders:
            archive.writestr(zipfile.ZipInfo(f"{name}/"), b"")
        for name, path in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o755 if path.stat().st_mode & 0o100 else 0o644) << 16
            archive.writestr(member, path.read_bytes())
    return buffer.getvalue()


def check_links(folder: Path, files: Mapping[str, Path]) -> None:
    """A copy follows links, so a link must not bring in what the bot may not see."""
    own = {path for path in files.values() if not path.is_symlink()}
    for name, path in files.items():
        if path.is_symlink() and not (path.is_file() and path.resolve() in own):
            raise BadInput(
                f"{folder}: {quoted(name)} is a link to something other than one of the bot's "
                "own files; put a copy in its place"
            )


def unpack(source: Path | bytes, folder: Path) -> None:
    """Unpack an archive into a new `folder`. Raises BadInput before it writes anything unsafe."""
    try:
        if isinstance(source, Path) and source.stat().st_size > MAX_BYTES + (8 << 20):
            _check_size(0, source.stat().st_size)
        with zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source) as zipped:
            members = [m for m in zipped.infolist() if m.filename.strip("./\\")]
            _check_size(len(members), sum(member.file_size for member in members))
            paths = [_safe_path(member) for member in members]
            folder.mkdir(parents=True)
            for member, path in zip(members, paths, strict=True):
                if not any(map(is_ignored, path.parts)):
                    _extract(zipped, member, folder / path)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise BadInput(f"not a zip archive that can be read: {error}") from None
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise BadInput("the archive has two entries of one name") from None
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENAMETOOLONG):
            raise
        raise BadInput(f"not a zip archive that can be read: {error.strerror}") from None


def remove_folder(folder: Path) -> None:
    """Remove a copy, even if its build took away the right to."""
    if folder.exists():
        folder.chmod(0o700)
        for parent, folders, _ in os.walk(folder):
            for path in (Path(parent, name) for name in folders):
                if not path.is_symlink():
                    path.chmod(0o700)
        shutil.rmtree(folder)


def _check_size(files: int, size: int) -> None:
    if files > MAX_FILES:
        raise BadInput(f"{files:,} files are over a bot's limit of {MAX_FILES:,}")
    if size > MAX_BYTES:
        raise BadInput(
            f"{size >> 20:,} MiB of files are over a bot's limit of {MAX_BYTES >> 20} MiB"
        )


def _safe_path(member: zipfile.ZipInfo) -> PurePosixPath:
    path = PurePosixPath(member.filename.replace("\\", "/"))
    name = quoted(member.filename)
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0].endswith(":"):
        raise BadInput(f"the entry {name} would be written outside the bot's folder")
    if len(path.parts) > 50 or len(member.filename) > 1000:
        raise BadInput(f"the entry {name} has too long a name")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise BadInput(f"the entry {name} is a link; an archive may hold only plain files")
    # The other methods can expand without bound in a single read.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInput(f"the entry {name} uses an unusual compression; use plain zip (deflate)")
    return path


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> None:
    if member.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    # zipfile reads no further than the size that the entry declares, which we have checked.
    with archive.open(member) as packed, open(path, "xb") as file:
        file.write(head := packed.read(2))
        while chunk := packed.read(1 << 20):
            file.write(chunk)
    # Windows has no run bits to save, so there a script is known by its first line.
    runnable = member.external_attr >> 16 & 0o100 or (head == b"#!" and member.create_system != 3)
    path.chmod(0o755 if runnable else 0o644)
