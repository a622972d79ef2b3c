"""What this machine has to offer: cores, memory and file descriptors."""

import os
import sys
from contextlib import suppress
from math import ceil
from pathlib import Path, PurePosixPath

LINUX_SHORTCUTS = sys.platform == "linux" and not os.environ.get("RACEWAY_PORTABLE")
"""Whether to use what only Linux has. Tests turn that off to run the code that macOS runs."""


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
