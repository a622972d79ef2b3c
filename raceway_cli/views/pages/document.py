"""Pages from the Jinja templates in templates/, with the styles and scripts in assets/.

Whatever a template prints is escaped, unless it is `Markup`. A page either holds its styles and
scripts or, as one of many, links to a folder that they share.
"""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path

import jinja2
import msgspec
from markupsafe import Markup

from raceway_cli.text import counted, printable

_FOLDER = Path(__file__).parent


def render(
    template: str,
    *,
    title: str,
    assets: Sequence[str],
    data: object = None,
    shared: str | None = None,
    links: Sequence[tuple[str, str]] = (),
    private: bool = False,
    **context: object,
) -> str:
    """A whole HTML file, from a template that extends page.html.

    The scripts among the `assets` run as one, and find `data` in #data. `shared` is the address of
    a folder that holds `shared_files(assets)`. `links` are (text, address) pairs that lead back.
    A `private` page is marked, so that no site is written around it.
    """
    frame = _Skeleton(*_bundles(tuple(assets)), shared, _as_json(data))
    context |= {"title": title, "links": links, "private": private, "frame": frame}
    page = _TEMPLATES.get_template(template).render(context)
    # In ASCII the page survives any pipe, whatever its encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def shared_files(assets: Sequence[str]) -> dict[str, str]:
    """The text, by file name, of what pages with these assets expect in their shared folder."""
    return {bundle.file_name: str(bundle.text) for bundle in _bundles(tuple(assets)) if bundle.text}


@dataclass(frozen=True)
class _Bundle:
    """All of a page's styles, or all of its scripts."""

    text: Markup
    suffix: str

    @property
    def digest(self) -> bytes:
        return sha256(self.text.encode()).digest()

    @property
    def file_name(self) -> str:
        """The name changes with the text, so that no browser keeps an old version."""
        return self.digest.hex()[:12] + self.suffix


@dataclass(frozen=True)
class _Skeleton:
    """What page.html needs."""

    style: _Bundle
    script: _Bundle
    shared: str | None
    data: Markup

    @property
    def policy(self) -> str:
        """Only the page's own script may run, and only its own files be fetched."""
        if self.shared is None:
            files, scripts = "", f" 'sha256-{b64encode(self.script.digest).decode()}'"
        else:
            files = scripts = " 'self' file:"
        return (
            f"default-src 'none'; style-src 'unsafe-inline'{files}; script-src{scripts}; "
            f"img-src data:{files}; frame-src{files}"
        )


@cache
def _bundles(assets: tuple[str, ...]) -> tuple[_Bundle, _Bundle]:
    def joined(suffix: str) -> str:
        names = [name for name in ("page.css", *assets) if name.endswith(suffix)]
        return "\n".join((_FOLDER / "assets" / name).read_text("ascii") for name in names)

    # A page opened from a disk may not load a module, so a block keeps the script's names private.
    script = f'"use strict";\n{{\n{joined(".js")}}}\n' if joined(".js") else ""
    return _Bundle(Markup(joined(".css")), ".css"), _Bundle(Markup(script), ".js")


def _as_json(data: object) -> Markup:
    text = json.dumps(msgspec.to_builtins(data), separators=(",", ":"))
    return Markup(text.replace("<", "\\u003c"))


def percent(share: float, digits: int = 1) -> str:
    return f"{100 * share:.{digits}f}%"


def _signed(number: str) -> str:
    """A signed number with a true minus sign, and with none on zero."""
    return number.replace("-", "\N{MINUS SIGN}") if float(number) else number[1:]


def _sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def _lines(text: str) -> Markup:
    """Text for a <pre>, in which line breaks are kept."""
    return Markup("\n").join(map(printable, text.split("\n")))


def _visible(value: object) -> object:
    """Control characters are spelt out, since they could hide or reorder the text around them."""
    return printable(value) if isinstance(value, str) and not hasattr(value, "__html__") else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER / "templates"),
    autoescape=True,
    finalize=_visible,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    percent=percent,
    counted=counted,
    lines=_lines,
    sentence=_sentence,
    signed=_signed,
    thousands="{:,}".format,
)
