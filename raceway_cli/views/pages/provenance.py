"""The set-up behind a leaderboard, as the files that play it again."""

from typing import Any

import yaml

from raceway_cli.games.events import counted
from raceway_cli.games.loading import restore
from raceway_cli.players.builtin.registry import BUILTINS
from raceway_cli.tournament.standings import Provenance
from raceway_cli.views.drawing.looks import look_of
from raceway_cli.views.drawing.markup import Markup, preformatted, tag
from raceway_cli.views.drawing.track import TrackDrawing
from raceway_cli.views.pages.document import note, section


def provenance(source: Provenance, number: int, *, show_seed: bool) -> Markup:
    look = look_of(restore({"rules": source.rules, "board": source.board}))
    limits = [f"{key} {value:,}" for key, value in source.limits.items() if value is not None]
    facts = {
        "Game": f"{look.title} on {look.board}, {counted(source.players, 'seat')}",
        "Schedule": f"{source.schedule}, {counted(source.deals, 'deal')} "
        + ("a bot" if source.schedule == "sample" else "a table"),
        "Limits": ", ".join(limits) or "none",
        "Sandbox": "on" if source.sandbox else "off",
        "Seed": source.seed if show_seed else "kept secret by the organiser",
        "Rules and board": source.setup,
        "Referee": f"raceway {source.version}",
    }
    tournament = {
        **({"name": source.name} if source.name else {}),
        "rules": "rules.yaml",
        "players": source.players,
        "bots": [_entry(name, content) for name, content in source.bots.items()],
        "schedule": source.schedule,
        "deals": source.deals,
        "limits": source.limits,
        "sandbox": source.sandbox,
        **({"seed": source.seed} if show_seed else {}),
    }
    files = {
        "tournament.yaml": tournament,
        "rules.yaml": source.rules | {"board": "board.yaml"},
        "board.yaml": source.board,
    }
    picture = TrackDrawing(look).svg(role="img", aria_label=f"The board {look.board}")
    dice = "" if show_seed else " The same dice need the organiser's seed."
    return section(
        f"Set-up: {source.name}" if source.name else "Set-up",
        tag("div", _facts(facts), picture, class_="overview"),
        note(
            "To play it again, submit the bots, save these three files and run ",
            tag("code", "raceway tournament tournament.yaml"),
            "." + dice,
        ),
        *(_folded(name, preformatted(_as_yaml(content))) for name, content in files.items()),
        _folded("The bots' fingerprints", _facts(source.bots)),
        id=f"setup-{number}",
    )


def _facts(facts: dict[str, str]) -> Markup:
    return tag("dl", *(part for key in facts for part in (tag("dt", key), tag("dd", facts[key]))))


def _folded(summary: str, content: Markup) -> Markup:
    return tag("details", tag("summary", summary), content)


def _entry(name: str, content: str) -> str:
    return f"{name}={content}" if content in BUILTINS and content != name else name


def _as_yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)
