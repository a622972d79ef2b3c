"""Lines in, and whole files out."""

import pytest

from raceway_cli.errors import BadInput
from raceway_cli.system.files import MAX_LINE, read_lines, write_whole
from raceway_cli.text import printable


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_lines_keep_their_numbers_without_blanks_or_marks(tmp_path, encoding):
    (tmp_path / "a").write_bytes("one \r\n\r\n\ufefftwö\n\x1a".encode(encoding))
    assert list(read_lines(tmp_path / "a")) == [(1, "one"), (3, "twö")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"caf\xe9", "save the file as UTF-8"), (b"x" * (MAX_LINE + 1), "limit of 1 MiB")],
    ids=["latin-1", "long"],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "a").write_bytes(b"fine\n" + line)
    with pytest.raises(BadInput, match=f"a:2: .*{cause}"):
        list(read_lines(tmp_path / "a"))


def test_a_missing_file_suggests_its_neighbour(tmp_path):
    (tmp_path / "games.jsonl").touch()
    with pytest.raises(BadInput, match=r"no such file; did you mean 'games\.jsonl'"):
        list(read_lines(tmp_path / "game.jsonl"))


def test_a_file_is_replaced_whole_and_leaves_no_draft(tmp_path):
    path = tmp_path / "new" / "a"
    write_whole(path, b"old")
    with path.open("rb") as reader:
        write_whole(path, b"new")
        assert (reader.read(), path.read_bytes()) == (b"old", b"new")
    assert list(path.parent.iterdir()) == [path]


def test_a_folder_is_no_place_to_write(tmp_path):
    with pytest.raises(BadInput, match="cannot write a file there"):
        write_whole(tmp_path, b"")


def test_terminal_escapes_are_spelt_out():
    assert printable("é\x1b[2J\n") == "é\\x1b[2J\\n"


def test_a_joiner_is_spelt_out_only_where_no_script_needs_it():
    for name in ("👩\u200d🔧", "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"):
        assert printable(name) == name
    assert printable("\u200dKim\u200c") == "\\u200dKim\\u200c"
    assert printable("é\u200d\u200d\u202e") == "é\u200d\\u200d\\u202e"
