"""How a game went, for a board's designer: who led when, and how close it was.

It rests on `Setup.progress` as each round ends, so it works for any game.
"""

from itertools import pairwise

from raceway_cli.engine.position import Position


class Course:
    """The course of one game. Show it every position with `see`, and then read its figures."""

    def __init__(self) -> None:
        self._leaders: list[int | None] = []  # as each round ends; None if the lead is shared

    def see(self, position: Position) -> None:
        """Note the leader of each round that has ended since the last position."""
        ended = position.round if position.outcome else position.round - 1
        if ended > len(self._leaders):
            self._leaders += [_sole_leader(position)] * (ended - len(self._leaders))

    def figures(self, end: Position) -> dict[str, float]:
        """The game's `lead_changes`, `comebacks` and `margin`. A car alone has none."""
        if end.players == 1:
            return {}
        self.see(end)
        leaders = [seat for seat in self._leaders if seat is not None]
        halfway = self._leaders[end.round // 2 - 1] if end.round > 1 else None
        progress = sorted(_progress(end).values())
        return {
            "lead_changes": sum(before != after for before, after in pairwise(leaders)),
            "comebacks": halfway is not None and not end.win_shares()[halfway],
            "margin": progress[-1] - progress[-2] if len(progress) > 1 else 0,
        }


def _progress(position: Position) -> dict[int, int]:
    racing = [seat for seat in range(position.players) if not position.is_out(seat)]
    return {seat: position.setup.progress(position, seat) for seat in racing}


def _sole_leader(position: Position) -> int | None:
    if position.outcome:  # where the rules may break a tie
        shares = position.win_shares()
        return shares.index(1) if 1 in shares else None
    progress = _progress(position)
    most = max(progress.values())
    leaders = [seat for seat in progress if progress[seat] == most]
    return leaders[0] if len(leaders) == 1 else None
