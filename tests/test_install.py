"""The product as it reaches a newcomer: a fresh clone, a wheel, a git URL."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.user import ROOT, UNRULY, need

pytestmark = pytest.mark.slow

COMPILED = "raceway_cli/_compiled"


@pytest.fixture
def clone(user):
    """The working tree as a repository of its own. Of all that git ignores, it has only the
    compiled modules, which spares compiling them again: `.ci/run` checks that a clone does so."""
    need("git")
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True)
    if names.returncode:
        pytest.skip("this is not a git checkout")
    for name in filter(None, names.stdout.split("\0")):
        if (ROOT / name).is_file():
            (user.folder / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, user.folder / "clone" / name)
    succeed(
        user,
        "cd clone && git init -q && git add -A && "
        "git -c user.name=test -c user.email=test@example.org commit -qm test",
    )
    if (ROOT / COMPILED).is_dir():
        shutil.copytree(ROOT / COMPILED, user.folder / "clone" / COMPILED)
    return user.folder / "clone"


def succeed(user, command):
    # Compiling takes minutes when other tests share the cores. This limit only ends a hang.
    done = user.shell(command, patience=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_readmes_commands_run_in_a_fresh_clone(user, clone):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    lines = [line for line in "".join(blocks).splitlines() if not line.startswith("scripts/test")]
    assert lines[0].startswith("scripts/run tournament tournaments/demo.yaml")
    user.write("readme.sh", "\n".join(lines))
    printed = succeed(user, "cd clone && bash -e ../readme.sh")
    assert "(compiled)" in succeed(user, "clone/scripts/run --version")
    assert re.search(r"\d +starter .* 0\n", printed)
    assert re.search(r"\d +mybot .* 0\n", printed)


@pytest.mark.parametrize("source", ["wheel", "git URL, with no compiler"])
def test_an_installed_copy_works_outside_the_checkout(user, clone, source):
    succeed(user, f"{sys.executable} -m venv --without-pip env")
    pip = f"{sys.executable} -m pip --quiet"
    if source == "wheel":
        succeed(user, f"{pip} wheel --no-deps --wheel-dir dist ./clone")
    else:
        user.env["CC"] = "no-such-compiler"
    package = "dist/*.whl" if source == "wheel" else f"git+file://{clone}"
    succeed(user, f"{pip} --python env/bin/python install --no-compile {package}")
    succeed(user, f"{pip} --python env/bin/python install clone/docs/examples/raceway-pig")
    shutil.rmtree(clone)

    raceway = "env/bin/raceway"
    assert ("(compiled)" if source == "wheel" else "(interpreted") in succeed(
        user, f"{raceway} --version"
    )
    user.write("first.py", UNRULY.read_text())
    pig = "--rules pig --bot first.py --bot greedy --workers 2 --deals 20 --set max_rounds=30"
    assert re.search(r"2 +first .* 40 +0\n", succeed(user, f"{raceway} tournament {pig}"))
    assert "Round 1" in succeed(user, f"{raceway} play --replay game.json")
    assert "200 games" in succeed(user, f"{raceway} tournament --bot greedy --bot random")
    succeed(user, f"{raceway} bot new python mine && {raceway} play mine greedy")
    succeed(user, f"{raceway} replay game.json --html game.html")
    refusal = user.shell(f"{raceway} tournament --bot greedy --bot random --cluster 127.0.0.1:0")
    assert ".[cluster]" in refusal.stderr
