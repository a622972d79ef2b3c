"""Telling whether two machines would play the same games."""

import hashlib
from functools import cache
from importlib import import_module
from pathlib import Path

from raceway_cli.version import __version__


@cache
def identity(game_package: str) -> str:
    """The version, and a hash of the sources of raceway and of the package that holds the game.

    Two checkouts can share a version. Compiled modules are left out, as they differ by machine.
    """
    digest = hashlib.sha256()
    for package in sorted({"raceway_cli", game_package}):
        for path in _sources(package):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    with_game = "" if game_package == "raceway_cli" else f" with {game_package}"
    return f"raceway {__version__}{with_game} ({digest.hexdigest()[:8]})"


def _sources(package: str) -> list[Path]:
    module = import_module(package)
    if not hasattr(module, "__path__"):
        return [Path(str(module.__file__)).with_name(f"{package}.py")]
    paths = (path for folder in module.__path__ for path in Path(folder).rglob("*.py"))
    return sorted((p for p in paths if "starter_bots" not in p.parts), key=lambda p: p.parts)
