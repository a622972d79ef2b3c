import pytest

from raceway_cli.bots.home import Home
from raceway_cli.errors import BadInput
from raceway_cli.planning.read_plan import read_plan
from raceway_cli.players.wire import Limits

CLEAN = """\
name: Winter cup
rules: rolling-raceway
set: {squares.back.move: -3, chain: false}
players: 3
bots: [greedy, random, {name: no, bot: expert}]
schedule: round-robin
deals: 500
broken_bots: exclude
limits: {move_ms: 50}
"""


def summary(user, text):
    plan = read_plan(user.write("cup.yaml", text), Home())
    return plan.setup.digest, [getattr(plan, key) for key in plan.__struct_fields__[1:]]


def test_a_tournament_file(user):
    plan = read_plan(user.write("cup.yaml", CLEAN), Home())
    assert [bot.name for bot in plan.bots] == ["greedy", "random", "no"]
    assert (plan.players, plan.deals, plan.limits) == (3, 500, Limits(move_ms=50))
    assert plan.setup.rules.squares["back"].move == -3


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "  \r\n").encode("utf-8-sig"),
        ("---\n" + CLEAN).encode("utf-16"),
        CLEAN.replace("500", '"500"').replace("false", "no"),
        CLEAN.replace("rolling-raceway", "Rolling Raceway").replace("round-robin", "Round Robin"),
        CLEAN.replace("broken_bots", "broken-bots").replace("move_ms", "Move-MS"),
    ],
    ids=["BOM and CRLF", "UTF-16", "quotes", "words", "keys"],
)
def test_as_people_save_it(user, saved):
    assert summary(user, saved) == summary(user, CLEAN)


@pytest.mark.parametrize("seed", ["007", "1e3", "12:30", "2026-12-25", "0", "no", "1.10"])
def test_a_seed_is_the_text_as_typed(user, seed):
    assert read_plan(user.write("cup.yaml", f"seed: {seed}"), Home()).seed == seed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("deal: 5", "did you mean 'deals'"),
        ("name: again", "twice"),
        ("schedule: gantlet", "did you mean 'gauntlet'"),
        ("deals: 1.000", "whole number"),
        ("seed:", "no value"),
        ("bots: [gredy]", "did you mean 'greedy'"),
        ("bots: [nothing/*]", "matches nothing"),
        ("bots: [{bot: greedy, args: [x]}]", "takes no `args`"),
        ("set: {bonus_mvoe: true}", "did you mean 'bonus_move'"),
        ("limits: {move_ms: 0}", "at least 1"),
    ],
)
def test_a_mistake_is_named_with_its_line(user, line, message):
    with pytest.raises(BadInput, match=f"cup.yaml:2: .*{message}"):
        read_plan(user.write("cup.yaml", f"name: x\n{line}\n"), Home())


def test_globs_args_env_and_broken_bots(user):
    user.unruly_folder("cup/entries/good one")
    user.unruly_folder("cup/entries/unbuilt", more="build: 'false'")
    user.unruly_folder("cup/entries/mute", "no-flush")
    user.write("cup/entries/garbled/bot.yaml", "rnu: x")
    user.write("cup/entries/README.txt", "")
    user.unruly_folder("cup/deep")
    listed = "bots: [entries/*, {bot: deep, args: [getenv, MODEL], env: {MODEL: 007}}]\n"
    rest = "deals: 1\nlimits: {start_ms: 2000}\n"
    user.write("cup/cup.yaml", listed + rest)
    user.run("tournament", "cup/cup.yaml", "--out", "r.db", status=2)

    user.write("cup/cup.yaml", listed + rest + "broken_bots: exclude")
    told = user.run("tournament", "cup/cup.yaml", "--out", "r.db").stderr
    left_out = [line.split(": ")[0] for line in told.splitlines() if line.startswith("Leaving out")]
    assert sorted(line.split()[-1].split("/")[-1] for line in left_out) == [
        *("README", "garbled", "mute", "unbuilt")
    ]
    assert 'deep says: "007"' in user.run("replay", "r.db", "--game", "1:deep,good_one").stdout


def test_an_entry_cannot_take_another_bots_name(user):
    for folder, name in ("aaa", "alice"), ("bbb", "greedy"), ("ccc", "carol"):
        user.write(f"e/{folder}/bot.yaml", f"run: x\nname: {name}")
    user.write("e/alice/bot.yaml", "run: x")
    plan = read_plan(user.write("cup.yaml", "bots: [e/*, greedy]"), Home())
    assert [bot.name for bot in plan.bots] == ["aaa", "alice", "bbb", "carol", "greedy"]
