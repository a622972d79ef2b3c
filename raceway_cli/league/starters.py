"""The starter bots: a folder for each language."""

import shutil
from pathlib import Path

from raceway_cli.errors import BadInput, quoted, suggest
from raceway_cli.league.build import sources

LANGUAGES = ("python", "javascript", "c", "cpp", "java", "rust", "go", "shell")
_ALIASES = {"py": "python", "js": "javascript", "node": "javascript", "c++": "cpp", "jq": "shell"}


def _starters() -> Path:
    """A wheel has them inside the package, and a checkout beside it."""
    here = Path(__file__).parent
    return here / "starter_bots" if (here / "starter_bots").is_dir() else here.parents[1] / "bots"


def write_starter(language: str, folder: Path) -> list[Path]:
    """Write a starter bot into a new or empty folder, and return its files."""
    name = _ALIASES.get(language.lower(), language.lower())
    if name not in LANGUAGES:
        raise BadInput(f"no starter bot in {quoted(language)}; {suggest(language, LANGUAGES)}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise BadInput(f"{folder} is already there; name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    files = [
        shutil.copyfile(path, folder / file) for file, path in sources(_starters() / name).items()
    ]
    # The path to the schema holds only in the repository.
    lines = (folder / "bot.yaml").read_text().splitlines(keepends=True)
    (folder / "bot.yaml").write_text("".join(line for line in lines if "$schema" not in line))
    return files
