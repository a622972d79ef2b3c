"""A class's name tells it from all the others."""

import ast
from collections import defaultdict

from tests.user import ROOT

PACKAGE = ROOT / "raceway_cli"


def test_no_two_classes_share_a_name_unless_they_are_the_same_part_of_two_games():
    places = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                places[node.name].append(path.relative_to(PACKAGE).parts)

    def is_one_to_a_game(paths):
        # The engine's events are those of the games that have none of their own.
        parts = [path for path in paths if path[0] == "games" or path == ("engine", "events.py")]
        return len({path[:2] for path in parts}) == len(paths)

    assert len(places) > 300
    shared = {name: paths for name, paths in places.items() if len(paths) > 1}
    assert {name: paths for name, paths in shared.items() if not is_one_to_a_game(paths)} == {}
