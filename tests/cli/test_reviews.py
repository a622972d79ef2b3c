"""What `replay` and `analyze` tell a newcomer, and the commands that they suggest."""

from tests.user import bots


def next_command(done):
    last = done.stderr.splitlines()[-1]
    assert last.startswith("Next, to ")
    return last.partition(": ")[2]


def test_a_game_leads_to_its_page_and_no_file_is_overwritten(user):
    user.run("play", "random", "greedy", "--seed", 1, "--replay", "g.json")
    user.write("game.html", "mine")
    for number, command in enumerate(["replay", "analyze"], 2):
        user.shell(next_command(user.run(command, "g.json")))
        assert "</html>" in (user.folder / f"game-{number}.html").read_text()
        assert "Next" not in user.run(command, "g.json", "--json").stderr
    assert (user.folder / "game.html").read_text() == "mine"


def test_results_lead_from_all_bots_to_one_and_on_to_its_kinds_of_move(user):
    user.run("tournament", *bots("perfect", "random"), "--deals", 3, "--seed", 1, "--out", "r.db")
    everyone = user.run("analyze", "r.db")
    assert len(everyone.stdout.splitlines()) < 10
    one = user.shell(next_command(everyone))
    assert one.stdout.startswith("random: 6 games")
    assert one.stdout.count("  why: ") == 3
    assert "Elo lost" in user.shell(next_command(one)).stdout
