"""The home: which keeps submitted bots, hand-ins, builds, caches, weights and unnamed results."""

import os
from pathlib import Path

USUAL_HOME = Path(".raceway")


class Home:
    """The home's folders."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("RACEWAY_HOME") or USUAL_HOME)
        self.bots = self.path / "bots"
        self.builds = self.path / "builds"
        self.cache = self.path / "cache"
        self.drafts = self.path / "drafts"
        self.environments = self.path / "environments"
        self.handins = self.path / "handins"
        self.ladders = self.path / "ladders"
        self.replays = self.path / "replays"
        self.results = self.path / "results"
        self.weights = self.path / "weights"

    @property
    def flags(self) -> list[str]:
        """What another command needs in order to use this home."""
        return [] if self.path == USUAL_HOME else [f"--home={self.path.resolve()}"]
