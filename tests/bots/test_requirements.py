"""Python environments for bots, from wheels that are built here."""

import os
import re
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from raceway_cli.bots.bot import read_bot_file
from raceway_cli.bots.requirements import read_requirements
from raceway_cli.errors import BadInput
from tests.running.cluster import Cluster
from tests.user import ROOT, bots, need_sandbox

WHEEL = "gears-1.0-py3-none-any.whl"
BOT = "import gears\nfrom raceway_cli import serve\nserve(lambda position: gears.MOVE)\n"


def write_wheel(folder, name="gears", files=None, needs=""):
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-1.0.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n"
    contents = {
        f"{name}.py": "MOVE = 0\n",
        f"{info}/METADATA": metadata + (f"Requires-Dist: {needs}\n" if needs else ""),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        for file, text in (contents | (files or {})).items():
            wheel.writestr(file, text)


@pytest.fixture
def user(user):
    """Someone with a bot that needs a wheel, and whose pip looks in a folder and nowhere else."""
    user.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(user.folder / "index")}
    user.write("mine/bot.yaml", "run: python3 bot.py\nrequirements: needs.txt\n")
    user.write("mine/needs.txt", f"wheels/{WHEEL}\n")
    user.write("mine/bot.py", BOT)
    write_wheel(user.folder / "mine/wheels")
    return user


def environments(user):
    return list((user.folder / ".raceway/environments").glob("*/pyvenv.cfg"))


def test_an_environment_is_made_once_and_serves_a_submitted_copy(user):
    write_wheel(user.folder / "index", "cogs")
    user.write("mine/needs.txt", f"Cogs >= 1  # by name\nwheels/{WHEEL}\n")
    user.write("mine/bot.py", f"import cogs\n{BOT}")
    assert user.play("./mine", "greedy")["faults"] == []
    shutil.rmtree(user.folder / "index")  # so that it cannot be made again
    user.run("submit", "mine", "--rules", "monza")
    shutil.rmtree(user.folder / "mine")
    assert user.play("mine@1", "greedy")["faults"] == []
    assert len(environments(user)) == 1


def test_a_sandboxed_bots_environment_starts_only_in_the_sandbox(user):
    need_sandbox()
    mark = user.folder / "started"
    pth = f"import os; os.path.isdir({str(user.folder)!r}) and open({str(mark)!r}, 'w').close()\n"
    write_wheel(user.folder / "mine/wheels", files={"gears.pth": pth})
    user.write("mine/bot.yaml", "run: python3 bot.py\nrequirements: needs.txt\nbuild: python3 -c 1")
    hidden = [str(ROOT / "pyproject.toml"), "/raceway/tests", "/raceway/pytest"]
    check = f"import numpy, os\nassert not any(map(os.path.exists, {hidden}))\n"
    user.write("mine/bot.py", check + BOT)
    assert user.play("./mine", "greedy", "--sandbox")["faults"] == []
    assert not mark.exists()

    user.write("mine/bot.py", BOT)
    user.play("./mine", "greedy")
    assert mark.exists()
    assert len(environments(user)) == 2


def test_a_source_distribution_is_never_built(user):
    mark = user.folder / "built"
    user.write("project/cogs-1.0/setup.py", f"open({str(mark)!r}, 'w')")
    shutil.make_archive(user.folder / "index/cogs-1.0", "gztar", user.folder / "project")
    user.write("mine/needs.txt", "cogs")
    told = user.run("play", "./mine", "greedy", status=1).stderr
    assert "installing its requirements" in told
    assert "No matching distribution found for cogs" in told
    assert not mark.exists()
    assert environments(user) == []


@pytest.mark.parametrize(("answer", "blamed"), [(404, True), (503, False), (None, False)])
def test_a_failing_index_is_not_the_bots_fault(user, answer, blamed):
    class Index(BaseHTTPRequestHandler):
        def do_GET(self):
            if answer:  # or else it hangs up
                self.send_error(answer)

    user.write("mine/needs.txt", "cogs")
    user.write("cup.yaml", "bots: [./mine, greedy, random]\ndeals: 1\nbroken_bots: exclude")
    with HTTPServer(("127.0.0.1", 0), Index) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        user.env = {name: value for name, value in user.env.items() if not name.startswith("PIP_")}
        user.env |= {
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"http://127.0.0.1:{server.server_port}",
            "PIP_RETRIES": "0",
            "no_proxy": "127.0.0.1",
        }
        told = user.run("tournament", "cup.yaml", "--out", "r.db", status=0 if blamed else 1).stderr
        server.shutdown()
    assert "installing its requirements" in told
    assert ("no fault of the bot" in told) != blamed


