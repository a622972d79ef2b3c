"""What `validate` warns of on a Monza board."""

from collections.abc import Iterator

from raceway_cli.games.monza.board import MonzaBoard
from raceway_cli.games.monza.rules import TIRE, MonzaRules
from raceway_cli.text import abridged, counted


def flaws(board: MonzaBoard, rules: MonzaRules) -> Iterator[str]:
    """Every color is on the dice and no space is a dead end, so only time can stop a game."""
    steps = _fewest_steps(board)
    # The space just behind one that can be reached is in play too: a bump sends a car there.
    unreachable = [
        f"space {index} of lane {number} ({space.color})"
        for number, lane in enumerate(board.lanes(), 1)
        for index, space in enumerate(lane, 1)
        if space.color != TIRE and not any(each.id in steps for each in lane[index - 1 : index + 1])
    ]
    if unreachable:
        yield f"no car can drive onto {abridged(unreachable)}: no path from the start leads there"

    a_round = rules.dice + rules.turbo_dice + (rules.players.max if rules.bonus_move else 0)
    most = rules.max_rounds * a_round + (len(rules.colors) if rules.accelerators else 0)
    if (needed := steps[board.spaces[-1].id]) > most:
        yield (
            f"the race cannot be finished: it takes {needed:,} steps, and "
            f"{counted(rules.max_rounds, 'round')} (max_rounds) can give at most {most:,}"
        )


def _fewest_steps(board: MonzaBoard) -> dict[int, int]:
    """From the start to each space that can be reached."""
    steps, queue = {0: 0}, [0]
    for space in queue:
        for ahead in board.spaces[space].next:
            if ahead not in steps:
                steps[ahead] = steps[space] + 1
                queue.append(ahead)
    return steps
