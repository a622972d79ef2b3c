"""How `play`, `replay` and `bot debug` show a game and its traffic."""

import sys
from collections.abc import Sequence

from raceway_cli.cli.output import wants_color
from raceway_cli.engine.setup import Setup
from raceway_cli.players.process import Tap
from raceway_cli.reporter import note
from raceway_cli.views.story import Narrator, Story

_MAX_STDERR = 1 << 20


def narrator(setup: Setup, names: Sequence[str], watch: bool, delay: float) -> Narrator:
    if not watch:
        return Story(setup, names, print)
    from raceway_cli.views.terminal.watch import Watcher

    return Watcher(setup, names, sys.stdout, color=wants_color(sys.stdout), delay=delay)


def tap(name: str, wire: bool, stderr: bool) -> Tap | None:
    """Shows a bot's messages, its stderr, or both, on our stderr."""
    logged = 0

    def show(direction: str, data: bytes) -> None:
        nonlocal logged
        if direction == "!":
            if not stderr or logged > _MAX_STDERR:
                return
            logged += len(data)
            data += b"\n(no more is shown)" * (logged > _MAX_STDERR)
        elif not wire:
            return
        for line in data.decode(errors="replace").splitlines():
            note(f"{name} {direction} {line.expandtabs()}")

    return show if wire or stderr else None
