"""The frame of a page, with its styles, scripts and data inside it."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

import msgspec

from raceway_cli.views.drawing.markup import Markup, tag

_ASSETS = Path(__file__).parent / "assets"


def document(title: str, body: Sequence[Markup], assets: Sequence[str], data: object = None) -> str:
    """A whole HTML file. The scripts among the `assets` run as one, and find `data` in #data."""
    style, script = (_joined(["page.css", *assets], suffix) for suffix in (".css", ".js"))
    # Only the page's own script may run, and nothing may be fetched, whatever its text holds.
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    scripts = [_data(data), tag("script", script, type="module")] if script else []
    page = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">
<link rel="icon" href="data:,">
{tag("title", title)}
{tag("style", style)}
</head>
{tag("body", *body, *scripts)}
</html>
"""
    # In ASCII the page survives any pipe, whatever its encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _joined(names: Sequence[str], suffix: str) -> Markup:
    texts = ((_ASSETS / name).read_text("ascii") for name in names if name.endswith(suffix))
    return Markup("\n".join(texts))


def _data(data: object) -> Markup:
    text = json.dumps(msgspec.to_builtins(data), separators=(",", ":"))
    return tag("script", Markup(text.replace("<", "\\u003c")), type="application/json", id="data")


def section(heading: str, *parts: str, id: str) -> Markup:
    return tag("section", tag("h2", heading), *parts, id=id, class_="panel")


def note(*parts: str) -> Markup:
    return tag("p", *parts, class_="note")


def percent(share: float, digits: int = 1) -> str:
    return f"{100 * share:.{digits}f}%"
