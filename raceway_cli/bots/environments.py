"""The virtual environments of bots that have `requirements`, each made once under the home.

An environment has the Python that runs raceway, so the compiled modules serve it too. raceway and
its dependencies are not installed in it: a `.pth` file leads to ours. We fill it from outside and
never start it ourselves, since a wheel can bring code that runs whenever its Python starts.
"""

import hashlib
import os
import re
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement

from raceway_cli.bots.build import run_build
from raceway_cli.bots.copies import ensure_copy
from raceway_cli.bots.home import Home
from raceway_cli.bots.requirements import Requirements
from raceway_cli.engine.registry import added_games
from raceway_cli.errors import BrokenBot, MachineError
from raceway_cli.system.sandbox import PACKAGES, Program, PythonEnvironment
from raceway_cli.text import printable

_PIP_INSTALL = (
    *("-P", "-m", "pip", "install", "--only-binary=:all:"),
    *("--quiet", "--no-input", "--disable-pip-version-check", "--progress-bar=off"),
    *("--no-user", "--prefix=", f"--root={os.sep}"),  # the user's settings may say where to install
)

# pip skips an index that it cannot reach, and then says only that it found no such package. Its log
# tells the two apart. An index answers 404, or on some hosts 403, for a package that it lacks.
_MACHINE_FAILURE = re.compile(
    r"""\S+ \s+ (
        Could\ not\ fetch\ URL\ \S+\ (?!40[34]\ )
      | ERROR:\ HTTP\ error\ \d+\ while\ getting
      | ERROR:\ Could\ not\ install\ packages\ due\ to\ an\ OSError:
        \ (HTTPS?ConnectionPool | \(.Connection\ broken | Could\ not\ find\ a\ suitable\ TLS)
      | pip\._vendor\.urllib3\.exceptions\.
      | OSError:\ \[Errno\ \d+\]\ (No\ space | Disk\ quota | Read-only | Input/output)
    )""",
    re.VERBOSE,
)


def environment_for(wanted: Requirements, home: Home, sandboxed: bool) -> PythonEnvironment:
    """The environment with these requirements, which is made if it is missing or damaged."""
    packages = _our_packages()
    folders = [*(os.path.dirname(path) for path in packages), sysconfig.get_path("purelib")]
    import_path = "\n".join([PACKAGES] if sandboxed else dict.fromkeys(folders))
    # The import path also keeps a sandboxed bot's environment apart from any other's.
    key = repr((wanted.digest, import_path, sys.base_prefix, sys.version, _PIP_INSTALL))
    folder = (home.environments / hashlib.sha256(key.encode()).hexdigest()[:32]).resolve()
    place = {"base": str(folder), "platbase": str(folder)}
    scripts = sysconfig.get_path("scripts", "venv", place)

    def make() -> None:
        venv.create(folder, symlinks=os.name == "posix")
        site_packages = Path(sysconfig.get_path("purelib", "venv", place))
        (site_packages / "raceway.pth").write_text(import_path + "\n", encoding="locale")
        if wanted.names or wanted.wheels:
            _install(wanted, site_packages)
            _move_commands(site_packages / "bin", Path(scripts))

    ensure_copy(folder, make)
    return PythonEnvironment(str(folder), scripts, packages)


def _install(wanted: Requirements, site_packages: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, wheel in wanted.wheels.items():
            Path(scratch, name).write_bytes(wheel)
        wheels = [os.path.join(os.curdir, name) for name in wanted.wheels]
        log = Path(scratch, "pip.log")
        places = f"--target={site_packages}", f"--log={log}"
        pip = (sys.executable, *_PIP_INSTALL, *places, *wanted.names, *wheels)
        try:
            program = Program(pip, scratch, {"PIP_REQUIRE_VIRTUALENV": "0"})
            run_build(program, None, called="pip, installing its requirements,")
        except BrokenBot as error:
            if cause := _machine_failure(log):
                raise MachineError(
                    f"cannot install a bot's requirements, through no fault of the bot: {cause}\n"
                    f"{error}"
                ) from None
            raise


def _move_commands(installed: Path, scripts: Path) -> None:
    """Put the packages' commands on the PATH, to be run by the Python there and not by ours."""
    our_python = re.compile(b'"?%s"?' % re.escape(os.fsencode(sys.executable)))
    for command in installed.glob("*"):
        if command.is_file() and not os.path.lexists(scripts / command.name):
            command.write_bytes(our_python.sub(b"/usr/bin/env python", command.read_bytes(), 1))
            command.rename(scripts / command.name)


def _machine_failure(log: Path) -> str | None:
    """What pip's log says went wrong with the network or the machine, if anything did."""
    if not log.exists():
        return f"pip does not start in {sys.executable}"
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if found := _MACHINE_FAILURE.match(line):
                return printable(line[found.start(1) :].strip())
    return None


@cache
def _our_packages() -> tuple[str, ...]:
    """The files and folders of raceway, of the added games, and of all that they depend on."""
    games = added_games().values()
    # An editable install lists no modules among its files, so these are looked up by name.
    modules = ["raceway_cli", *(point.module.partition(".")[0] for point in games)]
    paths = [path for module in modules for path in _module_paths(module)]
    for installed in _with_dependencies(["raceway-cli", *(point.dist.name for point in games)]):
        paths += _top_level_paths(installed)
    by_name = {os.path.basename(path): path for path in reversed(paths) if os.path.exists(path)}
    return tuple(map(os.path.abspath, reversed(by_name.values())))


def _module_paths(module: str) -> list[str]:
    spec = find_spec(module)
    return [] if spec is None else [*(spec.submodule_search_locations or [spec.origin or ""])]


def _with_dependencies(names: Iterable[str]) -> Iterator[Distribution]:
    waiting, seen = [(name, "") for name in names], set()
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        with suppress(PackageNotFoundError):
            installed = distribution(name)
            yield installed
            for needed in map(Requirement, installed.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": extra}):
                    waiting += [(needed.name, each) for each in sorted(needed.extras) or [""]]


def _top_level_paths(installed: Distribution) -> list[str]:
    names = {file.parts[0] for file in installed.files or ()} - {"..", "bin", "__pycache__"}
    # A system's package manager leaves out the list of files.
    modules = [] if names else (installed.read_text("top_level.txt") or "").split()
    paths = [str(installed.locate_file(name)) for name in sorted(names)]
    return paths + [path for module in modules for path in _module_paths(module)]
