"""One source, compiled or not."""

import os
import shutil
import sys

import pytest

from raceway_cli.compiled import WHY_INTERPRETED
from tests.user import ROOT, bots

IS_COMPILED = "from raceway_cli.games.monza import position as p; print(p.__file__.endswith('.py'))"


@pytest.fixture(autouse=True)
def _needs_the_compiled_modules():
    if WHY_INTERPRETED:
        pytest.skip(f"raceway is interpreted: {WHY_INTERPRETED}")


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["monza", "monza-pro", "rolling-raceway"])
def test_interpreted_gives_the_same_bytes(user, rules):
    field = bots(ROOT / "bots/python", "random", "greedy", "expert")
    flags = ("--rules", rules, "--players", 3, "--deals", 2, "--seed", 1, "--no-time-limit")

    def run(out, **env):
        rated = user.run("tournament", *field, *flags, "--out", out, "--adjust-luck", env=env)
        return rated.stdout, user.run("games", out, env=env).stdout

    assert run("compiled.db") == run("interpreted.db", RACEWAY_INTERPRETED="1")


def test_version_says_which_is_running(user):
    assert user.run("--version").stdout.endswith("(compiled)\n")
    assert "(interpreted" in user.run("--version", env={"RACEWAY_INTERPRETED": "1"}).stdout


def test_a_stale_compiled_module_never_shadows_an_edited_source(user):
    shutil.copytree(ROOT / "raceway_cli", user.folder / "clone/raceway_cli")
    user.env["PYTHONPATH"] = str(user.folder / "clone")
    assert user.shell(f'{sys.executable} -c "{IS_COMPILED}"').stdout == "False\n"
    before = user.play("greedy", "greedy")

    source = user.folder / "clone/raceway_cli/games/monza/greedy.py"
    times = source.stat()
    source.write_text(source.read_text().replace("return 0", "return 1"))
    os.utime(source, ns=(times.st_atime_ns, times.st_mtime_ns))
    shutil.rmtree(source.parent / "__pycache__", ignore_errors=True)
    assert user.shell(f'{sys.executable} -c "{IS_COMPILED}"').stdout == "True\n"
    assert "games/monza/greedy.py has changed" in user.run("--version").stdout
    assert user.play("greedy", "greedy") != before


def test_an_interpreted_body_works_under_the_compiled_group(user):
    """That is how Windows runs with a compiler, and the Python under Wine has none."""
    shutil.copytree(ROOT / "raceway_cli", user.folder / "clone/raceway_cli")
    (compiled_body,) = user.folder.glob("clone/raceway_cli/_compiled/system/posix.*")
    compiled_body.unlink()
    clone = {"PYTHONPATH": str(user.folder / "clone")}
    assert user.run("--version", env=clone).stdout.endswith("(compiled)\n")
    field = ROOT / "bots/python", "greedy"
    assert user.play(*field, env=clone) == user.play(*field)
