"""The memory limit, which a thread keeps by measuring each family again and again.

The system's own limits are on what one process has mapped. Node and Java map far more than they
use, and macOS does not keep such limits.
"""

from queue import SimpleQueue
from threading import Lock, Thread
from time import sleep, thread_time

from raceway_cli.system.family import Family

_SHORTEST_PAUSE = 0.02
_SHARE_OF_A_CORE = 0.05

_newcomers: SimpleQueue[tuple[Family, int]] = SimpleQueue()
_thread: Thread | None = None
_starting = Lock()


def limit_memory(family: Family, memory_mb: int) -> None:
    """Have `family` killed if its processes together come to use more than so much memory."""
    global _thread
    _newcomers.put((family, memory_mb))
    with _starting:
        if _thread is None or not _thread.is_alive():
            _thread = Thread(target=_keep_limits, name="raceway memory limit", daemon=True)
            _thread.start()


def _keep_limits() -> None:
    limits: dict[Family, int] = {}
    while True:
        while not limits or not _newcomers.empty():
            family, memory_mb = _newcomers.get()
            limits[family] = memory_mb
        began = thread_time()
        for family, memory_mb in list(limits.items()):
            if family.ended:
                del limits[family]
            else:
                family.kill_if_over(memory_mb)
        sleep(max(_SHORTEST_PAUSE, (thread_time() - began) / _SHARE_OF_A_CORE))
