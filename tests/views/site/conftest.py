"""A small season with a roster, in which everything that must stay private is easy to find."""

import json
import sys

import pytest

from tests.user import User
from tests.views.site.season import BOT, ENTRANTS, SEED


@pytest.fixture(scope="session")
def teacher(tmp_path_factory):
    """Someone who has run the season, and written its site and its feedback."""
    teacher = User(tmp_path_factory.mktemp("course"))
    roster = ["id,name,files"]
    for id, (name, conduct) in ENTRANTS.items():
        roster.append('{},"{}",entries/{}*'.format(id, name.replace('"', '""'), id))
        if conduct == "missing":
            continue
        entry = {"run": [sys.executable, "-S", "bot.py", id, conduct]}
        if conduct == "unbuildable":
            entry["build"] = [sys.executable, "-c", f"raise SystemExit('BUILD-LOG-{id}')"]
        teacher.write(f"entries/{id}/bot.py", BOT)
        teacher.write(f"entries/{id}/bot.yaml", json.dumps(entry))
    teacher.write("roster.csv", "\n".join(roster))
    season = {
        "name": "Spring course",
        "roster": "roster.csv",
        "bots": ["greedy"],
        "seed": SEED,
        "deals": 2,
        "broken_bots": "exclude",
        "sandbox": False,  # so that pages are tested on any system
        "races": [
            {"name": "oval", "rules": "monza"},
            {"name": "speedway", "rules": "rolling-raceway"},
            {"name": "HIDDEN-RACE", "rules": "monza", "set": {"max_rounds": 7171}, "secret": True},
        ],
    }
    teacher.write("season.yaml", json.dumps(season))
    teacher.run("tournament", "season.yaml", "--out", "season", "--workers", 1)
    teacher.run("site", "season", "--out", "public")
    teacher.run("feedback", "season", "--out", "private")
    return teacher


@pytest.fixture
def browse(browser):
    """Opens an address. The test fails if a page complains, or a request fails."""
    context, trouble = browser.new_context(), []

    def open_page(address, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog", "requestfailed"):
            page.on(event, lambda complaint: trouble.append(complaint))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not trouble
