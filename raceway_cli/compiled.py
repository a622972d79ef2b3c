"""Running the hot modules compiled, where the build could compile them.

The build puts them in `_compiled/`, apart from their sources, with a hash of every source that went
into them. They are used only while all those hashes hold, so an edit in a clone takes effect at
once: the whole package then runs interpreted, and gives the same results.
"""

# Under `python -m`, the current folder is still searched here, so import only what is loaded.
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import source_hash, spec_from_file_location

SWITCH = "RACEWAY_INTERPRETED"
FOLDER = "_compiled"
MANIFEST = f"sources{EXTENSION_SUFFIXES[0]}.txt"

_PACKAGE = os.path.dirname(__file__)


def hash_of(source: str) -> str:
    """The hash of a file, given by its path within the package."""
    with open(os.path.join(_PACKAGE, source), "rb") as file:
        return source_hash(file.read()).hex()


def why_interpreted() -> str | None:
    """Why the compiled modules cannot be used, or None if they can."""
    if os.environ.get(SWITCH):
        return f"{SWITCH} is set"
    try:
        with open(os.path.join(_PACKAGE, FOLDER, MANIFEST), encoding="utf-8") as manifest:
            for line in manifest:
                built_from, source = line.split()
                if hash_of(source) != built_from:
                    return f"{source} has changed; install raceway again to compile it"
    except (OSError, ValueError):
        return "it was not compiled for this Python; install it where there is a C compiler"
    return None


class _Finder:
    """Finds a module of the package among the compiled ones, before its source is looked for."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, _, module = name.partition(".")
        if package != __package__:
            return None
        file = os.path.join(_PACKAGE, FOLDER, *module.split(".")) + EXTENSION_SUFFIXES[0]
        return spec_from_file_location(name, file) if os.path.exists(file) else None


WHY_INTERPRETED = why_interpreted()
if WHY_INTERPRETED is None:
    sys.meta_path.insert(0, _Finder)
