"""Nothing in the current folder is imported by raceway, since that is where bots are kept."""

import os
import subprocess
import sys

import pytest

from tests.user import PYTHON_STARTER, ROOT, bots

TOURNAMENT = ("tournament", *bots("greedy", "random"), "--deals", "2", "--out", "r.db")
TRAP = "open(__file__ + '.imported', 'w').close()\nraise SystemExit('imported ' + __file__)\n"


@pytest.fixture
def traps(user):
    """Modules that leave a mark when they are imported."""
    for name in ("random", "select", "typing", "signal", "multiprocess", "msgspec", "numpy"):
        user.write(f"{name}.py", TRAP)
    yield
    assert not list(user.folder.glob("*.imported"))


def python(user, *words):
    done = subprocess.run(
        [sys.executable, *words], cwd=user.folder, env=user.env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.usefixtures("traps")
def test_workers_import_nothing_from_the_current_folder(user):
    user.run(*TOURNAMENT)
    assert user.stored() == 4


@pytest.mark.usefixtures("traps")
def test_python_dash_m_imports_nothing_from_the_current_folder(user):
    python(user, "-m", "raceway_cli", *TOURNAMENT)
    assert user.stored() == 4


@pytest.mark.usefixtures("traps")
def test_a_served_builtin_imports_nothing_from_the_current_folder(user):
    user.write("raceway_cli.py", TRAP)
    user.run("bot", "check", "greedy")


def test_the_workers_of_a_script_import_nothing_from_its_folder(user):
    # The script's own Python does search there, so the traps are laid after a first run.
    script = f"""
from pathlib import Path
import raceway_cli

raceway_cli.run_tournament(bots=["greedy", "random"], deals=1, out="first.db")
from multiprocess import resource_tracker
resource_tracker._resource_tracker._stop()
for name in ("random", "select", "msgspec", "multiprocess"):
    Path(name + ".py").write_text({TRAP!r})
raceway_cli.run_tournament(bots=["greedy", "random"], deals=2, out="r.db")
"""
    python(user, user.write("script.py", script))
    assert user.stored() == 4
    assert not list(user.folder.glob("*.imported"))


@pytest.mark.parametrize("env", [{}, {"PYTHONSAFEPATH": "1"}])
def test_a_python_bot_finds_its_own_modules(user, env):
    user.write("mine/brain.py", (ROOT / PYTHON_STARTER / "bot.py").read_text())
    user.write("mine/bot.py", "import runpy\nrunpy.run_module('brain', run_name='__main__')\n")
    user.write("mine/bot.yaml", "run: python3 bot.py\n")
    user.run("tournament", *bots("./mine", "random"), "--deals", 1, "--out", "r.db", env=env)
    assert [game["faults"] for game in user.games()] == [[], []]


@pytest.mark.parametrize(
    ("sabotage", "reason"),
    [
        ("sys.modules['msgspec'] = None", "ModuleNotFoundError: import of msgspec halted"),
        ("os._exit(7)", "exited with status 7"),
    ],
)
def test_a_worker_that_cannot_start_says_why(user, sabotage, reason):
    only_in_workers = f"import os, sys\nif '--multiprocessing-fork' in sys.orig_argv: {sabotage}"
    site = user.write("site/sitecustomize.py", only_in_workers).parent
    search = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    stderr = user.run(*TOURNAMENT, status=1, env={"PYTHONPATH": search}).stderr
    assert "a worker cannot start: " in stderr
    assert reason in stderr
