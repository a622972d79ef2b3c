from typing import Annotated

import yaml
from typer import Argument, Typer

from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import added_games, builtin
from raceway_cli.errors import BadInput
from raceway_cli.text import match

rules = Typer(rich_markup_mode=None, epilog="Example: raceway rules show monza > my-rules.yaml")


@rules.command("list")
def list_rules() -> None:
    """List the built-in rule sets and boards.

    \b
    Example:
      raceway rules list
    """
    from tabulate import tabulate

    rows = []
    for name, path in builtin("rules").items():
        setup = load_rules(name)
        seats, about = setup.rules.players, path.read_text("utf-8").partition("\n")[0].lstrip("# ")
        rows.append([name, setup.board.name, f"{seats.min} to {seats.max}", about])
    for name, entry_point in added_games().items():
        try:
            seats = load_rules(name).rules.players
        except BadInput as error:
            note(f"Warning: {error}")
            continue
        rows.append([name, "", f"{seats.min} to {seats.max}", f"From {entry_point.dist.name}."])
    print(tabulate(rows, ["Rules", "Board", "Players", "About"]))


@rules.command()
def show(
    name: Annotated[
        str,
        Argument(
            metavar="NAME",
            help="Built-in rules, a built-in board, or a rules file.",
            autocompletion=lambda: [*builtin("rules"), *builtin("boards")],
        ),
    ],
    changes: options.Set = None,
) -> None:
    """Print rules or a board as YAML to copy.

    A rules file is printed with every option resolved.

    \b
    Examples:
      raceway rules show monza-pro > my-rules.yaml
      raceway rules show oval > my-track.yaml
    """
    files = builtin("rules") | builtin("boards")
    if (known := match(name, files)) and not changes:
        print(files[known].read_text("utf-8"), end="")
        return
    resolved = options.setup_from(name, None, changes).as_files()["rules"]
    print(
        yaml.safe_dump(resolved, sort_keys=False, default_flow_style=None, allow_unicode=True),
        end="",
    )
