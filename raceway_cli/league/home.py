"""The home: where submitted bots, builds, caches and unnamed results are kept."""

import os
from pathlib import Path

USUAL_HOME = Path(".raceway")


class Home:
    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("RACEWAY_HOME") or USUAL_HOME)
        self.bots = self.path / "bots"
        self.builds = self.path / "builds"
        self.cache = self.path / "cache"
        self.replays = self.path / "replays"
        self.results = self.path / "results"
