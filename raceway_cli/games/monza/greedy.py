"""Monza's `greedy` bot."""

from raceway_cli.games.monza.position import REROLL, MonzaPosition


def greedy(position: MonzaPosition) -> int:
    """Drive as far as possible, and roll all the dice again when they allow no step."""
    if position.stage == REROLL and is_stuck(position):
        return position.choices - 1
    return 0


def is_stuck(position: MonzaPosition) -> bool:
    """Whether the dice alone pay for no step of the mover's."""
    space = position.cars[position.turn].space
    return not position.track.moves(space, position.dice, 0).paths[0]
