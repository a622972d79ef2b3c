"""What raceway adds to typer: groups of options, headings in the help, and stricter parsing."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from inspect import Parameter, Signature, signature
from math import inf
from typing import Any, NamedTuple

from typer import Option
from typer.core import TyperCommand, TyperGroup

from raceway_cli.errors import BadInput
from raceway_cli.text import quoted


def option(spelling: str, help: str, heading: str | None = None, **settings: Any) -> Any:
    """An option, spelt as in `--out FILE`. With no `heading` it is among the everyday ones."""
    flag, _, metavar = spelling.partition(" ")
    return Option(flag, metavar=metavar or None, help=help, rich_help_panel=heading, **settings)


def number(
    spelling: str,
    help: str,
    least: float = -inf,
    most: float = inf,
    heading: str | None = None,
    kind: type[float] = int,
) -> Any:
    """An option that takes a number from `least` to `most`, which is whole unless it is a float."""

    def parse(text: str) -> float:
        with suppress(ValueError):
            if least <= kind(text) <= most:
                return kind(text)
        what = "a whole number" if kind is int else "a number"
        span = f" from {least:,}" * (least > -inf) + f" to {most:,}" * (most < inf)
        raise BadInput(f"{spelling.split()[0]}: expected {what}{span}, but found {quoted(text)}")

    return option(spelling, help, heading, parser=parse)


class OptionGroup:
    """Options that commands take together: those of a subclass's constructor.

    A command asks for them with one parameter of that subclass. A group may hold other groups.
    """


def with_groups(function: Callable[..., None]) -> Callable[..., None]:
    """The function as typer needs it, with a parameter for each option of its groups."""
    flat = {parameter.name: parameter for parameter in _options_of(function)}

    def command(**values: Any) -> None:
        _call(function, values)

    command.__name__, command.__doc__ = function.__name__, function.__doc__
    command.__annotations__ = {name: parameter.annotation for name, parameter in flat.items()}
    command.__signature__ = Signature(list(flat.values()))  # type: ignore[attr-defined]
    return command


def _is_group(parameter: Parameter) -> bool:
    return isinstance(parameter.annotation, type) and issubclass(parameter.annotation, OptionGroup)


def _options_of(function: Callable[..., object]) -> Iterator[Parameter]:
    for parameter in signature(function).parameters.values():
        if _is_group(parameter):
            yield from _options_of(parameter.annotation)
        else:
            yield parameter.replace(kind=Parameter.KEYWORD_ONLY)


def _call(function: Callable[..., object], values: dict[str, Any]) -> object:
    arguments = {
        name: _call(parameter.annotation, values) if _is_group(parameter) else values[name]
        for name, parameter in signature(function).parameters.items()
    }
    return function(**arguments)


class Subcommands(NamedTuple):
    """A command that consists of others, such as `raceway bot`."""

    example: str
    by_name: dict[str, Callable[..., None]]
    usual: str | None = None
    """The one that is meant when none is named."""

    def group_class(self) -> type[TyperGroup]:
        names, usual = self.by_name, self.usual

        class Group(TyperGroup):
            def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
                is_named = args and args[0] in (*names, *ctx.help_option_names)
                is_meant = usual and not is_named and not ctx.resilient_parsing
                return super().parse_args(ctx, [str(usual), *args] if is_meant else args)

        return Group


class Command(TyperCommand):
    """A command that refuses repeated flags, and lists its options under their headings."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(self, ctx, args)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            if row := parameter.get_help_record(ctx):
                heading = getattr(parameter, "rich_help_panel", None) or usual
                sections.setdefault(heading, []).append(row)
        write_sections(formatter, sections)


def refuse_repeats(command: Any, ctx: Any, args: list[str]) -> None:
    """Refuse a flag that takes one value and is given twice, where the last would win unseen."""
    _, _, given = command.make_parser(ctx).parse_args(list(args))
    for flag, times in Counter(given).items():
        if times > 1 and not flag.multiple and (not flag.is_flag or flag.secondary_opts):
            spelt = " or ".join([*flag.opts, *flag.secondary_opts])
            if not ctx.resilient_parsing:  # as it is while the shell completes a word
                raise BadInput(f"{spelt} is given {times} times, but takes one value")


def write_sections(formatter: Any, sections: Mapping[str, Iterable[tuple[str, str]]]) -> None:
    """Write parts of a help: each heading that has any rows, and its rows."""
    for heading, rows in sections.items():
        if rows:
            with formatter.section(heading):
                formatter.write_dl(rows)
