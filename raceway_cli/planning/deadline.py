"""Reading a deadline, and the times that it is compared with."""

import re
from contextlib import suppress
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from raceway_cli.errors import BadInput
from raceway_cli.text import quoted

_TIME = re.compile(
    r"(?P<day>\d{4}-\d\d-\d\d)([ T]+(?P<minute>\d\d?:\d\d)(?P<second>:\d\d)?(\.\d+)?)?"
    r" *((?P<offset>Z|[+-]\d\d(:?\d\d)?)|(?P<zone>UTC|[A-Za-z]+(/[\w+-]+)+))?"
)


def read_time(text: str, usual_zone: tzinfo | None = None) -> datetime:
    """The last second that the text names, so that `23:59` includes all of that minute.

    With no zone in the text it is in the `usual_zone`, or else in this machine's."""
    if found := _TIME.fullmatch(text.strip()):
        minute, second = (found["minute"] or "23:59").zfill(5), found["second"] or ":59"
        offset = "Z" if found["zone"] == "UTC" else found["offset"] or ""
        with suppress(ValueError, OverflowError):
            time = datetime.fromisoformat(f"{found['day']}T{minute}{second}{offset}")
            if offset:
                return time
            zone = _zone(found["zone"]) if found["zone"] else usual_zone
            return time.replace(tzinfo=zone) if zone else time.astimezone()
    raise BadInput(
        f"{quoted(text)} is no time that can be read in one way only; write it as in "
        "2027-03-01 23:59, perhaps followed by +01:00 or Europe/Berlin"
    )


def stated_zone(text: str) -> tzinfo | None:
    """The zone that a time states, if it does."""
    found = _TIME.fullmatch(text.strip())
    return read_time(text).tzinfo if found and (found["offset"] or found["zone"]) else None


def _zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        raise BadInput(f"this machine knows no zone {quoted(name)}; write it as +01:00") from None


def in_words(time: datetime) -> str:
    return time.isoformat(" ", "seconds")
