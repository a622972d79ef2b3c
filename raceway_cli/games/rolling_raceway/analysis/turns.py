"""Where a turn without cards can end, with all the extra rolls that it may earn."""

from collections import defaultdict
from heapq import heappop, heappush

from raceway_cli.engine.evaluator import Unsolved
from raceway_cli.games.rolling_raceway.analysis.totals import MAX_TOTALS, countable, totals
from raceway_cli.games.rolling_raceway.track import Track

MAX_LANDINGS = 200_000  # the goal, times the totals of a roll
MAX_HOPS = 2_000_000

Ends = dict[tuple[int, int], float]
"""The chance of each progress, up to the goal, together with the turns then to miss."""


def ends_of_turn(track: Track, progress: int, owed: int = 1, made: int = 0) -> tuple[Ends, int]:
    """How a turn ends that has `made` so many rolls and is `owed` more, and the hops looked at."""
    ends: Ends = defaultdict(float)
    rolling, hops = {(progress, 0, owed): 1.0}, 0
    while rolling:
        rolled: dict[tuple[int, int, int], float] = defaultdict(float)
        for (start, skips, due), so_far in rolling.items():
            for total, chance in totals(track.dice, track.sides):
                landing = track.land(start, total, None, False)
                left = track.rolls_owed(due - 1, made, total, landing)
                if landing.progress >= track.goal:
                    ends[track.goal, 0] += so_far * chance
                elif left:
                    rolled[landing.progress, skips + landing.skip, left] += so_far * chance
                else:
                    ends[landing.progress, skips + landing.skip] += so_far * chance
                hops += len(landing.hops)
            _check_work(hops)
        rolling, made = rolled, made + 1
    return ends, hops


def all_turns(track: Track) -> list[Ends]:
    """The ends of a turn from each progress short of the goal. Raises Unsolved."""
    check_size(track)
    track = Track(track.rules, track.board)  # its table of landings is not worth keeping
    turns, work = [], 0
    for progress in range(track.goal):
        ends, hops = ends_of_turn(track, progress)
        turns.append(ends)
        _check_work(work := work + hops)
    return turns


def fewest_turns(turns: list[Ends]) -> int | None:
    """The turns to the goal with the luckiest dice, by Dijkstra's method. None if it cannot be."""
    queue, settled = [(0, 0)], set()
    while queue:
        taken, progress = heappop(queue)
        if progress == len(turns):
            return taken
        if progress not in settled:
            settled.add(progress)
            for end, skips in turns[progress]:
                heappush(queue, (taken + 1 + skips, end))
    return None


def check_size(track: Track) -> None:
    """Raise Unsolved if there are too many rolls to go through."""
    rules, goal = track.rules, track.goal
    if not countable(rules.dice, rules.sides):
        raise Unsolved(f"the dice have more than {MAX_TOTALS} totals")
    if goal * (count := len(totals(rules.dice, rules.sides))) > MAX_LANDINGS:
        raise Unsolved(
            f"{goal:,} squares to the goal times {count} totals are over the limit of "
            f"{MAX_LANDINGS:,}"
        )


def _check_work(hops: int) -> None:
    if hops > MAX_HOPS:
        raise Unsolved("the board's chains of moves and extra rolls are too long")
