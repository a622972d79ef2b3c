"""The set-up behind a leaderboard, as facts and as the files that play it again."""

from dataclasses import dataclass
from typing import Any

import yaml

from raceway_cli.engine.loading import restore
from raceway_cli.players.builtin import BUILTINS
from raceway_cli.reports.standings import Provenance
from raceway_cli.text import counted
from raceway_cli.views.drawing.track import TrackDrawing


@dataclass(frozen=True)
class SetupSection:
    """What a page tells of one results file. It holds the seed only if that was asked for."""

    name: str
    facts: dict[str, str]
    picture: str
    files: dict[str, str]
    fingerprints: dict[str, str]


def setup_section(source: Provenance, race: str = "", *, show_seed: bool) -> SetupSection:
    setup = restore({"rules": source.rules, "board": source.board})
    view = setup.view()
    game = f"{view.title} on {view.board}" if view else setup.title
    limits = [f"{key} {value:,}" for key, value in source.limits.items() if value is not None]
    per = {"sample": "a bot", "knockout": "a tie"}.get(source.schedule, "a table")
    seed = source.seed if show_seed else "kept secret by the organiser"
    facts = {
        "Game": f"{game}, {counted(source.players, 'seat')}",
        "Schedule": f"{source.schedule}, {counted(source.deals, 'deal')} {per}",
        "Limits": ", ".join(limits) or "none",
        "Sandbox": "on" if source.sandbox else "off",
        "This race's seed" if race else "Seed": seed,
        "Rules and board": source.setup,
        "Referee": f"raceway {source.version}",
    }
    picture = ""
    if view:
        picture = TrackDrawing(view).svg(role="img", aria_label=f"The board {view.board}")
    files = {name: _as_yaml(content) for name, content in _files(source, show_seed).items()}
    fingerprints = {_both_names(source, bot): content for bot, content in source.bots.items()}
    return SetupSection(race or source.name, facts, picture, files, fingerprints)


def _both_names(source: Provenance, bot: str) -> str:
    return f"{bot} ({source.stored_names[bot]})" if bot in source.stored_names else bot


def _files(source: Provenance, show_seed: bool) -> dict[str, dict[str, Any]]:
    tournament = {
        **({"name": source.name} if source.name else {}),
        "rules": "rules.yaml",
        "players": source.players,
        "bots": [_entry(source, bot) for bot in source.bots],
        "schedule": source.schedule,
        "deals": source.deals,
        "limits": source.limits,
        "sandbox": source.sandbox,
        **({"seed": source.seed} if show_seed else {}),
    }
    files = {"tournament.yaml": tournament, "rules.yaml": source.rules}
    if source.board:
        files |= {"rules.yaml": source.rules | {"board": "board.yaml"}, "board.yaml": source.board}
    return files


def _entry(source: Provenance, bot: str) -> str | dict[str, Any]:
    """A bot as a tournament file lists it, under the name that decides its dice."""
    name, content = source.stored_names.get(bot, bot), source.bots[bot]
    found_as = content if content in BUILTINS else name
    own = {"args": list(source.args.get(bot, ())), "limits": source.own_limits.get(bot)}
    if any(own.values()):
        return {"bot": found_as, "name": name} | {key: value for key, value in own.items() if value}
    return name if found_as == name else f"{name}={found_as}"


def _as_yaml(content: dict[str, Any]) -> str:
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, allow_unicode=True)
