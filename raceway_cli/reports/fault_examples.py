"""A fault as its bot's author gets it: with all that it takes to repeat it on their machine."""

from dataclasses import dataclass

from raceway_cli.bots.bot import Bot
from raceway_cli.bots.debug import SeatInGame, bot_input, limits_in_words
from raceway_cli.engine.record import Fault, Record
from raceway_cli.reports.faults import seen_by
from raceway_cli.results.deals import DealOrigin, name_of
from raceway_cli.results.reader import Results
from raceway_cli.results.replay_file import encode_replay
from raceway_cli.results.rows import Row
from raceway_cli.system.shell import join_command
from raceway_cli.text import listed


@dataclass(frozen=True)
class FaultExample:
    """One fault, with the files that repeat it. `repeats` counts other games with the same."""

    race: str
    deal: int | None
    """None if the bot failed to start before the games, and so played none."""
    fault: Fault
    repeats: int
    input: bytes
    replay: bytes
    flags: str
    """Those that `bot debug` needs beside the replay file."""
    limits: str
    needs: list[str]
    """Sentences on what else the tournament gave the bot, which no download can hold."""

    @property
    def unanswered(self) -> str:
        """The greeting if the bot never started, and otherwise the last message."""
        return self.input.decode().splitlines()[0 if self.fault.decision is None else -1]


def example_in_game(
    race: str, results: Results, row: Row, fault: Fault, repeats: int
) -> FaultExample:
    whole = results.record(row)
    record = seen_by(whole, whole.bots[fault.seat])
    label = row.labels[fault.seat]
    return _example(race, results, label, record, fault, results.origin(row), repeats)


def example_before_games(race: str, results: Results, label: str) -> FaultExample:
    """For a bot that did not start. It has no game, so it gets one in which nobody started."""
    seats = range(results.header.players)
    faults = [Fault(seat, "start", "it did not start when it was tried out") for seat in seats]
    outcome = results.setup.opening(len(seats), list(seats), None).outcome
    assert outcome
    names = tuple(f"seat-{seat}" for seat in seats)
    record = Record(results.setup, "none", names, [], faults, {}, outcome)
    return _example(race, results, label, record, faults[0], None, 0)


def _example(
    race: str,
    results: Results,
    label: str,
    record: Record,
    fault: Fault,
    origin: DealOrigin | None,
    repeats: int,
) -> FaultExample:
    entrant = results.entrants.by_label.get(label)
    limits = results.limits_of(label) if entrant else results.header.limits.live()
    args = entrant.bot.args if entrant else ()
    needs = _needs(entrant.bot) if entrant else []
    if results.header.is_sandboxed(name_of(label)):
        needs.append(
            "In the tournament your bot had no network, and could write only to /tmp. On Linux, "
            "add --sandbox for the same."
        )
    return FaultExample(
        race,
        origin.deal if origin else None,
        fault,
        repeats,
        input=bot_input([SeatInGame(record, fault.seat)], limits),
        replay=encode_replay(record, origin, {fault.seat: limits}),
        flags=join_command(["--seat", str(fault.seat), *(f"--arg={arg}" for arg in args)]),
        limits=limits_in_words(limits),
        needs=needs,
    )


def _needs(bot: Bot) -> list[str]:
    needs = []
    if bot.shared_requirements:
        needs.append(
            "The tournament gave your bot packages. For the same ones, run the command in the "
            "handout's folder, or add --requirements with their list."
        )
    if bot.env:  # whose values may be the organiser's secrets
        needs.append(f"The tournament set {listed(list(bot.env))}, as --env KEY=VALUE does.")
    return needs
