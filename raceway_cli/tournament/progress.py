"""How a long job tells its user what it is doing."""


class Progress:
    """Tells nobody. The command line has one that draws a bar."""

    def say(self, text: str) -> None:
        """A line of news, or a warning."""

    def update(self, done: int, total: int | None, note: str = "") -> None:
        """`done` of `total` games are stored. The first call says where this run began."""

    def finish(self) -> None:
        """No update will follow."""
