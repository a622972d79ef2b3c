from functools import partial

from raceway_cli.analysis.solve import solve as solve_exactly
from raceway_cli.cli import options
from raceway_cli.cli.output import print_result
from raceway_cli.views.analysis import solution_text


def solve(
    home: options.HomeOption, rules: options.TableOptions, as_json: options.Json = False
) -> None:
    """Work out how long a race takes, and each seat's chance, under best play.

    \b
    Examples:
      raceway solve --board my-track.yaml
      raceway solve --rules chutes-and-ladders.yaml --players 4
    """
    setup = rules.setup()
    solution = solve_exactly(setup, rules.seats(setup), home.cache)
    print_result(solution, as_json, partial(solution_text, setup=setup))
