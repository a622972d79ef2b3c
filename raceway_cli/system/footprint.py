"""How much memory some processes hold together: their resident pages, and their files in memory."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from raceway_cli.system.machine import LINUX_SHORTCUTS


def uses_more_than(
    limit: int, processes: Collection[psutil.Process], scratch: Collection[str]
) -> bool:
    """Whether they hold over so many bytes, with the files in their own `scratch` folders."""
    # This sum is quick, but counts a page again for each process that shares it.
    resident = sum(map(_resident_bytes, processes))
    if not LINUX_SHORTCUTS:
        return resident > limit
    sizes = {
        place: size for each in processes for place, size in _files_in_memory(each.pid, scratch)
    }
    in_files = sum(sizes.values())
    if resident + in_files <= limit:
        return False
    shares = list(map(_shares_of_pages, processes))
    mapped = sum(of_files for _, of_files in shares)
    return sum(of_all for of_all, _ in shares) + max(in_files - mapped, 0) > limit


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except (psutil.Error, OSError):
        return 0


def _shares_of_pages(process: psutil.Process) -> tuple[int, int]:
    """Its share of the pages that it has mapped, and of those that belong to files in memory."""
    try:
        text = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    except OSError:
        return _resident_bytes(process), 0
    sizes = {key: int(kib) << 10 for key, kib in re.findall(r"(\w+): +(\d+) kB", text)}
    return sizes.get("Pss", 0), sizes.get("Pss_Shmem", 0)


def _files_in_memory(pid: int, scratch: Collection[str]) -> Iterator[tuple[object, int]]:
    """The size of each scratch folder and each open file in memory, after what identifies it."""
    if sys.platform != "linux":
        return
    # The process that makes the sandbox stays outside it, and the first one in it begins outside.
    outside = {
        os.stat(path).st_dev
        for folder in map(Path, scratch)
        for path in (folder, *folder.parents)
        if path.exists()
    }
    devices = set()
    for folder in scratch:
        with suppress(OSError):
            # It is looked up once, since its name means another folder from one moment to the next.
            theirs = os.open(f"/proc/{pid}/root{folder}", os.O_PATH)
            try:
                device, usage = os.fstat(theirs).st_dev, os.fstatvfs(theirs)
            finally:
                os.close(theirs)
            if device not in outside:
                devices.add(device)
                yield device, (usage.f_blocks - usage.f_bfree) * usage.f_frsize
    with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
        for descriptor in descriptors:
            with suppress(OSError):
                if os.readlink(descriptor).startswith(("/memfd:", "/dev/shm/")):
                    file = descriptor.stat()
                    if file.st_dev not in devices:
                        yield (file.st_dev, file.st_ino), file.st_blocks * 512
