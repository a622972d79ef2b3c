"""Compiles the hot modules with mypyc when the package is built or installed.

Without a C compiler the package is built all the same, and runs interpreted. To compile a clone
again after an edit, run this file with its environment's Python.
"""

import ast
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
PACKAGE = "raceway_cli"
LOADER = runpy.run_path(str(ROOT / PACKAGE / "compiled.py"), run_name="loader")
FOLDER = LOADER["FOLDER"]


class CompileHook(BuildHookInterface):
    """The step of hatch's build that adds the compiled modules."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        is_clone, target = version == "editable", ROOT / PACKAGE / FOLDER
        if not is_clone and not is_current(target):
            target = Path(self._scratch.name, FOLDER)
        if os.environ.get(LOADER["SWITCH"]):
            return
        if failure := compile_into(target):
            self.app.display_warning(f"raceway will run interpreted:\n{failure}")
        elif not is_clone:
            build_data["force_include"][str(target)] = f"{PACKAGE}/{FOLDER}"
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def hot_modules() -> list[str]:
    """The sources to compile, by their paths within the package."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return list(settings["tool"]["raceway"]["compiled"])


def manifest() -> str:
    """The hashes of the hot modules, and of those they import, whose types they are built on."""
    sources = set(hot_modules())
    for source in hot_modules():
        for node in ast.walk(ast.parse((ROOT / PACKAGE / source).read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith(f"{PACKAGE}."):
                path = node.module.removeprefix(f"{PACKAGE}.").replace(".", "/")
                sources |= {f"{path}.py", *(f"{path}/{alias.name}.py" for alias in node.names)}
    existing = sorted(source for source in sources if (ROOT / PACKAGE / source).is_file())
    return "".join(f"{LOADER['hash_of'](source)} {source}\n" for source in existing)


def is_current(folder: Path) -> bool:
    """Whether the folder holds today's sources, compiled for this Python."""
    stamp = folder / LOADER["MANIFEST"]
    return stamp.is_file() and stamp.read_text(encoding="utf-8") == manifest()


def compile_into(target: Path) -> str | None:
    """Put the compiled modules in `target`, unless they are there. Returns why that failed."""
    if is_current(target):
        return None
    hashes, stamp = manifest(), target / LOADER["MANIFEST"]
    with tempfile.TemporaryDirectory() as scratch:
        unwanted = shutil.ignore_patterns(FOLDER, "__pycache__")
        shutil.copytree(ROOT / PACKAGE, Path(scratch, PACKAGE), ignore=unwanted)
        command = [sys.executable, __file__, "--in-scratch-folder"]
        done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
        if done.returncode:
            return (done.stdout + done.stderr)[-3000:]
        built = Path(scratch, "out", PACKAGE)
        shutil.rmtree(target, ignore_errors=True)  # a running process keeps the files that it has
        shutil.copytree(built, target, ignore=shutil.ignore_patterns(FOLDER), dirs_exist_ok=True)
        shutil.copytree(built / FOLDER, target, dirs_exist_ok=True)
    stamp.write_text(hashes, encoding="utf-8")  # last, since it says that all the rest is there
    return None


def run_mypyc() -> None:
    """Compile the copy of the package in the current folder, into `out`."""
    from mypyc.build import mypycify
    from setuptools import Extension, setup
    from setuptools.command.build_ext import build_ext

    class OnAllCores(build_ext):
        """Compiles one extension's files side by side, which `--parallel` does not."""

        def build_extensions(self) -> None:
            compile_in_turn = self.compiler.compile

            def compile_at_once(sources: list[str], **options: Any) -> list[str]:
                jobs = [pool.submit(compile_in_turn, [source], **options) for source in sources]
                return [made for job in jobs for made in job.result()]

            self.compiler.compile = compile_at_once
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                super().build_extensions()

    def build(extensions: list[Extension], folder: str) -> None:
        setup(
            name=PACKAGE,
            packages=[],
            ext_modules=extensions,
            cmdclass={"build_ext": OnAllCores},
            script_args=["--quiet", "build_ext", "--build-lib", folder, "--parallel", "4"],
        )

    # This fails at once without a compiler or Python's headers, where mypyc would first take long.
    Path("trial.c").write_text("#include <Python.h>\nPyMODINIT_FUNC PyInit_trial(void) {return 0;}")
    build([Extension("trial", ["trial.c"])], "trial")

    # CI checks the types. Here other packages count as untyped, whichever of them are installed.
    flags = ["--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"]
    sources = [f"{PACKAGE}/{source}" for source in hot_modules()]
    group = f"{PACKAGE}.{FOLDER}.engine"
    # A higher level of optimisation takes half as long again to compile, and runs hardly faster.
    levels = {"opt_level": "1", "debug_level": "0"}
    extensions = mypycify([*flags, *sources], group_name=group, multi_file=True, **levels)
    # mypyc puts a dotted group's headers where its other files do not look for them.
    extensions[0].include_dirs.append(f"build/{PACKAGE}/{FOLDER}")
    build(extensions, "out")


if __name__ == "__main__":
    if sys.argv[1:] == ["--in-scratch-folder"]:
        run_mypyc()
    else:
        sys.exit(compile_into(ROOT / PACKAGE / FOLDER))
