"""Archives as people make them are played, and those that are unsafe or damaged are refused."""

import gzip
import io
import tarfile
import unicodedata
import zipfile
from pathlib import Path
from random import Random

import pytest

from raceway_cli.bots.archive import MAX_FILES, unpack_file
from raceway_cli.bots.finding import bot_at
from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from tests.user import PYTHON_STARTER, need

SOURCE = Path(PYTHON_STARTER, "bot.py").read_bytes()
BOT = {"mybot/bot.yaml": "run: python3 größe.py".encode(), "mybot/größe.py": SOURCE}


def zipped(entries):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for entry, data in entries.items():
            file.writestr(entry, data)
    return buffer.getvalue()


def tarred(entries, **header):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as file:
        for name, data in entries.items():
            member = tarfile.TarInfo(name)
            for key, value in {"size": len(data), **header}.items():
                setattr(member, key, value)
            file.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def refusal(user, name, data):
    with pytest.raises(BadInput) as error:
        bot_at(user.write(name, data), Home())
    return str(error.value)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("entry.zip", "zip -r entry.zip mybot"),
        ("entry.zip", "zip -r entry.zip mybot ._mybot"),
        ("entry.tar.gz", "tar czf entry.tar.gz mybot ._mybot"),
        ("entry.TGZ", "tar czf entry.TGZ -C mybot ."),
        ("entry.tar", "tar cf entry.tar mybot"),
    ],
)
def test_an_archive_from_the_command_line_plays(user, name, command):
    need(command.split()[0])
    for path, data in {**BOT, "._mybot": b"attributes"}.items():
        user.write(path, data)
    assert user.shell(command).returncode == 0
    game = user.play(name, "greedy")
    assert (game["bots"], game["faults"]) == (["entry", "greedy"], [])


@pytest.mark.parametrize(
    "stored",
    [unicodedata.normalize("NFD", "größe").encode(), "größe".encode("cp850")],
    ids=["Finder", "Explorer"],
)
def test_a_zip_that_does_not_say_how_its_names_are_encoded(user, stored):
    stand_in = "Q" * len(stored)
    data = zipped({name.replace("größe", stand_in): data for name, data in BOT.items()})
    user.write("entry.zip", data.replace(stand_in.encode(), stored))
    assert user.play("entry.zip", "greedy")["faults"] == []


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz"])
def test_a_tar_keeps_run_bits_and_leaves_out_a_venv(user, compression):
    user.write("work/mybot/bot.yaml", "run: ./go")
    user.write("work/mybot/go", "", executable=True)
    (user.folder / "work/mybot/.venv").symlink_to("elsewhere")
    path = user.folder / f"entry.tar.{compression}"
    with tarfile.open(path, f"w:{compression}") as file:
        file.add(user.folder / "work", "work")
    files = Path(bot_at(path, Home()).folder).iterdir()
    assert {f.name: f.stat().st_mode & 0o777 for f in files} == {"bot.yaml": 0o644, "go": 0o755}


def test_a_lone_script_is_still_found_after_it_has_written_notes(user):
    path = user.write("entry.zip", zipped({"bot.py": SOURCE}))
    bot = bot_at(path, Home())
    Path(bot.folder, "notes.txt").touch()
    assert bot_at(path, Home()) == bot
    assert Path(bot.folder, "notes.txt").exists()


@pytest.mark.parametrize(("name", "pack"), [("a.zip", zipped), ("a.tar", tarred)])
@pytest.mark.parametrize(
    "entry", ["../../../../escaped", "a/../../escaped", "..\\escaped", "ABSOLUTE"]
)
def test_an_archive_cannot_write_outside_its_folder(user, name, pack, entry):
    entry = entry.replace("ABSOLUTE", str(user.folder / "escaped"))
    assert "outside" in refusal(user, name, pack({"bot.yaml": b"run: x", entry: b"gotcha"}))
    assert not list(user.folder.rglob("escaped"))


def test_a_zip_may_hold_no_link(user):
    link = zipfile.ZipInfo("out")
    link.external_attr = 0o120777 << 16
    data = zipped({link: str(user.folder), "out/escaped": "gotcha"})
    assert "is a link" in refusal(user, "a.zip", data)


@pytest.mark.parametrize("kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.FIFOTYPE])
def test_a_tar_may_hold_only_plain_files(user, kind):
    data = tarred({"out": b""}, type=kind, linkname=str(user.folder))
    assert "only plain files" in refusal(user, "a.tar", data)


def test_a_zip_cannot_unpack_past_the_limit(user):
    with (
        zipfile.ZipFile(user.folder / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file,
        file.open("zeros", "w") as entry,
    ):
        for _ in range(257):
            entry.write(bytes(1 << 20))
    assert "limit of 256 MiB" in user.run("submit", "a.zip", status=2).stderr
    assert not list(user.folder.rglob("zeros"))


def test_a_tar_cannot_unpack_past_the_limits(user):
    ten_gibibytes = gzip.compress(bytes(1 << 20)) * 10_240
    assert "limit of 256 MiB" in refusal(user, "a.tgz", ten_gibibytes)
    sparse = {"GNU.sparse.map": "0,0", "GNU.sparse.size": str(1 << 40)}
    assert "limit of 256 MiB" in refusal(user, "a.tar", tarred({"a": b""}, pax_headers=sparse))
    many = tarred({"a": b""})[:512] * (MAX_FILES + 1)
    assert "limit of 10,000" in refusal(user, "a.tar", many)
    assert "too long" in refusal(user, "a.tar", tarred({"a" * 100_000: b""}))


def test_a_zip_that_lies_about_its_size_is_refused(user):
    data = bytearray(zipped({"zeros": bytes(1 << 20)}))
    size_in_directory = data.rindex(b"PK\x01\x02") + 24
    data[size_in_directory : size_in_directory + 4] = (10).to_bytes(4, "little")
    with pytest.raises(BadInput, match="not a zip archive that can be read"):
        unpack_file(user.write("a.zip", bytes(data)), user.folder / "out")
    assert (user.folder / "out/zeros").stat().st_size <= 10


def test_a_tar_that_is_cut_between_two_files_is_refused(user):
    assert "cut short" in refusal(user, "a.tar", tarred(BOT)[:1024])


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.zip", zipped(BOT)), ("a.tgz", gzip.compress(tarred(BOT), mtime=0))],
    ids=["zip", "tar"],
)
def test_a_flipped_bit_is_refused_or_harmless(user, name, data):
    rng, refused = Random(name), 0
    for run in range(200):
        flipped, out = bytearray(data), user.folder / str(run)
        flipped[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        try:
            unpack_file(user.write(name, bytes(flipped)), out)
        except BadInput:
            refused += 1
        else:
            assert {path: (out / path).read_bytes() for path in BOT} == BOT
    assert 0 < refused < 200


def test_another_kind_of_archive_is_named_as_such(user):
    assert "use .zip or .tar.gz" in refusal(user, "entry.7z", b"7z")


def test_a_tar_of_many_long_headers_is_refused_before_they_are_all_in_memory(user):
    names = dict.fromkeys(map(str, range(3000)), b"")
    data = gzip.compress(tarred(names, pax_headers={"comment": "x" * 15_000}), 1)
    assert "header is too long" in refusal(user, "a.tgz", data)
