"""Faults in words: as they happened, and in fixed sentences that quote nothing of a bot's."""

from raceway_cli.engine.record import Fault, FaultKind

FAULT_EXPLANATIONS: dict[FaultKind, str] = {
    "start": "The bot could not be run, or gave no valid answer to hello in time.",
    "timeout": "The bot did not answer in time. It may be slow, or may not flush its output.",
    "crash": "The bot exited, was stopped or closed its output before it answered.",
    "malformed": "The bot wrote a line that was no valid answer. Logs belong on stderr.",
    "illegal": "The bot chose a move that was not among the legal ones.",
    "retired": "The bot timed out or failed to start so often that it was no longer run.",
}


def tell_fault(fault: Fault, name: str, *, public: bool = False) -> str:
    """A fault in a line. Its detail may quote the bot's output, so the public gets none of it."""
    if public:
        cause = FAULT_EXPLANATIONS[fault.kind]
    else:
        cause = f"{fault.detail} ({fault.timing})" if fault.timing else fault.detail
    return f"Fault of {name} ({fault.kind}): {cause}"
