"""The forms in which a program gives its bots, and the names that they get."""

from functools import partial

import pytest

import raceway_cli as raceway

SETUP = raceway.load_rules()


def closure(move):
    def choose(decision):
        return move

    return choose


def choose_move(move, decision):
    return move


def lambdas():
    return [lambda decision: 0, lambda decision: 999]


def shares(pair_of_bots):
    """The win shares of a legal bot and an illegal one, over games with alternating seats."""
    records = [raceway.play(SETUP, pair_of_bots()[:: (-1) ** n], seed=n) for n in range(40)]
    return [row.win_share for row in raceway.rate(records).standings]


@pytest.mark.filterwarnings("ignore:another function has played")
@pytest.mark.parametrize(
    "make",
    [
        lambda: [closure(0), closure(999)],
        lambda: [partial(choose_move, 0), partial(choose_move, 999)],
        lambdas,
    ],
    ids=["closures", "partials", "lambdas"],
)
def test_a_function_keeps_its_name_in_any_seat(make):
    assert shares(make) == [1, 0]  # made anew for each game
    kept = make()
    assert shares(lambda: kept) == [1, 0]


def test_a_name_passes_to_another_function_only_with_a_warning():
    def maker(move):
        def passing(decision):
            return move

        return passing

    first, second = maker(0), maker(1)
    names = [raceway.play(SETUP, [bot, "greedy"]).bots[0] for bot in (first, second, first)]
    assert names == ["passing", "passing-2", "passing"]
    del first
    with pytest.warns(UserWarning, match="another function has played as 'passing'") as caught:
        raceway.play(SETUP, [maker(2), "greedy"])
    assert caught[0].filename == __file__


def test_named_bots_that_share_a_name_keep_theirs_in_any_seat():
    pair = ["x=greedy", "x=random"]
    assert raceway.play(SETUP, pair).bots == raceway.play(SETUP, pair[::-1]).bots[::-1]


def test_the_user_chooses_names():
    assert raceway.play(SETUP, {"ada": closure(0), "bob": "greedy"}).bots == ("ada", "bob")
    with pytest.raises(raceway.BadInput, match="no name for a bot"):
        raceway.play(SETUP, {"a,b": closure(0), "bob": "greedy"})
    with pytest.raises(raceway.BadInput, match="text or a function, not int"):
        raceway.play(SETUP, [3, "greedy"])


def test_a_tournament_takes_mappings_as_its_file_does(tmp_path):
    run = partial(raceway.run_tournament, deals=1, workers=1, out=tmp_path / "r.db", home=tmp_path)
    board = raceway.rate(run(bots=[{"bot": "greedy", "name": "ada"}, "random"]))
    assert {row.bot for row in board.standings} == {"ada", "random"}
    with pytest.raises(raceway.BadInput, match="did you mean 'name'"):
        run(bots=[{"bot": "greedy", "nam": "ada"}, "random"])
    for entry in closure(0), {"bot": closure(0)}:
        with pytest.raises(raceway.BadInput, match="a function cannot enter a tournament"):
            run(bots=[entry, "random"])


def test_luck_is_taken_out_of_a_functions_records(tmp_path):
    def furthest(decision):
        return max(range(len(decision.legal)), key=lambda i: decision.legal[i].progress)

    pair = [furthest, "expert"]
    records = [raceway.play(SETUP, pair[:: (-1) ** n], seed=n // 2) for n in range(200)]
    raw, adjusted = (
        raceway.rate(records, adjust_luck=adjust, home=tmp_path).standings
        for adjust in (False, True)
    )
    assert adjusted[0].bot == "expert" and adjusted[0].error < raw[0].error / 2
    with pytest.raises(raceway.BadInput, match="needs the moves"):
        raceway.rate([{"bots": ["a", "b"], "ranks": [1, 2]}], adjust_luck=True)


def test_a_tournament_warns_of_what_the_command_would(user):
    user.write("ann/bot.yaml", "run: no-such-program")
    file = user.write("cup.yaml", "bots: [./ann, greedy, random]\nbroken_bots: exclude\ndeals: 1")
    with pytest.warns(UserWarning, match="Leaving out ann") as caught:
        raceway.run_tournament(file, workers=1, home=user.folder / "home")
    assert [warning.filename for warning in caught] == [__file__]


def test_the_command_too_names_namesakes_alike_in_any_seat(user):
    done = user.run("play", "x=random", "x=greedy", "--json")
    assert '"bots":["x-2","x"]' in done.stdout and "x=random plays as x-2" in done.stderr
    assert user.play("x=greedy", "x=random")["bots"] == ["x", "x-2"]
    assert not user.run("play", "greedy", "greedy", "--json").stderr