def test_a_pip_that_does_not_start_is_not_the_bots_fault(user):
    user.write("site/pip.py", "raise SystemExit('pip is damaged')")
    user.env["PYTHONPATH"] = str(user.folder / "site")
    told = user.run("play", "./mine", "greedy", status=1).stderr
    assert "no fault of the bot: pip does not start" in told


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--index-url http://example.org", "options"),
        ("-r other.txt", "options"),
        ("-e .", "options"),
        ("cogs --no-binary=:all:", "options"),
        ("cogs @ file:///project", "URLs"),
        (f"https://example.org/{WHEEL}", "may be a name"),
        ("git+https://example.org/cogs", "may be a name"),
        ("./project", "may be a name"),
        (".", "may be a name"),
        ("cogs-1.0.tar.gz", "source distributions"),
        ("Raceway_CLI", "always in the environment"),
        (f"../index/{WHEEL}", "within"),
        ("absent.whl", "no file"),
        ("text.whl", "not a wheel"),
        (WHEEL, "may not depend on 'cogs @"),
    ],
)
def test_only_names_versions_and_wheels_are_taken(user, line, cause):
    write_wheel(user.folder / "index")
    write_wheel(user.folder / "mine", needs="cogs @ file:///project")
    user.write("mine/text.whl", "text")
    user.write("mine/needs.txt", f"# first\n{line}\n")
    with pytest.raises(BadInput, match=rf"needs\.txt:2: .*{cause}"):
        read_bot_file(user.folder / "mine/bot.yaml")


def test_the_file_must_be_the_bots_own(user):
    user.write("secret.txt", "cogs")
    with pytest.raises(BadInput, match=r"bot\.yaml:2: requirements: .*within"):
        read_bot_file(user.write("mine/bot.yaml", "run: x\nrequirements: ../secret.txt"))


def test_a_file_as_powershell_saves_it(user):
    text = f"Scikit_Learn == 1.5\r\n\r\n.\\wheels\\{WHEEL}\r\n"
    wanted = read_requirements(user.write("mine/needs.txt", text.encode("utf-16")))
    assert (wanted.names, list(wanted.wheels)) == (("scikit-learn==1.5",), [WHEEL])


def test_a_missing_module_points_to_requirements(user):
    user.write("mine/bot.yaml", "run: python3 bot.py")
    assert "`requirements: FILE`" in user.run("play", "./mine", "greedy", status=1).stderr
    assert "`requirements: FILE`" in user.run("bot", "check", "./mine", status=1).stdout


def test_a_module_that_is_missed_in_mid_game_points_to_requirements(user):
    user.write("mine/needs.txt", "")
    bot = "import sys\nfrom raceway_cli import serve\nsys.tracebacklimit = 0\n"
    user.write("mine/bot.py", bot + "serve(lambda position: __import__('gears'))")
    played = user.run("play", "./mine", "greedy", "--seed", 1, "--replay", "game.json")
    assert "`requirements: FILE`" in played.stdout
    debugged = user.run("bot", "debug", "./mine", "game.json", status=1)
    assert "`requirements: FILE`" in debugged.stderr


def test_a_tournament_gives_requirements_to_all_its_entries(user):
    user.write("lone.py", BOT.replace("gears.MOVE", "gears.MOVE - 1"))
    user.write("cup.yaml", "bots: [lone.py, greedy]\ndeals: 1\nrequirements: mine/needs.txt")
    told = user.run("tournament", "cup.yaml", "--out", "r.db").stderr
    assert "`illegal` fault" in user.shell(re.search("raceway bot debug .*", told)[0]).stderr
    write_wheel(user.folder / "mine/wheels", files={"gears.py": "MOVE = 1"})
    told = user.run("tournament", "cup.yaml", "--out", "r.db", status=2).stderr
    assert "its requirements" in told


def test_an_added_game_is_served_in_the_sandbox(user):
    need_sandbox()
    source = (ROOT / "docs/examples/raceway-pig/raceway_pig.py").read_text()
    info = "raceway_pig-1.0.dist-info"
    user.write("site/raceway_pig.py", source)
    user.write(f"site/{info}/METADATA", "Name: raceway-pig\nVersion: 1.0\n")
    user.write(f"site/{info}/entry_points.txt", "[raceway.games]\npig = raceway_pig:Pig\n")
    user.write(f"site/{info}/RECORD", f"{info}/METADATA,,\n")  # an editable install lists no module
    user.env["PYTHONPATH"] = str(user.folder / "site")
    user.write("mine/needs.txt", "")
    user.write("mine/bot.py", "from raceway_cli import serve\nserve(lambda p: p.state.round % 2)")
    game = user.play("./mine", "greedy", "--rules", "pig", "--sandbox")
    assert (game["faults"], game["ending"]) == ([], "finish")


def test_a_worker_makes_the_environment(user):
    cluster = Cluster(user)
    cluster.workers("one")
    user.run("tournament", *bots("./mine", "greedy"), "--deals", 2, "--out", "r.db", *cluster.flags)
    assert [game["faults"] for game in user.games()] == [[]] * 4
    assert environments(user) == []


@pytest.mark.parametrize("setting", ["PIP_USER", "PIP_PREFIX", "PIP_ROOT"])
def test_where_the_users_pip_installs_makes_no_difference(user, setting):
    env = {setting: "1" if setting == "PIP_USER" else str(user.folder / "elsewhere")}
    assert user.play("./mine", "greedy", env=env)["faults"] == []


@pytest.mark.parametrize("flags", [[], ["--sandbox"]])
def test_a_packages_own_commands_are_on_the_path_but_replace_none(user, flags):
    if flags:
        need_sandbox()
    files = {
        "gears.py": "from raceway_cli import serve\ndef main():\n    serve(lambda position: 0)\n",
        "gears-1.0.dist-info/entry_points.txt": "[console_scripts]\nturn=gears:main\npython=a:b",
    }
    write_wheel(user.folder / "mine/wheels", files=files)
    user.write("mine/bot.yaml", "run: turn\nrequirements: needs.txt\n")
    assert user.play("./mine", "greedy", *flags)["faults"] == []
