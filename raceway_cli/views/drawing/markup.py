"""SVG and HTML in which text stays text: only what `tag` made is taken as markup."""

from html import escape

from raceway_cli.files.words import printable


class Markup(str):
    """Text that is already safe to put in a document."""


def join(*parts: str) -> Markup:
    return Markup("".join(p if isinstance(p, Markup) else escape(printable(p)) for p in parts))


def tag(name: str, /, *children: str, **attributes: str | float | None) -> Markup:
    """An element. In an attribute's name `_` is `-`, or is dropped at the end, as in `class_`."""
    spelt = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{spelt}>{join(*children)}</{name}>")


def preformatted(text: str) -> Markup:
    return tag("pre", Markup("\n".join(map(join, text.split("\n")))))


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _value(value: str | float) -> str:
    return escape(printable(value)) if isinstance(value, str) else number(value)
