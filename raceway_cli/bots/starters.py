"""The starter bots: a folder for each language."""

import re
from contextlib import suppress
from pathlib import Path

from raceway_cli.bots.bot import BotFile
from raceway_cli.bots.build import sources
from raceway_cli.errors import BadInput
from raceway_cli.system.files import folder_if_used, writing
from raceway_cli.text import quoted, suggest

LANGUAGES = ("python", "python-search", "javascript", "c", "cpp", "java", "rust", "go", "shell")
_ALIASES = {
    "py": "python",
    "js": "javascript",
    "node": "javascript",
    "c++": "cpp",
    "rs": "rust",
    "jq": "shell",
}


def _starters() -> Path:
    """Find the starters, which a wheel has inside the package, and a checkout beside it."""
    here = Path(__file__).parent
    return here / "starter_bots" if (here / "starter_bots").is_dir() else here.parents[1] / "bots"


def language_named(text: str) -> str | None:
    name = _ALIASES.get(text.lower(), text.lower())
    return name if name in LANGUAGES else None


def language_for(defaults: BotFile | None) -> str:
    """That of the starter which a tournament's `defaults` seem to be meant for."""
    commands = " ".join(map(str, [defaults.build, defaults.run])) if defaults else ""
    found = (language_named(ending) for ending in re.findall(r"\w\.(\w+)\b", commands))
    return next(filter(None, found), "python")


def write_starter(language: str, folder: Path) -> list[Path]:
    """Write a starter bot into a new or empty folder, and return its files."""
    if not (name := language_named(language)):
        raise BadInput(f"no starter bot in {quoted(language)}; {suggest(language, LANGUAGES)}")
    require_empty(folder)
    files = {folder / file: path.read_bytes() for file, path in sources(_starters() / name).items()}
    # The path to the schema holds only in the repository.
    lines = files[folder / "bot.yaml"].splitlines(keepends=True)
    files[folder / "bot.yaml"] = b"".join(line for line in lines if b"$schema" not in line)
    with writing(folder), folder_if_used(folder):
        _write_all_or_none(files)
    return list(files)


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is already there; name a new or empty folder")


def _write_all_or_none(files: dict[Path, bytes]) -> None:
    try:
        for path, data in files.items():
            path.write_bytes(data)
    except BaseException:
        for path in files:
            with suppress(OSError):
                path.unlink()
        raise
