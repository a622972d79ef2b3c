"""The manual's contest and season, run as they are written."""

import re
import shlex
import sys

import pytest

from tests.planning import platforms
from tests.planning.course import hand_in, script
from tests.user import ROOT, need_sandbox


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def run_all(user, commands):
    seed = ""
    for command in commands:
        done = user.run(*shlex.split(command.replace("SEED", seed))[1:])
        if re.fullmatch(r"raceway seed \S+ --reveal", command):
            seed = done.stdout.strip()


def hand_in_spies(user, names):
    """Entries that do not start if they can see the organiser's folder."""
    for move, name in enumerate(names):
        looking = f"import os\nassert not os.path.exists({str(user.folder)!r})\n"
        hand_in(user, name, looking + script(move))


def test_the_examples_need_no_safety_key_and_no_redirection():
    for name in ("contests.md", "course.md", "seasons.md"):
        assert not [block for block in blocks(page(name), "yaml") if "sandbox" in block]
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("raceway_cli/cli/*.py")]:
        assert not re.findall(r" > [\w-]+\.[a-z]{3}", path.read_text(encoding="utf-8"))


def test_the_contest(user):
    need_sandbox()
    text = page("contests.md")
    user.write("cup.yaml", blocks(text, "yaml")[0])
    hand_in_spies(user, ["ada.py", "bob.py"])
    run_all(user, blocks(text, "sh")[0].splitlines())
    published = (user.folder / "cup.html").read_text(encoding="utf-8")
    assert "3 bots" in published and "Unranked" not in published


@pytest.mark.slow
def test_the_season_and_its_final(user):
    need_sandbox()
    text = page("seasons.md")
    season, _, final = blocks(text, "yaml")
    user.write("season.yaml", season)
    user.write("final.yaml", final)
    more = "10013,Three,entries/*_10013_*\n10014,Four,entries/*_10014_*\n"  # for a final of four
    user.write("roster.csv", blocks(text, "csv")[0] + more)
    hand_in_spies(user, [f"x_{id}_bot.py" for id in range(10011, 10015)])
    run_all(user, re.findall(r"`(raceway [^`]*)`", text.partition("## Entrants")[0]))
    run_all(user, blocks(text, "sh")[0].splitlines())
    marks = (user.folder / "marks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert len(marks) == 6 and all(row.endswith(",,") for row in marks[1:])
    assert "4 bots" in (user.folder / "public/final/index.html").read_text(encoding="utf-8")


def test_the_advice_for_dask_gives_one_game_to_a_core(user):
    words = shlex.split(re.search(r"^dask worker (.*?) +#", page("performance.md"), re.M)[1])
    sixteen_cores = """
import dask.system
dask.system.CPU_COUNT = 16
from distributed.cli import dask_worker

class Nanny:
    def __init__(self, *_, nthreads, **__):
        print(nthreads, flush=True)

dask_worker.Nanny = Nanny
dask_worker.main()
"""
    worker = user.start(
        "-c", sixteen_cores, "tcp://127.0.0.1:1", *words[1:], program=[sys.executable]
    )
    assert worker.communicate(timeout=60)[0].split() == ["1"] * 16


@pytest.mark.slow
def test_the_course(user):
    need_sandbox()
    text = page("course.md")
    files = platforms.canvas(platforms.CLASS[:3])
    user.write("gradebook.csv", files["list.csv"])
    user.write("submissions.zip", files["download-0.zip"])
    user.write("course.yaml", blocks(text, "yaml")[0].replace("deals: 200", "deals: 20"))
    run_all(user, blocks(text, "sh")[0].replace("\\\n", "").splitlines())
    filled = (user.folder / "filled.csv").read_text(encoding="utf-8-sig").splitlines()
    assert all(5 <= float(row.rpartition(",")[2]) < 6 for row in filled[3:6])
    assert len(list(user.folder.glob("feedback/*.html"))) == 3
    assert (user.folder / "kit/README.md").is_file()
