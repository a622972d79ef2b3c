"""Writing the results file. One run at a time, and each write whole or not at all.

A game that is stored is never deleted or replaced.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from raceway_cli.errors import BadInput, MachineError
from raceway_cli.players.quiz import Answers
from raceway_cli.results.database import (
    ANSWERS_TABLE,
    HANDINS_TABLE,
    SCHEMA,
    connected,
    is_blank,
    transaction,
)
from raceway_cli.results.entrants import BotCounters, Entrant, HandIn
from raceway_cli.results.reader import Results
from raceway_cli.results.rows import COLUMNS
from raceway_cli.results.stored import Header, StoredCounters, StoredEntrant, as_json
from raceway_cli.results.targets import check_target
from raceway_cli.system.files import create, folder_if_used, make_private
from raceway_cli.system.locks import locked
from raceway_cli.system.machine import is_on_network
from raceway_cli.system.outputs import RESULTS, lock_of

_ADD_GAME = f"INSERT INTO games VALUES ({', '.join('?' * len(COLUMNS))})"


class Store(Results):
    """A results file that this run alone adds games to."""

    @property
    def is_new(self) -> bool:
        return is_blank(self.db)

    def begin(
        self, header: Header, entrants: Mapping[str, Entrant], handins: Mapping[str, list[HandIn]]
    ) -> None:
        """Begin or resume a tournament, with its bots' versions by label."""
        for ending in ("", "-wal"):  # which hold the seed
            make_private(Path(f"{self.path.resolve()}{ending}"))
        self._choose_journal()
        no_counts = as_json(StoredCounters.of(BotCounters()))
        with transaction(self.db):
            if self.is_new:
                for statement in SCHEMA:
                    self.db.execute(statement)
            else:  # a leaderboard may be measuring luck, and that needs no lock
                now = self.current_header()
                header.luck_version, header.luck_weights = now.luck_version, now.luck_weights
            if handins:
                self.db.execute(HANDINS_TABLE)
                self.db.executemany(
                    "INSERT OR REPLACE INTO handins VALUES (?, ?)",
                    [(bot, as_json(listed)) for bot, listed in handins.items()],
                )
            (stored_format,) = self.db.execute("PRAGMA user_version").fetchone()
            needed = max(stored_format, header.format, 3 if handins else 1)
            self.db.execute(f"PRAGMA user_version = {needed}")
            self.db.execute("DELETE FROM tournament")
            self.db.execute("INSERT INTO tournament VALUES (?)", (as_json(header),))
            self.db.executemany(
                "INSERT INTO bots VALUES (?1, ?2, ?3) ON CONFLICT (name) DO UPDATE SET entry = ?2",
                [(name, as_json(StoredEntrant.of(e)), no_counts) for name, e in entrants.items()],
            )
        for remembered in ("_at_first_sight", "header", "entrants"):
            vars(self).pop(remembered, None)

    def add(self, rows: Iterable[Sequence[Any]], counters: Mapping[str, BotCounters]) -> None:
        """Store games, together with the bots' counters as they stand after those games."""
        with transaction(self.db):
            self.db.executemany(_ADD_GAME, rows)
            self.db.executemany(
                "UPDATE bots SET conduct = ? WHERE name = ?",
                [(as_json(StoredCounters.of(counts)), name) for name, counts in counters.items()],
            )

    def add_answers(self, bot: str, answers: Answers) -> None:
        with transaction(self.db):
            self.db.execute(ANSWERS_TABLE)
            self.db.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", (bot, as_json(answers)))

    def _choose_journal(self) -> None:
        """A write-ahead log is faster, but needs memory shared by all who have the file open."""
        if is_on_network(self.path):
            self.db.execute("PRAGMA journal_mode = DELETE")
        else:
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.execute("PRAGMA synchronous = NORMAL")


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """The results file at `path`, new or old, for this run alone to add games to."""
    if path.exists() and not path.is_file():
        raise BadInput(f"{path}: not a results file, so it is left as it is; choose another --out")
    check_target(path, RESULTS)
    with ExitStack() as stack:
        real = path.resolve()
        stack.enter_context(folder_if_used(real.parent))
        try:
            stack.enter_context(locked(lock_of(real), wait=False))
            if not real.exists():
                create(real, private=True)
                stack.callback(_remove_if_empty, real)
        except BlockingIOError:
            raise MachineError(f"{path}: another run is writing to this results file") from None
        except OSError as error:
            raise MachineError(f"cannot write {path}: {error.strerror}") from None
        yield Store(path, stack.enter_context(connected(path, writing=True)))


def _remove_if_empty(file: Path) -> None:
    with suppress(OSError):
        if not file.stat().st_size:
            file.unlink()
