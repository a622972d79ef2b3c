import io

import pytest
from rich.cells import cell_len

from raceway_cli.players.builtin import RandomBot
from raceway_cli.players.player import BotFault
from raceway_cli.views.story import Story, verdict
from raceway_cli.views.terminal.human import Human
from raceway_cli.views.terminal.watch import Watcher
from tests.views.drawing.boards import NAMES, SMALL, Heckler, play, setup_of
from tests.views.terminal.screen import CONTROL, Screen


@pytest.fixture(autouse=True)
def naps(monkeypatch):
    taken = []
    monkeypatch.setattr("raceway_cli.views.terminal.watch.time.sleep", taken.append)
    return taken


def watcher(name, out, seats=2):
    return Watcher(setup_of(name), NAMES[:seats], out, color=True, delay=0.5)


@pytest.mark.parametrize("name", ["monza", "rolling-raceway"])
def test_a_pipe_gets_the_whole_story_and_a_board_a_round(name, naps):
    out, story = io.StringIO(), []
    record = play(name, watcher=watcher(name, out))
    play(name, watcher=Story(setup_of(name), NAMES[:2], story.append))
    lines = iter(out.getvalue().splitlines())
    assert all(line in lines for line in story)
    assert out.getvalue().count("@0 ada") == record.outcome.rounds
    assert "\x1b" not in out.getvalue()
    assert not naps


def test_a_dumb_terminal_is_a_pipe(monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    out = Screen()
    play("monza", watcher=watcher("monza", out))
    assert "\x1b" not in out.getvalue()


@pytest.mark.parametrize("name", SMALL)
def test_frames_fit_the_screen_and_the_verdict_follows(name, naps):
    out = Screen()
    record = play(name, watcher=watcher(name, out, 3), seats=3)
    for frame in out.frames():
        assert len(frame) < 24
        assert max(map(cell_len, frame)) <= 80
    assert any("@" in line for frame in out.frames() for line in frame if "|" in line)
    assert max(naps) == 0.5
    assert verdict(record) in out.getvalue().rpartition("\x1b[J")[2]


def test_the_view_follows_the_car_step_by_step():
    out = Screen()
    record = play("chutes", watcher=watcher("chutes", out, 1), seats=1)
    tracks = ["".join(line for line in frame if line.startswith("|")) for frame in out.frames()]
    racing = tracks[:-2]
    assert all("@0" in track for track in racing)
    assert len(set(racing)) > record.outcome.rounds


def test_no_mode_is_set_that_an_interrupt_could_leave_behind():
    out = Screen()
    players = [RandomBot(), Heckler()]
    play("monza", watcher=watcher("monza", out), players=players)
    assert CONTROL.sub("", out.getvalue()).replace("\n", "").isprintable()
    for line in out.getvalue().splitlines():
        styles = [code for code in CONTROL.findall(line) if code.endswith("m")]
        assert styles[-1:] in ([], ["\x1b[0m"])


def test_faults_outlast_the_animation():
    out = Screen()
    play("monza", watcher=watcher("monza", out, 3), players=[RandomBot(), Heckler(), RandomBot()])
    assert any("bob says" in line for frame in out.frames() for line in frame)
    assert "stderr | first line" in out.getvalue().rpartition("\x1b[J")[2]


def test_a_game_that_is_forfeited_before_it_begins_is_shown():
    class Absent(RandomBot):
        def start(self, seat, seed):
            raise BotFault("start", "no such file")

    out = Screen()
    play("monza", watcher=watcher("monza", out), players=[Absent(), Absent()])
    assert "Nobody wins" in out.getvalue()


def test_a_prompt_takes_the_place_of_the_frame_and_fits():
    out = Screen()
    watching = watcher("monza-pro", out, 4)
    typed = io.StringIO("1\n" * 100)
    setup = setup_of("monza-pro")
    human = Human(setup, NAMES, None, typed, out, color=True, make_room=watching.make_room)
    play("monza-pro", watcher=watching, players=[RandomBot(), human, RandomBot(), RandomBot()])
    prompts = [part.partition("\x1b[H")[0] for part in out.getvalue().split("\x1b[H\x1b[J")[1:]]
    assert len(prompts) == typed.tell() // 2
    for prompt in prompts:
        in_view = CONTROL.sub("", prompt).splitlines()[-24:]
        assert sum("@1" in line for line in in_view) == 3  # on the track, by name, and asked
