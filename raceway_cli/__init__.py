"""A referee and tournament runner for Monza and Rolling Raceway. The API is in `api`."""

from raceway_cli import compiled as compiled  # before any module that may be compiled
from raceway_cli.version import __version__ as __version__

# Not from `typing`: under `python -m`, the current folder is still searched for modules here.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from raceway_cli.api import *  # noqa: F403
else:
    # A bot starts often, so what it needs comes without the rest of the API.
    _FOR_BOTS = {"serve": "players.serve", "Position": "engine.position", "Game": "engine.game"}

    # The API loads on first use, so that a command imports only what it needs.
    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in _FOR_BOTS:
            return getattr(import_module(f"raceway_cli.{_FOR_BOTS[name]}"), name)
        api = import_module("raceway_cli.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'raceway_cli' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
