"""The starter bots: a folder for each language."""

from contextlib import suppress
from pathlib import Path

from raceway_cli.bots.build import sources
from raceway_cli.errors import BadInput
from raceway_cli.system.files import folder_if_used, writing
from raceway_cli.text import quoted, suggest

LANGUAGES = ("python", "python-search", "javascript", "c", "cpp", "java", "rust", "go", "shell")
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "jq": "shell"}


def _starters() -> Path:
    """Find the starters, which a wheel has inside the package, and a checkout beside it."""
    here = Path(__file__).parent
    return here / "starter_bots" if (here / "starter_bots").is_dir() else here.parents[1] / "bots"


def write_starter(language: str, folder: Path) -> list[Path]:
    """Write a starter bot into a new or empty folder, and return its files."""
    name = _ALIASES.get(language.lower(), language.lower())
    if name not in LANGUAGES:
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
