"""Tables of figures, a bot to a row."""

from collections.abc import Iterable

from raceway_cli.views.drawing.markup import Markup, tag


def table(headings: Iterable[Markup], rows: Iterable[Markup], kind: str = "figures") -> Markup:
    """A table that scrolls by itself where the screen is too narrow for it."""
    whole = tag("table", tag("thead", tag("tr", *headings)), tag("tbody", *rows), class_=kind)
    return tag("div", whole, class_="scrolls", tabindex=0)


def headings(*texts: str) -> list[Markup]:
    return [tag("th", text, scope="col", class_="bot" if text == "Bot" else None) for text in texts]


def cells(*texts: str) -> list[Markup]:
    return [tag("td", text) for text in texts]


def bot_cell(name: str, *marks: Markup) -> Markup:
    return tag("th", tag("span", name, class_="name"), *marks, scope="row", class_="bot")
