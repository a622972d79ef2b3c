"""What the parts of the benchmark share: running a raceway, and reporting a figure."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
INSTANT = ("--bot", "a=instant", "--bot", "b=instant")

missed: list[str] = []


class Run(NamedTuple):
    seconds: float
    cpu: float
    peak_mb: float
    """Of the largest process."""
    output: str


def report(what: str, value: str, target: str = "", met: bool = True) -> None:
    """Print a figure, and remember it if it misses its target."""
    print(f"{what:<58}{value:>22}  {target}{'' if met else '  MISSED'}".rstrip(), flush=True)
    if not met:
        missed.append(what)


def run(*command: str, env: dict[str, str] | None = None) -> Run:
    """Run a command that must succeed, and measure it."""
    began = perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        variables = os.environ | (env or {})
        process = subprocess.Popen(command, stdout=output, stderr=errors, env=variables)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        cpu = usage.ru_utime + usage.ru_stime
        return Run(seconds, cpu, usage.ru_maxrss / 1024, output.read(1000))


class Raceway(NamedTuple):
    """An installed raceway: the `bin` folder of its environment, and variables to run it with."""

    name: str
    programs: Path
    env: dict[str, str]

    @property
    def command(self) -> str:
        return str(self.programs / "raceway")

    def run(self, *words: str) -> Run:
        return run(self.command, *words, env=self.env)

    def python(self, *words: str) -> Run:
        return run(str(self.programs / "python"), "-P", *words, env=self.env)

    def tournament(self, out: str, deals: int, *flags: str, workers: int = 2) -> Run:
        """Play a tournament into a new results file."""
        Path(out).unlink(missing_ok=True)
        sizes = ("--deals", str(deals), "--workers", str(workers))
        return self.run("tournament", "--seed", "benchmark", "--out", out, *sizes, *flags)


CLONE = Raceway("compiled", Path(sys.executable).parent, {})
INTERPRETED = Raceway("interpreted", CLONE.programs, {"RACEWAY_INTERPRETED": "1"})


def new_environment(folder: str, *packages: str) -> Path:
    """Install packages into a virtual environment of their own, and return its `bin` folder."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    run(sys.executable, "-m", "pip", "--python", f"{folder}/bin/python", "install", *packages)
    return Path(folder, "bin").resolve()


@cache
def install(revision: str) -> Raceway:
    """Another commit of this repository, in an environment and a home of its own."""
    folder = os.path.abspath(f"other-{install.cache_info().currsize}")
    run("git", "-C", str(ROOT), "archive", "--output", f"{folder}.tar", revision)
    run("tar", "--extract", "--file", f"{folder}.tar", f"--one-top-level={folder}-source")
    own = {"RACEWAY_HOME": f"{folder}-home", "RACEWAY_CACHE": f"{folder}-cache"}
    return Raceway(revision, new_environment(folder, f"{folder}-source[rl]"), own)
