"""The home: which keeps submitted bots, hand-ins, builds, weights and unnamed results."""

import os
from functools import cached_property
from pathlib import Path

USUAL_HOME = Path(".raceway")


class Home:
    """The home's folders."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.path = Path(path or os.environ.get("RACEWAY_HOME") or USUAL_HOME)
        self.bots = self.path / "bots"
        self.builds = self.path / "builds"
        self.drafts = self.path / "drafts"
        self.environments = self.path / "environments"
        self.handins = self.path / "handins"
        self.ladders = self.path / "ladders"
        self.replays = self.path / "replays"
        self.results = self.path / "results"
        self.weights = self.path / "weights"

    @cached_property
    def cache(self) -> Path:
        """Where solutions and tables are kept. They are the same in every home, so all share it."""
        from platformdirs import user_cache_path

        return Path(os.environ.get("RACEWAY_CACHE") or user_cache_path("raceway", False) / "tables")

    @property
    def flags(self) -> list[str]:
        """What another command needs in order to use this home."""
        return [] if self.path == USUAL_HOME else [f"--home={self.path.resolve()}"]
