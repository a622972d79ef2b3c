"""Keeping a process on one core. The programs that it then starts stay on that core too."""

import sys

from raceway_cli.system.machine import LINUX_SHORTCUTS


def cores_to_pin_to() -> list[int]:
    """The cores that we may run on, or none if the system lets no process choose, like macOS."""
    if sys.platform == "win32" or (sys.platform == "linux" and LINUX_SHORTCUTS):
        import psutil

        return psutil.Process().cpu_affinity()
    return []


def pin_to(core: int) -> None:
    """Keep this process on one of `cores_to_pin_to`. Call it before starting any thread."""
    if sys.platform == "win32" or sys.platform == "linux":
        import psutil

        psutil.Process().cpu_affinity([core])
