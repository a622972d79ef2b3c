"""Later releases keep two promises: programs go on working, and stored files open whole.

Each folder in releases/ was written by `record.py` from one release. Never edit one to pass a test.
"""

import json
import shutil

import pytest

from tests.promises.observe import RELEASES


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request):
    return request.param


@pytest.fixture
def recorded(release):
    """A function that reads one of the release's records."""
    return lambda name: json.loads((release / f"{name}.json").read_text())


@pytest.fixture
def files(release, tmp_path):
    """A copy of the files that the release stored."""
    return shutil.copytree(release / "files", tmp_path / "files")
