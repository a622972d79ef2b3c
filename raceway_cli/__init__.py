"""A referee and tournament runner for Monza and Rolling Raceway. The API is in `api`."""

from typing import TYPE_CHECKING

from raceway_cli.version import __version__ as __version__

if TYPE_CHECKING:
    from raceway_cli.api import *  # noqa: F403
else:
    # The API loads on first use, so that a command imports only what it needs.
    def __getattr__(name: str) -> object:
        from importlib import import_module

        api = import_module("raceway_cli.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'raceway_cli' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
