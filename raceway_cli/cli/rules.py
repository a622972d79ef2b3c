import re
from pathlib import Path
from typing import Annotated

import yaml
from typer import Argument

from raceway_cli.cli import options
from raceway_cli.cli.output import suggest_next
from raceway_cli.cli.parsing import Subcommands
from raceway_cli.cli.saving import Target
from raceway_cli.engine.loading import load_rules
from raceway_cli.engine.registry import added_games, builtin
from raceway_cli.errors import BadInput
from raceway_cli.reporter import note, warn
from raceway_cli.system.outputs import Output
from raceway_cli.text import match
from raceway_cli.views.tables import table_text


def list_rules() -> None:
    """List the built-in rule sets and boards.

    \b
    Example:
      raceway rules list
    """
    rows = []
    for name, path in builtin("rules").items():
        setup = load_rules(name)
        seats, about = setup.rules.players, path.read_text("utf-8").partition("\n")[0].lstrip("# ")
        rows.append([name, setup.board.name, f"{seats.min} to {seats.max}", about])
    for name, entry_point in added_games().items():
        try:
            seats = load_rules(name).rules.players
        except BadInput as error:
            warn(str(error))
            continue
        rows.append([name, "", f"{seats.min} to {seats.max}", f"From {entry_point.dist.name}."])
    print(table_text(["Rules", "Board", "Players", "About"], rows))
    suggest_next("see the options that you can change", "rules", "show", rows[0][0])


def show(
    name: Annotated[
        str,
        Argument(
            metavar="NAME",
            help="Built-in rules, a built-in board, or a rules file.",
            autocompletion=lambda: [*builtin("rules"), *builtin("boards")],
        ),
    ],
    changes: options.Changes = None,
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
        resolved = options.RulesOptions(name, None, changes).setup().as_files()["rules"]
        text = yaml.safe_dump(
            resolved, sort_keys=False, default_flow_style=None, allow_unicode=True
        )
    # A copy is made to be edited, and is its user's own from then on.
    unedited = "|".join(re.escape(each) + r"\Z" for each in (text, *originals.values()))
    kind = Output("an unedited copy of rules or a board", unedited)
    with Target(save, kind, None if known else Path(name)).printing():
        print(text, end="")
    if save and save.is_file():
        note(f"Wrote {save}.")
        suggest_next("check it after you edit it", "validate", save)


rules = Subcommands(
    "raceway rules show monza --save my-rules.yaml", {"list": list_rules, "show": show}
)
