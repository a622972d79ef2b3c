import json

import pytest

import raceway_cli as raceway
from tests.promises import observe
from tests.user import ROOT


def missing(old, observed):
    """For each entry of a record, what `observed` no longer finds."""
    lost = {name: sorted(set(items) - set(observed(name))) for name, items in old.items()}
    return {name: items for name, items in lost.items() if items}


def test_commands_and_flags(recorded, tmp_path):
    for command, lost in missing(recorded("interface")["flags"], observe.flags).items():
        # A flag that now takes more lists no choices in its help, so those are tried.
        assert [flag for flag in lost if "=" not in flag] == [], command
        for choice in lost:
            assert observe.run(f"{command} {choice}", tmp_path)


def test_printed_json_keys(recorded, files):
    printed = recorded("interface")["printed"]
    assert missing(printed, lambda command: observe.printed_keys(command, files)) == {}


def test_the_keys_in_the_schemas(recorded):
    schemas = recorded("interface")["schemas"]
    assert missing(schemas, lambda name: observe.schema_keys(ROOT / "schemas" / name)) == {}


def test_python_names_and_parameters(recorded):
    interface = recorded("interface")
    assert set(interface["names"]) <= set(raceway.__all__) <= set(dir(raceway))
    parameters = observe.parameters()
    for name, old in interface["parameters"].items():
        new = parameters[name]
        by_position = [parameter for parameter in old if not parameter.startswith("*")]
        assert new[: len(by_position)] == by_position, name
        assert {p.lstrip("*") for p in old} <= {p.lstrip("*") for p in new}, name
        assert all("=" in parameter for parameter in set(new) - set(old)), name


def test_documented_attributes(recorded):
    setup = raceway.load_rules()
    game = setup.new_game(players=2, seed="42")
    record = raceway.play(setup, ["greedy", lambda decision: -1], seed=1)
    leaderboard = raceway.rate([record])
    standing_keys = [
        path.split(".")[2]
        for path in recorded("interface")["schemas"]["leaderboard.json"]
        if path.startswith(".standings.")
    ]
    assert "elo" in standing_keys
    for value, kind, names in [
        (setup, raceway.Setup, "rules board digest new_game"),
        (game, raceway.Game, "decision play forfeit state outcome"),
        (game.decision, raceway.Decision, "seat kind state legal"),
        (record, raceway.Record, "seed bots moves faults info outcome"),
        (record.outcome, raceway.Outcome, "ranks rounds ending"),
        (record.faults[0], object, "seat kind detail decision stderr exit_status"),
        (raceway.Limits(), raceway.Limits, "start_ms move_ms bank_ms memory_mb"),
        (leaderboard, raceway.Leaderboard, "standings games"),
        (leaderboard.standings[0], raceway.Standing, " ".join(standing_keys)),
    ]:
        assert isinstance(value, kind)
        assert [name for name in names.split() if not hasattr(value, name)] == []
    for error in (raceway.BadInput, raceway.BrokenBot, raceway.MachineError):
        assert issubclass(error, raceway.RacewayError)


def assert_holds(value, sent):
    """Check that a Python value has a message's keys as attributes or items, with equal values."""
    if isinstance(sent, dict):
        for key, item in sent.items():
            assert_holds(value[key] if isinstance(value, dict) else getattr(value, key), item)
    elif isinstance(sent, list):
        for ours, theirs in zip(value, sent, strict=True):
            assert_holds(ours, theirs)
    else:
        assert value == sent


@pytest.mark.parametrize("name", ["monza-pro-bonus-longest", "rolling-raceway"])
def test_decisions_have_the_protocols_keys_as_attributes(tmp_path, name):
    sent = [json.loads(line) for line in observe.messages(name, tmp_path)["2 seats, seed 1"]]
    hello, start, *turns, end = sent
    setup = observe.load(name)
    assert_holds(setup.board, {"name": hello["board"]["name"]})
    assert_holds(setup.rules, {key: hello["rules"][key] for key in ("game", "players", "dice")})
    numbered = enumerate(turns, 1)

    def same_moves(decision):
        number, turn = next(numbered)
        assert_holds(decision, {key: turn[key] for key in ("seat", "state", "legal")})
        assert decision.kind == turn["decision"]
        return (start["seed"] + number) % min(len(decision.legal), 4)

    record = raceway.play(setup, [same_moves, "greedy"], seed="1")
    assert record.faults == []
    assert_holds(record.outcome, {key: end[key] for key in ("ranks", "rounds", "ending")})
