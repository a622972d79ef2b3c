"""What a person's prompt knows of a game: the moves worth listing, and how people say them."""

from typing import Any

from raceway_cli.engine.decision import Decision

SHORT_LIST = 6


class Menu:
    """Offers the first few moves, to be typed by number or as described. A game can do better."""

    def sensible(self, decision: Decision) -> list[int]:
        """The indices of the few legal moves that are offered unasked."""
        return list(range(min(len(decision.legal), SHORT_LIST)))

    def spellings(self, move: Any) -> list[str]:
        """The ways to type a move, the plainest first. Several moves may share one."""
        return []

    def remark(self, decision: Decision, move: Any) -> str:
        """What to add to a move's description."""
        return ""

    def narrowed(self, decision: Decision, fitting: list[int]) -> list[int]:
        """Of several moves that fit what was typed, those that could have been meant."""
        return fitting
