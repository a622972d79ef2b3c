import pytest

from raceway_cli.errors import BadInput
from raceway_cli.experiments.parameters import Categories, Range, as_arguments, read_parameters
from tests.user import strict_json

# It plays the furthest move, but blunders more often the further --aim is from 7.
BOT = """
import json, random, sys

options = dict(zip(sys.argv[1::2], sys.argv[2::2]))
if options.get("--style") == "broken" or (NEEDS_VALUES and not options):
    sys.exit("no such style")
blunders = abs(float(options.get("--aim", 0)) - 7) / 8 + (options.get("--style") == "wild")
for line in sys.stdin:
    message = json.loads(line)
    reply = {"id": message.get("id")}
    if message["type"] == "start":
        random.seed(message["seed"])
    if message["type"] == "turn":
        progress = [move["progress"] for move in message["legal"]]
        reply["move"] = progress.index((min if random.random() < blunders else max)(progress))
    if "id" in message:
        print(json.dumps(reply), flush=True)
"""
QUICK = ("--deals", 10, "--workers", 1, "--raw", "--seed", 1)


def write_bot(user, needs_values=False):
    user.write("mybot/bot.py", f"NEEDS_VALUES = {needs_values}\n{BOT}")
    user.write("mybot/bot.yaml", "run: python3 -S bot.py")
    return "./mybot"


@pytest.mark.slow
def test_it_finds_a_known_best_value(user):
    flags = ("--param", "aim=0.0:10.0", "--trials", 25, "--deals", 40, "--seed", 1, "--json")
    result = user.json("tune", write_bot(user), *flags, "--workers", 1)
    assert result["best"]["values"]["aim"] == pytest.approx(7, abs=0.4)
    assert result["luck_adjusted"] and result["elo"] > result["error"]
    # With no blunders, the bot is as good as its opponent.
    assert result["tuned"]["adjusted_share"] == pytest.approx(0.5, abs=0.06)


def test_trials_share_their_dice_and_the_winner_gets_fresh_ones(user):
    flags = ("--param", "aim=2,7,12", "--deals", 10, "--workers", 1, "--seed", 1, "--out", "r.db")
    result = user.json("tune", write_bot(user), *flags, "--json")
    assert result["best"]["args"] == ["--aim", "7"] and result["elo"] > result["error"]
    seeds = {}
    for game in user.games():
        (bot,) = set(game["bots"]) - {"greedy"}
        seeds.setdefault(bot, set()).add(game["seed"])
    first, *others = (seeds.pop(trial["name"]) for trial in result["trials"])
    assert others == [first, first] and len(first) == 10
    assert seeds.pop(result["defaults"]["name"]) == first
    tuned, untuned = seeds.values()
    assert tuned == untuned and len(tuned) == 50 and not tuned & first
    user.run("replay", "r.db", "--verify")


def test_a_study_resumes_and_grows_and_a_changed_bot_is_tried_anew(user):
    tune = ("tune", write_bot(user), "--param", "aim=0.0:10.0", *QUICK[:-2], "--out", "r.db")
    first = user.json(*tune, "--trials", 2, "--json")
    stored = user.stored()
    assert user.json(*tune, "--trials", 2, "--json") == first and user.stored() == stored
    assert user.json(*tune, "--trials", 3, "--json")["trials"][:2] == first["trials"]
    write_bot(user, needs_values=True)
    before = user.games("r.db")
    assert (
        "as version 2, on the same dice. Changed: bot.py" in user.run(*tune, "--trials", 2).stderr
    )
    every = {game["id"] for game in user.games("r.db", "--all-versions")}
    assert every > {game["id"] for game in before}


def test_values_that_the_bot_refuses_lose_and_it_may_need_some(user):
    parameters = ("--param", "style=broken,wild,calm", "--param", "aim=7:8")
    done = user.run("tune", write_bot(user, needs_values=True), *parameters, *QUICK, "--json")
    result = strict_json(done.stdout)
    assert [trial["score"] for trial in result["trials"][:2]] == [None, None]
    assert result["best"]["values"]["style"] == "calm"
    assert result["untuned"] is result["elo"] is None
    assert "no such style" in done.stderr and "nothing to measure a gain from" in done.stderr


def test_a_bot_that_ignores_its_values_is_pointed_out(user):
    done = user.run("tune", write_bot(user), "--param", "other=1:2", *QUICK)
    assert "Does mybot read arguments such as --other 1?" in done.stderr
    assert "Gain: Elo +0.0" in done.stdout and "may be chance" in done.stdout


def test_a_built_in_has_nothing_to_tune(user):
    assert "takes no arguments" in user.run("tune", "greedy", "--param", "a=1:2", status=2).stderr


def test_reading_parameters():
    read = read_parameters(["a=-1:3", "--b = 0:1.0", "c=1e-4:1:log", "d=x, y"])
    assert read == {
        "a": Range(-1, 3, False),
        "b": Range(0, 1, False),
        "c": Range(0.0001, 1, True),
        "d": Categories(("x", "y")),
    }
    assert [read[name].is_whole for name in "abc"] == [True, False, False]
    assert as_arguments({"a": -1e-05, "b": 2.0}) == ("--a", "-0.00001", "--b", "2.0")


@pytest.mark.parametrize(
    "text",
    ["a", "=1:2", "a=1", "a=2:1", "a=1:x", "a=0:inf", "a=nan:1", "a=0:1:log", "a=1:2:3", "a=x,,y",
     "a=x,x", "a=0,1:0,9", "a b=1:2", "b=1:2"],
)  # fmt: skip
def test_a_parameter_that_makes_no_sense_is_refused(text):
    with pytest.raises(BadInput, match="--param"):
        read_parameters(["b=1:2", text])


@pytest.mark.parametrize("values", ["aim=14,15", "other=1,2"], ids=["worse", "no better"])
def test_the_bots_own_defaults_are_kept_unless_fresh_dice_show_a_gain(user, values):
    user.write("mybot/bot.yaml", "run: python3 -S bot.py --aim 7")
    user.write("mybot/bot.py", f"NEEDS_VALUES = False\n{BOT}")
    words = "tune", "./mybot", "--param", values, *QUICK, "--out", "r.db"
    headline, rules, *_ = user.run(*words).stdout.splitlines()
    assert headline.startswith("Keep the defaults") and "monza on oval" in rules
    result = user.json(*words, "--json")
    assert result["best"] == result["defaults"] and result["best"]["args"] == []
    assert result["defaults"]["score"] >= result["challenger"]["score"]
