"""The three guides, followed as they are written, and the links of the whole manual."""

import re
import shlex

import pytest

from tests.user import ROOT, need_sandbox

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.M | re.S)
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# A ladder's time for a move, and its date.
TIMES = re.compile(r"[\d.]+ +\d{4}-\d\d-\d\d")
FIGURES = re.compile(r"[-+]?\d[\d,.]*(\N{EN DASH}\d+)?|-{3,}")


def follow(user, reader, varying):
    """Save each file under the name last mentioned, run each command, and check what it prints."""
    text = (ROOT / f"docs/guide-{reader}.md").read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        language, content = block.groups()
        if language == "console":
            for step in re.split(r"^\$ ", content, flags=re.M)[1:]:
                command, *shown = step.splitlines()
                done = user.run(*shlex.split(command)[1:])
                printed = lines_of((done.stdout + done.stderr).splitlines(), varying)
                assert lines_of(shown, varying) - {"..."} <= printed, command
            continue
        name = re.findall(r"`([\w/]+\.\w+)`", text[: block.start()])[-1]
        if content.startswith(" "):  # lines for `choose`
            last = "    return random.randrange"
            content = (user.folder / name).read_text().replace(last, content + last)
        user.write(name, content)


def lines_of(lines, varying):
    return {" ".join(varying.sub("N", line).split()) for line in lines}


@pytest.mark.slow
def test_the_guide_for_authors(user):
    follow(user, "authors", TIMES)
    assert "mybot@2" in user.run("ladder").stdout


@pytest.mark.slow
def test_the_guide_for_teachers(user):
    need_sandbox()
    follow(user, "teachers", FIGURES)  # its dice are secret
    assert "102,Team Blue," in (user.folder / "marks.csv").read_text(encoding="utf-8")
    assert "Team Red" in (user.folder / "final/projector.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_guide_for_designers(user):
    follow(user, "designers", TIMES)
    assert "dice=4" in (user.folder / "dice.html").read_text(encoding="utf-8")
    assert "</svg>" in (user.folder / "long.svg").read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text(encoding="utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_leads_to_every_page():
    linked = set()
    for page in PAGES:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (page, link)
            linked |= {target} if page.name == "README.md" else set()
    assert linked >= set(PAGES[1:])
