from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

from raceway_cli.bots.debug import surroundings_flags
from raceway_cli.bots.finding import bot_at
from raceway_cli.bots.home import Home
from raceway_cli.bots.submit import Submission
from raceway_cli.bots.submit import submit as submit_bot
from raceway_cli.cli import options
from raceway_cli.cli.bot import setups_to_check
from raceway_cli.cli.next_steps import suggest_rating
from raceway_cli.cli.parsing import option
from raceway_cli.errors import BadInput, BrokenBot, DamagedFile
from raceway_cli.reporter import note
from raceway_cli.system.sandbox import require_sandbox
from raceway_cli.system.shell import expand_wildcards
from raceway_cli.views.checks import check_text, submission_text


def submit(
    *,
    paths: Annotated[
        list[Path],
        Argument(
            metavar="PATH...", callback=expand_wildcards, help="Bots' folders, files or archives."
        ),
    ],
    name: Annotated[
        str | None, option("--name NAME", "Default: the name it has, or its file's.")
    ] = None,
    home: options.HomeOption,
    rules: options.TableOptions,
    limit_options: options.LimitOptions,
    sandbox: options.Sandboxed = False,
) -> None:
    """Copy a bot into the home, build it, check it, and keep it only if it passes.

    It is checked in both games, or under --rules or the `rules` in its bot.yaml alone. New content
    gets a new version. Of several bots, one that fails does not stop the others.

    \b
    Examples:
      raceway submit mybot
      raceway submit entry.zip --name team7 --sandbox
      raceway submit entries/*.zip --sandbox
    """
    setups, limits = partial(setups_to_check, rules), limit_options.resolved()
    if sandbox:
        require_sandbox()
    if name is not None and len(paths) > 1:
        raise BadInput("--name is for one bot, and there are several")
    submit_one = partial(submit_bot, home=home, setups_for=setups, limits=limits, sandboxed=sandbox)
    if len(paths) == 1:
        version = _tell(submit_one(paths[0], name))
        suggest_rating(version, rules, surroundings_flags(sandbox, limits, home))
        return
    _refuse_namesakes(paths, home)
    failed = []
    for path in paths:
        try:
            _tell(submit_one(path, None))
        except DamagedFile:
            raise
        except (BadInput, BrokenBot) as error:
            note(f"raceway: {error}")
            failed.append(str(path))
    if failed:
        raise BrokenBot(f"{len(failed)} of {len(paths)} were not submitted: {', '.join(failed)}")


def _refuse_namesakes(paths: list[Path], home: Home) -> None:
    """Of two bots with one name, the second would pass for a new version of the first."""
    first: dict[str, Path] = {}
    names = {}
    for path in paths:
        with suppress(BadInput, BrokenBot):  # it is told of in its turn
            names[path] = bot_at(path, home).name
    for path, name in names.items():
        if (other := first.setdefault(name.casefold(), path)) != path:
            raise BadInput(f"{other} and {path} are both called {name}; submit one with --name")


def _tell(result: Submission) -> str:
    """Say how it went, and return the version's name. Raises BrokenBot if the check failed."""
    if result.version is None:
        print(check_text(result.name, result.report))
        raise BrokenBot(f"{result.name} was not submitted; any earlier version stays as it was")
    print(submission_text(result.name, result.version.number, result.is_new, result.report))
    return f"{result.name}@{result.version.number}"
