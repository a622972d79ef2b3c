"""The home: where submitted bots, builds, caches, trained weights and unnamed results are kept."""

import os
from pathlib import Path

from raceway_cli.system.files import unreadable

USUAL_HOME = Path(".raceway")


class Home:
    """The home's folders. `named_weights` are those that the user has asked to be judged by."""

    def __init__(
        self, path: str | Path | None = None, named_weights: str | Path | None = None
    ) -> None:
        self.named_weights = None if named_weights is None else Path(named_weights)
        if self.named_weights and not os.path.exists(self.named_weights):
            raise unreadable(self.named_weights, FileNotFoundError())
        self.path = Path(path or os.environ.get("RACEWAY_HOME") or USUAL_HOME)
        self.bots = self.path / "bots"
        self.builds = self.path / "builds"
        self.cache = self.path / "cache"
        self.drafts = self.path / "drafts"
        self.environments = self.path / "environments"
        self.replays = self.path / "replays"
        self.results = self.path / "results"
        self.weights = self.path / "weights"
