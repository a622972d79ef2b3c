import re
from pathlib import Path
from typing import Annotated

import yaml
from typer import Argument, Typer

from raceway_cli.cli import options
from raceway_cli.cli.output import note
from raceway_cli.cli.saving import Target
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import added_games, builtin
from raceway_cli.errors import BadInput
from raceway_cli.results.targets import Output
from raceway_cli.text import match

rules = Typer(
    rich_markup_mode=None, epilog="Example: raceway rules show monza --save my-rules.yaml"
)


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
    save: options.Save = None,
) -> None:
    """Print rules or a board as YAML to copy.

    A rules file is printed with every option resolved.

    \b
    Examples:
      raceway rules show monza-pro --save my-rules.yaml
      raceway rules show oval --save my-track.yaml
    """
    files = builtin("rules") | builtin("boards")
    originals = {known: path.read_text("utf-8") for known, path in files.items()}
    if (known := match(name, files)) and not changes:
        text = originals[known]
    else:
        resolved = options.setup_from(name, None, changes).as_files()["rules"]
        text = yaml.safe_dump(
            resolved, sort_keys=False, default_flow_style=None, allow_unicode=True
        )
    # A copy is made to be edited, and is its user's own from then on.
    unedited = "|".join(re.escape(each) + r"\Z" for each in (text, *originals.values()))
    kind = Output("an unedited copy of rules or a board", unedited)
    with Target(save, kind, None if known else Path(name)).printing():
        print(text, end="")
