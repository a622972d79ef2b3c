"""Finding the bot among the files of an entry, which may hold a report and any depth of folders."""

from collections.abc import Collection
from math import inf
from pathlib import PurePosixPath

from raceway_cli.bots.bot import BotFile, is_bot_file, split
from raceway_cli.bots.files import INTERPRETERS, is_source
from raceway_cli.errors import BadInput
from raceway_cli.text import abridged, quoted

OTHER_ARCHIVES = (".7z", ".rar", ".gz", ".bz2", ".xz", ".zst")
"""The endings of those that raceway cannot read."""
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".md", ".pages")


def is_document(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in _DOCUMENTS or path.name in ("readme", "readme.txt", "report.txt")


def locate(names: Collection[str], defaults: BotFile | None = None) -> PurePosixPath:
    """Find what makes these files a bot. The first of these that exists is it:

    what `stated_bot` finds; the only script or program; for `defaults` that name no script, the
    folder that holds all the source code; and the script that is called `bot`.
    """
    if found := stated_bot(names, defaults):
        return found
    files = _files(names)
    code = [path for path in files if is_source(path.name)]
    if len(code) == 1 and (code[0].suffix.lower() in INTERPRETERS or not defaults):
        return code[0]
    scripts_run = scripts_run_by(defaults)
    if code and defaults and not scripts_run:
        return next(up for up in code[0].parents if all(up in path.parents for path in code))
    if len(files) == 1 and not files[0].suffix:
        return files[0]
    scripts = [path for path in code if path.suffix.lower() in INTERPRETERS]
    if found := _topmost([path for path in scripts if path.stem.lower() == "bot"], "a bot"):
        return found
    if code and scripts_run:
        raise BadInput(
            f"it has no {scripts_run[0]}, which is run unless a bot.yaml says otherwise; it holds "
            f"{abridged([quoted(str(path)) for path in code])}, so rename one, or add a bot.yaml"
        )
    raise BadInput(f"it has no bot.yaml; {_hint(files, code)}")


def stated_bot(names: Collection[str], defaults: BotFile | None) -> PurePosixPath | None:
    """The topmost bot.yaml, or a folder above it with the files that the `defaults` name."""
    files = _files(names)
    bot_files = [path for path in files if is_bot_file(path.name)]
    depth = min((len(path.parent.parts) for path in bot_files), default=inf)
    folders = _folders_for(defaults, files) if defaults else []
    nearer = [folder for folder in folders if len(folder.parts) < depth]
    return _topmost(nearer, "the bot's files") or _topmost(bot_files, "a bot.yaml")


def scripts_run_by(defaults: BotFile | None) -> list[str]:
    """Those that an entry must bring for the `defaults`, since no build makes them."""
    if not defaults or defaults.build:
        return []
    return list(filter(is_source, split(defaults.run, "run")))


def _files(names: Collection[str]) -> list[PurePosixPath]:
    # macOS keeps a file's attributes beside it, in `._NAME`.
    return [path for path in map(PurePosixPath, names) if not path.name.startswith("._")]


def _topmost(paths: list[PurePosixPath], what: str) -> PurePosixPath | None:
    depth = min((len(path.parts) for path in paths), default=0)
    top = sorted(path for path in paths if len(path.parts) == depth)
    places = {path.parent if is_bot_file(path.name) else path for path in top}
    if len(places) > 1:
        folders = abridged([quoted(str(place)) for place in sorted(places)])
        raise BadInput(f"it has {what} in several folders, {folders}; hand in one bot")
    return top[0] if top else None


def _folders_for(defaults: BotFile, files: list[PurePosixPath]) -> list[PurePosixPath]:
    """The folders that hold every source file which the commands name."""
    words = split(defaults.run, "run") + (split(defaults.build, "build") if defaults.build else ())
    needed, present = list(filter(is_source, words)), set(files)
    folders = {folder for path in files for folder in path.parents} if needed else set()
    return [folder for folder in folders if all(folder / word in present for word in needed)]


def _hint(files: list[PurePosixPath], code: list[PurePosixPath]) -> str:
    for path in files:
        if is_bot_file(path.stem):  # Notepad adds .txt, and Explorer hides it
            return f"rename {quoted(str(path))}"
        if path.suffix.lower() in OTHER_ARCHIVES and not code:
            return f"{quoted(str(path))} cannot be read, so use .zip or .tar.gz"
    held = abridged([quoted(str(path)) for path in code or files]) or "nothing"
    if not code:
        return f"it holds {held}, and no program"
    return f"it holds {held}, and the least it needs is a line such as `run: python3 bot.py`"
