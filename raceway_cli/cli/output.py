"""Results go to standard output, and all else to standard error."""

import os
import sys
from typing import TextIO

import msgspec

from raceway_cli.text import printable


def print_json(value: object) -> None:
    print(msgspec.json.encode(value).decode())


def note(text: str) -> None:
    sys.stdout.flush()
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def wants_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
