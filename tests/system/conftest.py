import sys

import pytest


@pytest.fixture(params=["linux", "portable"] if sys.platform == "linux" else [sys.platform])
def each_body(request, user):
    """On Linux, runs a test a second time with only the calls that macOS has too."""
    if request.param == "portable":
        user.env["RACEWAY_PORTABLE"] = "1"
