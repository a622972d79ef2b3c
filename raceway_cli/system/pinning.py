"""Keeping processes to some of the cores. The programs that they then start stay there too."""

import sys
from typing import TYPE_CHECKING

from raceway_cli.system.machine import LINUX_SHORTCUTS, usable_cores

if TYPE_CHECKING:
    import psutil

_our_cores: list[int] = []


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
