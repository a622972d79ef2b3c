import os
import re
import tempfile
from functools import partial
from pathlib import Path

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.system import output_folder
from raceway_cli.system.output_folder import file_names


@pytest.fixture
def drafts(tmp_path_factory):
    return tmp_path_factory.mktemp("drafts")


@pytest.fixture
def fill(drafts):
    return partial(output_folder.fill, drafts_folder=drafts)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != ".raceway-site")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_names_are_safe_and_distinct_on_any_system():
    odd = ["Ada", "ada", "CON", "nul.x", "../up", "a/b", "a b", "a?b", "Zoë", "李", "王", "-rf", ""]
    names = file_names([*odd, "w" * 300, "s1234", "Kim.v2"])
    assert len({name.lower() for name in names.values()}) == len(odd) + 3
    for text in (*odd, "w" * 300):
        assert re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9-]{0,39}~[0-9a-f]{12}", names[text])
    assert (names["s1234"], names["Kim.v2"], names["Zoë"][:4]) == ("s1234", "Kim.v2", "Zoe~")


def test_filling_again_drops_stale_files_and_keeps_the_users(fill, tmp_path):
    fill("site", tmp_path, [("index.html", b"1"), ("bots/a.html", b"a"), ("games/1.html", b"g")])
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "bots/notes.html").write_bytes(b"mine")
    assert fill("site", tmp_path, [("index.html", b"22")]) == 2
    assert contents(tmp_path) == {"index.html": b"22", "CNAME": b"mine", "bots/notes.html": b"mine"}
    assert not (tmp_path / "games").exists()


def test_a_file_of_the_users_is_never_replaced(fill, tmp_path):
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(BadInput, match=r"has index\.html, which `raceway site` did not write"):
        fill("site", tmp_path, [("bots/a.html", b"a"), ("index.html", b"1")])
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_failure_halfway_leaves_the_old_files(fill, tmp_path):
    def files():
        yield "index.html", b"new"
        raise BadInput("damaged")

    fill("site", tmp_path, [("index.html", b"old")])
    with pytest.raises(BadInput, match="damaged"):
        fill("site", tmp_path, files())
    assert contents(tmp_path) == {"index.html": b"old"}


def test_the_drafts_of_a_killed_run_are_removed(fill, drafts, tmp_path):
    def files():
        yield "index.html", b"old"
        rooms.extend(path for path in drafts.iterdir() if path.is_dir())

    rooms = []
    fill("site", tmp_path, files())
    rooms[0].mkdir()
    (rooms[0] / "0").write_bytes(b"stale")
    fill("site", tmp_path, [("index.html", b"1")])
    assert contents(tmp_path) == {"index.html": b"1"} and contents(drafts) == {}


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="it needs a second file system")
def test_drafts_may_lie_on_another_file_system(tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as drafts:
        output_folder.fill("site", tmp_path, [("bots/a.html", b"a")], Path(drafts))
    assert contents(tmp_path) == {"bots/a.html": b"a"}


@pytest.mark.parametrize("line", ["../kept", "bots/../../kept", ".git/config"])
def test_a_list_that_leads_elsewhere_deletes_nothing(line, fill, tmp_path):
    (tmp_path / "kept").touch()
    (tmp_path / "site").mkdir()
    (tmp_path / "site/.raceway-site").write_text(line)
    with pytest.raises(BadInput, match="no file that raceway writes"):
        fill("site", tmp_path / "site", [])
    assert (tmp_path / "kept").exists()
