"""Treating a bot as a tournament would treat it if it were handed in."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.finding import find_bot, is_reserved
from raceway_cli.bots.home import Home
from raceway_cli.cli.options import LIMITS
from raceway_cli.cli.parsing import OptionGroup, option
from raceway_cli.engine.record import Record
from raceway_cli.errors import MachineError
from raceway_cli.players.wire import Limits
from raceway_cli.reporter import note
from raceway_cli.system.outputs import practice_file_here
from raceway_cli.system.sandbox import require_sandbox

if TYPE_CHECKING:
    from raceway_cli.planning.course import Contested, CourseFile


@dataclass(frozen=True)
class EntryOptions(OptionGroup):
    """The surroundings of a bot that is checked or debugged."""

    tournament: Annotated[
        Path | None,
        option(
            "--tournament FILE", "Treat BOT as an entry of it. In a handout: its practice.yaml."
        ),
    ] = None
    sandbox: Annotated[
        bool | None,
        option(
            "--sandbox/--no-sandbox",
            "Build and run bots without your files or the network.",
            LIMITS,
        ),
    ] = None

    @property
    def flags(self) -> list[str]:
        """These options, to be typed again."""
        flags = [f"--tournament={self.tournament}"] if self.tournament else []
        if self.sandbox is not None:
            flags.append("--sandbox" if self.sandbox else "--no-sandbox")
        return flags

    @cached_property
    def course(self) -> "CourseFile | None":
        if not (path := self.tournament or practice_file_here()):
            return None
        from raceway_cli.planning.course import CourseFile  # which is slow to import

        note(f"The bot is treated as an entry of {path}.")
        return CourseFile(path)

    @cached_property
    def contested(self) -> "list[Contested]":
        if not self.course:
            return []
        from raceway_cli.planning.course import each_once

        return each_once(self.course.contested())

    @property
    def limits(self) -> Limits:
        return self.contested[0].limits if self.contested else Limits()

    def limits_in(self, record: Record) -> Limits:
        """Those of the part of the course that plays this game's set-up, if one does."""
        played = record.setup.digest, len(record.bots)
        return next((part.limits for part in self.contested if part.played == played), self.limits)

    def find(self, text: str, home: Home) -> Bot:
        if not self.course:
            return find_bot(text, home)
        if os.path.exists(text) and not is_reserved(text):
            return self.course.entry(Path(text), home)
        return self.course.with_requirements(find_bot(text, home))

    @cached_property
    def is_sandboxed(self) -> bool:
        """An entry is, where the course has a sandbox and this machine can make one."""
        if self.sandbox is not None or not self.course or self.course.file.sandbox is False:
            return bool(self.sandbox)
        try:
            require_sandbox()
        except MachineError:
            note("There is no sandbox here. In the course, the bot has no network and only /tmp.")
            return False
        return True
