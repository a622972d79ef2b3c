"""What this machine has to offer: cores, memory, file descriptors and file systems."""

import os
import sys
import time
from contextlib import suppress
from math import ceil
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

LINUX_SHORTCUTS = sys.platform == "linux" and not os.environ.get("RACEWAY_PORTABLE")
"""Whether to use what only Linux has. Tests turn that off to run the code that macOS runs."""
# A virtual machine's shared folders count too: its host may have the same file open.
_NETWORK_TYPES = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "davfs", "afs", "sshfs"),
    *("ceph", "ceph-fuse", "glusterfs", "lustre", "gpfs", "beegfs", "gfs2", "ocfs2"),
    *("rclone", "s3fs", "gcsfuse", "juicefs"),
    *("9p", "virtiofs", "vboxsf", "vmhgfs-fuse", "prl_fs", "grpcfuse"),
}
_our_cores: list[int] = []


def usable_cores() -> int:
    """How many cores we may keep busy, by our affinity and by a container's CPU quota."""
    if sys.platform == "linux" and LINUX_SHORTCUTS:
        return min([len(os.sched_getaffinity(0)), *map(ceil, cpu_quotas())])
    return os.cpu_count() or 1


def cpu_quotas(root: Path = Path("/")) -> list[float]:
    """The limits, in cores, of our control group and of those above it, in either version."""
    try:
        memberships = (root / "proc/self/cgroup").read_text(errors="replace").splitlines()
    except OSError:
        return []
    quotas = []
    for membership in memberships:
        _, controllers, group = membership.split(":", 2)
        if not controllers:
            mount, files = "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):
            mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = PurePosixPath(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # no such group here, or a quota of "max"
                text = " ".join((root / mount / folder / name).read_text() for name in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    quotas.append(quota / period)
    return quotas


def room_for_bots(memory_mb: int) -> int:
    """How many bots of that size one worker may keep, by its share of memory and descriptors."""
    import psutil

    room = (psutil.virtual_memory().total >> 20) // (os.cpu_count() or 1) // memory_mb
    if sys.platform != "win32":
        import resource

        descriptors = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        if descriptors != resource.RLIM_INFINITY:
            room = min(room, (descriptors - 32) // 4)
    return room


def is_short_of_memory() -> bool:
    """Whether under a quarter of the machine's memory is free."""
    import psutil

    return psutil.virtual_memory().percent > 75


def is_on_network(path: Path) -> bool:
    """Whether a file, which need not exist yet, is on a file system that machines share."""
    import psutil

    path = path.resolve()
    if sys.platform == "win32":
        # A mapped drive resolves to \\server\share. psutil would ask every drive, which can fail.
        return path.drive.startswith("\\\\")
    # Of two mounts at one place, the later hides the earlier.
    types = {Path(mount.mountpoint): mount.fstype for mount in psutil.disk_partitions(all=True)}
    nearest = next((types[place] for place in (path, *path.parents) if place in types), "")
    return nearest.removeprefix("fuse.") in _NETWORK_TYPES


def cores_to_pin_to() -> list[int]:
    """The cores that we may run on, or none if the system lets no process choose, like macOS."""
    if sys.platform == "win32" or (sys.platform == "linux" and LINUX_SHORTCUTS):
        import psutil

        return psutil.Process().cpu_affinity()
    return []


def take_share_of_cores(worker: int, workers: int, pin: bool) -> None:
    """Choose the cores of this worker, by its number. With `pin`, it and its bots keep to one.

    Call it before starting any thread."""
    import psutil

    if cores := cores_to_pin_to():
        most = 1 if pin else max(usable_cores() // workers, 1)
        _our_cores[:] = cores[worker % len(cores) :: workers][:most]
    if pin:
        keep_to_our_cores(psutil.Process())


def keep_to_our_cores(process: "psutil.Process") -> None:
    """Keep a process to this worker's share of the cores, if there is one."""
    import psutil

    if not _our_cores:
        return
    if sys.platform == "win32":
        process.cpu_affinity(_our_cores)
    elif sys.platform == "linux":  # where each thread has cores of its own
        for thread in process.threads():
            psutil.Process(thread.id).cpu_affinity(_our_cores)


def timestamp() -> str:
    """The time now, as stored files and tables spell it."""
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime())
