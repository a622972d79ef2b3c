"""A builder for SVG in which text stays text: only `Markup` is taken as markup."""

from markupsafe import Markup, escape

from raceway_cli.text import printable

__all__ = ["SVG_NAMESPACE", "Markup", "join", "number", "tag"]

SVG_NAMESPACE = "http://www.w3.org/2000/svg"


def join(*parts: str) -> Markup:
    """The parts one after another, with those that are plain text escaped."""
    return Markup().join(part if isinstance(part, Markup) else printable(part) for part in parts)


def tag(name: str, /, *children: str, **attributes: str | float | None) -> Markup:
    """An element. In an attribute's name `_` is `-`, or is dropped at the end, as in `class_`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(f"<{name}{written}>{join(*children)}</{name}>")


def number(value: float) -> str:
    """A coordinate, with no more digits than can be seen."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _value(value: str | float) -> str:
    return escape(printable(value)) if isinstance(value, str) else number(value)
