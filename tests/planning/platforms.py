"""A made-up class, as each platform would give it to its teacher. The people are invented."""

import csv
import io
from typing import NamedTuple

import yaml

from tests.planning.course import zipped

MAIN = """import json, sys
{imports}
def choose(turn):
    legal = turn["legal"]
    return {choice}

for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        move = {{"move": choose(message)}} if "legal" in message else {{}}
        print(json.dumps({{"id": message["id"]}} | move), flush=True)
"""


def playing(choice, imports=""):
    return MAIN.format(choice=choice, imports=imports)


GREEDY = playing("max(range(len(legal)), key=lambda i: legal[i].get('progress', 0))")
GREEDY_TOO = playing("sorted(range(len(legal)), key=lambda i: legal[i].get('progress', -i))[-1]")
CLEVER = playing(
    "max(range(len(legal)), key=lambda i: legal[i].get('progress', 0) + 3 * (legal[i]['to'] % 4))"
)
COPIED = "# mine\n" + CLEVER.replace("legal = ", "moves = ").replace("(legal", "(moves").replace(
    " legal[", " moves["
)
WEAK = playing("len(legal) - 1")
LOOSE = {
    "bot-1.py": playing("helper.pick(legal)", "import helper"),
    "helper-1.py": "import json\nW = json.load(open('weights.json'))\npick = lambda legal: W[0]\n",
    "weights.json": "[0]",
    "baseline.py": WEAK,
    "screenshot.png": b"\x89PNG",
}


class Student(NamedTuple):
    number: int
    last: str
    files: dict | None = None
    team: str = ""
    late: dict | None = None
    """What they handed in after the deadline."""

    @property
    def name(self):
        return f"Student {self.last}"

    @property
    def email(self):
        return f"s{self.number}@example.org"


def nested(files):
    return {"hw.zip": zipped({"hw/src.zip": zipped(files), "hw/report.pdf": ""})}


CLUTTER = {"venv/lib/other.py": "", "env/pyvenv.cfg": "", "env/bot.py": "", "__MACOSX/._bot.py": ""}
CLASS = [
    Student(1, "Plain", {"bot.py": GREEDY}),
    Student(2, "Nest\xe9d", nested({"bot.py": GREEDY_TOO} | CLUTTER)),
    Student(3, "Loose", LOOSE),
    Student(4, "Original", {"bot.py": CLEVER}),
    Student(5, "Copier", {"bot.py": COPIED}),
    Student(6, "Broken", {"bot.py": "def ("}),
    Student(7, "Absent"),
    Student(8, "Late", late={"bot.py": GREEDY + "# late"}),
    Student(9, "Twice", {"bot.py": WEAK}, late={"bot.py": GREEDY + "# again"}),
    Student(10, "Captain", {"bot.py": GREEDY + "# team"}, team="Team 1"),
    Student(11, "Mate", team="Team 1"),
]
STRANGER = Student(99, "Stranger", {"bot.py": GREEDY})


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def batches(students):
    """What is in the download at the deadline, and in a later one, with whether it is late."""
    everyone = [*students, STRANGER]
    yield [(each, each.files, False) for each in everyone if each.files]
    yield [(s, s.late or s.files, bool(s.late)) for s in everyone if s.late or s.files]


def canvas(students):
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (1)", "Racing bot (2)"],
        ["", "", "", "", "", "Manual Posting", "Manual Posting"],
        ["    Points Possible", "", "", "", "", "20.00", "10.00"],
        *(
            [f"{s.last}, Student", 4100 + s.number, f"0070{s.number:02}", s.email, "A", "EX", ""]
            for s in students
        ),
        ["Student, Test", 4999, "", "5f0c2e", "A", "", ""],
    ]
    groups = [["name", "canvas_user_id", "group_name"]]
    groups += [[s.name, 4100 + s.number, s.team] for s in students]
    files = {"list.csv": as_csv(rows), "groups.csv": as_csv(groups)}
    for number, batch in enumerate(batches(students)):
        download = {}
        for each, own, is_late in batch:
            who = each.team.lower().replace(" ", "_") or f"{each.last}student".lower()
            for index, (name, content) in enumerate(own.items()):
                # A file's id is the next student's own.
                ids = f"{4100 + each.number}_{4101 + each.number + index + 100 * is_late}"
                download[f"{who}{'_LATE' * is_late}_{ids}_{name}"] = content
        files[f"download-{number}.zip"] = zipped(download)
    return files


def moodle(students):
    rows = [
        ["Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum grade"]
    ]
    for s in students:
        status = "Submitted for grading" + " - 2 hours 5 mins late" * bool(s.late)
        group = s.team or "Not a member of any group, so unable to make submissions."
        rows.append([f"Participant {8800 + s.number}", s.name, s.email, status, group, "", "10.00"])
    files = {"list.csv": "\ufeff" + as_csv(rows)}
    for number, batch in enumerate(batches(students)):
        download = {}
        for each, own, _ in batch:
            # The group's id is the first student's own.
            who = f"{each.team}_8801" if each.team else f"{each.name}_{8800 + each.number}"
            who = who.replace("\xe9", "e\u0301")
            download[f"{who}_assignsubmission_onlinetext/onlinetext.html"] = "<p>Here it is</p>"
            for name, content in own.items():
                download[f"{who}_assignsubmission_file/{name.replace('-1', '')}"] = content
        files[f"download-{number}.zip"] = zipped(download)
    return files


def gradescope(students):
    rows = [["First Name", "Last Name", "SID", "Email", "Role"]]
    rows += [["Student", s.last, f"0070{s.number:02}", s.email, "Student"] for s in students]
    files = {"list.csv": as_csv([*rows, ["Course", "Staff", "", "staff@example.org", "TA"]])}
    for number, batch in enumerate(batches(students)):
        download, metadata = {}, {}
        for each, own, is_late in batch:
            folder = f"submission_{310_000 + each.number + 100 * is_late}"
            members = [s for s in students if s.team == each.team] if each.team else [each]
            metadata[folder] = {
                ":submitters": [
                    {":name": s.name, ":sid": f"0070{s.number:02}", ":email": s.email}
                    for s in members
                ],
                # Half a minute before the deadline in its zone, and half a minute after.
                ":created_at": f"2027-03-01 {'23:00' if is_late else '22:59'}:30.000000000 Z",
            }
            for name, content in own.items():
                download[f"assignment_7_export/{folder}/{name.replace('-1', '')}"] = content
        download["assignment_7_export/submission_metadata.yml"] = yaml.safe_dump(metadata)
        files[f"download-{number}.zip"] = zipped(download)
    return files


COURSE = """roster: list.csv
entries: [download-0.zip, download-1.zip]
deadline: 2027-03-01 23:59 +01:00
defaults: {run: python3 -S bot.py}
sandbox: false
marking:
  deals: 20
  criteria:
    - {plays: true, points: 2}
    - {beats: random, points: 3}
    - {between: [random, expert], points: 5}
"""


def set_up(user, platform, students=CLASS):
    files = platform(students)
    for name, content in files.items():
        user.write(name, content)
    user.write("course.yaml", COURSE + "groups: groups.csv\n" * ("groups.csv" in files))
