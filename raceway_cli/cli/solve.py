from raceway_cli.analysis.solve import solve as solve_exactly
from raceway_cli.bots.home import Home
from raceway_cli.cli import options
from raceway_cli.cli.output import print_json
from raceway_cli.views.analysis import solution_text


def solve(
    players: options.Players = None,
    rules: options.Rules = None,
    board: options.Board = None,
    changes: options.Set = None,
    as_json: options.Json = False,
    home_dir: options.HomeDir = None,
) -> None:
    """Work out how long a race takes, and each seat's chance, under best play.

    \b
    Examples:
      raceway solve --board my-track.yaml
      raceway solve --rules chutes-and-ladders.yaml --players 4
    """
    setup = options.setup_from(rules, board, changes)
    players = players or setup.usual_players
    if players > 1:  # one car alone can be solved under any rules
        setup.check_players(players)
    solution = solve_exactly(setup, players, Home(home_dir).cache)
    if as_json:
        print_json(solution)
    else:
        print(solution_text(solution, setup))
