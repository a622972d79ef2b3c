"""The connection to a Dask scheduler, with a limit on every wait for it."""

import asyncio
import warnings
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any, TypeVar

import distributed
from distributed.comm import parse_address
from distributed.comm.addressing import get_address_host_port
from distributed.versions import VersionMismatchWarning

from raceway_cli.errors import BadInput, MachineError
from raceway_cli.running.executors import dask_worker

ANSWER_SECONDS = 10
"""How long a scheduler or a worker may take to answer a request."""

T = TypeVar("T")


async def within(seconds: float, request: Awaitable[T]) -> T:
    """Await a request, or raise TimeoutError.

    Time is counted in short steps, so that a peer is not blamed if this process was suspended.
    """
    task = asyncio.ensure_future(request)
    try:
        for _ in range(round(seconds * 4)):
            await asyncio.wait([task], timeout=0.25)
            if task.cancelled():  # as Dask does when it loses its connection
                raise ConnectionError("the request was cancelled")
            if task.done():
                return task.result()
        raise TimeoutError(f"no answer for {seconds:.0f} s")
    finally:
        task.cancel()


def cause(error: BaseException) -> str:
    """An error of Dask's in one short line."""
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200]


def importing(module: str) -> str:
    """An expression for `eval` on a peer, which may lack raceway and so cannot be sent our code."""
    return f"__import__('importlib').import_module({module!r})"


class Scheduler:
    def __init__(self, address: str) -> None:
        self.address = address
        self.client: Any = None

    async def connect(self) -> None:
        """Connect, and make sure that the scheduler can take our tasks."""
        security = self._security()
        try:
            await within(ANSWER_SECONDS, self._check_dask_version(security))
            self.client = distributed.Client(
                self.address, asynchronous=True, set_as_default=False, security=security
            )
            with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
                await within(ANSWER_SECONDS, self.client)
        except MachineError:
            raise
        except Exception as error:
            raise MachineError(
                f"no Dask scheduler answers at {self.address}: {cause(error.__cause__ or error)}"
            ) from None
        await self._check_raceway()

    def _security(self) -> Any:
        """Dask's settings for TLS, once they and the address are known to be of use."""
        try:
            get_address_host_port(self.address)
        except (ValueError, NotImplementedError) as error:
            raise BadInput(
                f"--cluster {self.address}: not a scheduler's address: {cause(error)}"
            ) from None
        try:
            security = distributed.Security()
            has_certificates = security.get_connection_args("client")["ssl_context"] is not None
        except (OSError, ValueError) as error:
            raise MachineError(
                f"cannot load the certificates in Dask's distributed.comm.tls: {cause(error)}"
            ) from None
        if parse_address(self.address)[0] in ("tls", "wss") and not has_certificates:
            raise MachineError(
                f"{self.address} needs certificates; set ca-file, client.cert and client.key "
                "under distributed.comm.tls in Dask's configuration"
            )
        return security

    async def _check_dask_version(self, security: Any) -> None:
        # A Client of another version can fail as it connects, so ask without one.
        connection_args = security.get_connection_args("client")
        timeout = ANSWER_SECONDS / 2  # soon enough for Dask to give the reason
        async with distributed.rpc(
            self.address, timeout=timeout, connection_args=connection_args
        ) as scheduler:
            if (kind := (await scheduler.identity())["type"]) != "Scheduler":
                raise ConnectionError(f"that is the address of a {kind.lower()}")
            version = (await scheduler.versions())["packages"]["distributed"]
        if version != distributed.__version__:
            raise MachineError(
                f"the scheduler at {self.address} has Dask {version}, but this machine has "
                f"{distributed.__version__}; install the same on both"
            )

    async def _check_raceway(self) -> None:
        """A scheduler runs no task, but it does unpickle each one's function."""
        question = f"{importing(dask_worker.__name__)}.{dask_worker.perform.__name__}.__name__"
        try:
            await within(ANSWER_SECONDS, self.client.run_on_scheduler(eval, question, {}))
        except OSError as error:
            raise self._lost(error) from None
        except Exception as error:
            raise MachineError(
                f"the scheduler at {self.address} lacks this raceway ({cause(error)}); "
                "install the same on both"
            ) from None

    async def workers(self) -> dict[str, int]:
        """Each worker's number of threads, by its address."""
        try:
            return dict(await within(ANSWER_SECONDS, self.client.nthreads()))
        except Exception as error:
            raise self._lost(error) from None

    def _lost(self, error: Exception) -> MachineError:
        return MachineError(f"lost the scheduler at {self.address}: {cause(error)}")

    async def close(self) -> None:
        if self.client is not None:
            with suppress(Exception):
                await within(0.5, self.client.close())
