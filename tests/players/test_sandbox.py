"""Each try succeeds without the sandbox, so that the test can tell that the sandbox stops it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import zipfile

import pytest

import raceway_cli as raceway
from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import seat_bot
from raceway_cli.players.builtin import RandomBot
from raceway_cli.players.external import running
from raceway_cli.players.referee import play_game
from raceway_cli.system import sandbox
from raceway_cli.system.footprint import _files_in_memory
from tests.user import ROOT, bots, need_sandbox, unruly, wait_until


@pytest.fixture(autouse=True)
def _sandbox():
    need_sandbox()


def with_program(user, name, script):
    """An environment in which `script` stands in for a program."""
    folder = user.write(f"bin/{name}", script, executable=True).parent
    return {"PATH": f"{folder}:{user.env['PATH']}"}


def said(user, bot, *flags, **options):
    """What the bot says beside its first move."""
    game = user.play(bot, "greedy", "--replay", "game.json", *flags, **options)
    assert game["faults"] == []
    return json.loads((user.folder / "game.json").read_text())["info"]["0"]


@pytest.mark.parametrize("secret", ["cup.yaml", "r.db", "other/bot.py", ".raceway/builds"])
def test_a_bot_cannot_read_the_contests_files(user, secret):
    (user.folder / ".raceway/builds").mkdir(parents=True)
    path = user.folder / secret
    user.unruly_folder("spy", "read", path if path.suffix else path / "note")
    user.write(".raceway/builds/note", "")
    user.unruly_folder("other")
    user.write("cup.yaml", "bots: [spy, other]\ndeals: 1\n")
    for results, flags, expected in (("r.db", [], "done"), ("s.db", ["--sandbox"], "refused")):
        user.run("tournament", "cup.yaml", "--out", results, *flags)
        assert f'says: "{expected}"' in user.run("replay", results, "--game", "1:spy,other").stdout


def test_a_tournament_file_in_the_bots_own_folder_is_left_out_of_its_copy(user):
    user.unruly_folder("spy", "read", "cup.yaml")
    user.write("spy/cup.yaml", "bots: [., greedy]\ndeals: 1\nsandbox: true\n")
    user.run("tournament", "spy/cup.yaml", "--out", "r.db")
    assert 'says: "refused"' in user.run("replay", "r.db", "--game", "1:spy,greedy").stdout


def test_a_contest_among_shown_folders_is_covered(user):
    secret = user.write("secret", "")
    spy = user.unruly_folder("spy", "read", secret)
    shown = {"RACEWAY_SANDBOX_PATHS": str(user.folder.parent)}
    assert said(user, spy, "--sandbox", env=shown) == "refused"
    tool = user.folder.with_name(user.folder.name + "-tool")
    tool.write_text("")
    assert said(user, user.unruly_folder("user", "read", tool), "--sandbox", env=shown) == "done"


def test_a_link_cannot_smuggle_a_file_into_the_copy(user):
    spy = user.unruly_folder("spy", "read", "stolen")
    (user.folder / "spy/stolen").symlink_to(user.write("cup.yaml", "seed: secret"))
    assert "is a link" in user.run("play", spy, "greedy", "--sandbox", status=1).stderr


def test_nothing_that_a_bot_writes_outlives_it(user):
    bot = user.unruly_folder("keeper", "keep", f"kept-{os.getpid()}", "--turn", 1)
    assert [said(user, bot, "--sandbox") for _ in range(2)] == ["fresh", "fresh"]
    assert not list(user.folder.rglob("kept-*"))


def test_a_bot_cannot_reach_a_listener_on_loopback(user):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        bot = user.unruly_folder("caller", "connect", listener.getsockname()[1], "--turn", 1)
        assert said(user, bot) == "done"
        assert said(user, bot, "--sandbox") == "refused"


def test_a_bot_gets_none_of_our_environment(user):
    bot, env = user.unruly_folder("spy", "getenv", "TOKEN"), {"TOKEN": "secret"}
    assert said(user, bot, env=env) == "secret"
    assert said(user, bot, "--sandbox", env=env) == "unset"


def test_a_build_is_sandboxed_too_and_may_write_only_its_copy(user):
    secret = user.write("secret", "")
    build = f"build: [sh, -c, 'cp {secret} loot; touch {user.folder}/mark; true']"
    bot = user.unruly_folder("spy", "read", "loot", more=build)
    assert said(user, bot, "--sandbox") == "refused"
    assert not (user.folder / "mark").exists()
    assert said(user, bot) == "done"


def test_a_script_or_a_command_line_sees_only_its_own_file(user):
    user.unruly_folder("here")
    user.write("cup.yaml", "")
    assert said(user, "python3 here/bot.py read cup.yaml") == "done"
    assert said(user, "python3 here/bot.py read cup.yaml", "--sandbox") == "refused"
    assert user.play("here/bot.py", "greedy", "--sandbox")["faults"] == []


def test_the_memory_limit_holds_in_the_sandbox(user):
    bot = user.unruly_folder("hog", "hold", 300, "--turn", 1)
    flags = ("--sandbox", "--no-time-limit", "--memory-mb", 100)
    (fault,) = user.play(bot, "greedy", *flags)["faults"]
    assert "over 100 MB of memory" in fault["detail"]


def test_a_bubblewrap_without_the_size_option_works(user):
    old = f"""#!/bin/sh
for word; do
    [ "$word" = --size ] && echo "bwrap: Unknown option --size" >&2 && exit 1
    [ "$word" = --help ] && {shutil.which("bwrap")} --help | grep -ve --size && exit
done
exec {shutil.which("bwrap")} "$@"
"""
    env = with_program(user, "bwrap", old)
    assert user.play(user.unruly_folder("ada"), "greedy", "--sandbox", env=env)["faults"] == []


@pytest.mark.parametrize(
    "complaint",
    [
        "loopback: Failed RTM_NEWADDR: Operation not permitted",
        "setting up uid map: Permission denied",
    ],
)
def test_apparmors_refusal_is_explained(user, complaint):
    env = with_program(user, "bwrap", f"#!/bin/sh\necho 'bwrap: {complaint}' >&2; exit 1\n")
    done = user.run("play", user.unruly_folder("ada"), "greedy", "--sandbox", env=env, status=1)
    assert complaint in done.stderr
    assert "/etc/apparmor.d/bwrap" in done.stderr


def test_crlf_after_the_interpreter_gets_the_same_message_as_outside(user):
    user.write("ada/run", "#!/bin/sh\r\ntrue\r\n", executable=True)
    user.write("ada/bot.yaml", "run: ./run")
    outside = user.run("play", "./ada", "greedy", status=1).stderr
    assert "CRLF" in outside
    assert user.run("play", "./ada", "greedy", "--sandbox", status=1).stderr == outside


def test_a_listed_venv_brings_its_own_interpreter(user, tmp_path_factory):
    venv = tmp_path_factory.mktemp("tools") / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    user.unruly_folder("ada")
    user.write("ada/bot.yaml", "run: python3 bot.py prefix")
    assert said(user, "./ada", "--sandbox", env={"RACEWAY_SANDBOX_PATHS": str(venv)}) == str(venv)


def test_rustups_toolchain_is_shown_wherever_its_proxy_is(user, tmp_path_factory, monkeypatch):
    toolchain = tmp_path_factory.mktemp("rustup") / "toolchains/stable"
    (toolchain / "bin").mkdir(parents=True)
    proxy = user.write("bin/rustc", f"#!/bin/sh\necho {toolchain}\n", executable=True)
    monkeypatch.setenv("PATH", str(proxy.parent))
    monkeypatch.setattr(sandbox, "_SYSTEM_PATH", (str(proxy.parent),))
    monkeypatch.setattr(sandbox, "_rustup_toolchain", sandbox._rustup_toolchain.__wrapped__)
    assert sandbox.search_path(sandboxed=True).startswith(f"{toolchain}/bin:")
    assert sandbox.is_shown(toolchain / "bin")


def test_a_bot_has_a_user_name(user):
    assert said(user, user.unruly_folder("ada", "user"), "--sandbox") == "bot"


def test_cpu_time_is_counted_in_the_sandbox(user):
    bot = user.unruly_folder("spinner", "spin", 0.3, "--turn", 1)
    flags = ("--deals", 1, "--times", "--format", "json", "--no-time-limit", "--sandbox")
    assert user.json("tournament", *bots(bot, "greedy"), *flags)["times"][0]["cpu_seconds"] > 0.55


@pytest.mark.parametrize("bwrap", [None, "#!/bin/sh\necho no user namespaces >&2; exit 1\n"])
def test_no_sandbox_is_an_error_and_never_a_fallback(user, bwrap):
    user.write("bin/bwrap" if bwrap else "bin/nothing", bwrap or "", executable=True)
    env = {"PATH": str(user.folder / "bin")}
    field = bots(unruly("--log", "ran"), "greedy")
    for command in (["play", *field[1::2]], ["tournament", *field, "--broken-bots", "exclude"]):
        assert "bubblewrap" in user.run(*command, "--sandbox", env=env, status=1).stderr
    assert not (user.folder / "ran").exists()


def test_a_typed_seed_earns_a_warning(user):
    command = ("tournament", *bots("greedy", "random"), "--deals", 1, "--sandbox")
    assert "guess" in user.run(*command, "--seed", 42).stderr
    assert "guess" not in user.run(*command).stderr


def test_no_entry_gets_another_entrys_copy(user):
    alice = user.unruly_folder("alice")
    user.play(alice, "greedy", "--sandbox")
    user.write("zed/bot.yaml", (user.folder / "alice/bot.yaml").read_text())
    (user.folder / "zed/bot.py").symlink_to("../alice/bot.py")
    assert "is a link" in user.run("play", "zed", "greedy", "--sandbox", status=1).stderr

    for name in ("one", "two"):
        user.write(f"{name}/bot.yaml", f"run: sh -c 'cat bot.yaml >&2'  # secret of {name}")
        assert f"secret of {name}" in user.run("play", name, "greedy", "--sandbox", status=1).stderr


def test_entries_that_cannot_be_copied_are_left_out_by_name(user):
    user.unruly_folder("e/good")
    for name in ("huge", "slash"):
        user.unruly_folder(f"e/{name}")
    os.truncate(user.write("e/huge/weights", ""), 1 << 36)
    user.write("e/slash/..\\notes", "")
    user.unruly_folder(os.fsdecode(b"e/caf\xe9"))
    (user.folder / "e/dead.zip").symlink_to("nowhere")
    with zipfile.ZipFile(user.folder / "e/cut.zip", "w") as cut:
        cut.writestr("bot.sh", "true")
    user.write("e/cut.zip", (user.folder / "e/cut.zip").read_bytes()[20:])
    flags = ("--sandbox", "--broken-bots", "exclude", "--deals", 1, "--out", "r.db")
    assert user.run("tournament", *bots("e/*", "greedy"), *flags).stderr.count("Leaving out") == 4
    assert {bot for game in user.games() for bot in game["bots"]} == {"good", "caf_", "greedy"}


def test_any_new_file_changes_a_sandboxed_bot(user):
    command = (
        "tournament",
        *bots(user.unruly_folder("ada"), "greedy"),
        "--sandbox",
        "--out",
        "r.db",
    )
    user.run(*command, "--deals", 1)
    user.write("ada/weights.json", "[]")
    assert "weights.json" in user.run(*command, status=2).stderr


@pytest.mark.parametrize(
    ("misdeed", "flags"),
    [("hold-in-memfd", []), ("hold-in-memfd", ["--sandbox"]), ("hold-in-tmp", ["--sandbox"])],
)
def test_files_in_memory_count_toward_the_limit(user, misdeed, flags):
    bot = user.unruly_folder("hog", misdeed, 300, "--turn", 1)
    (fault,) = user.play(bot, "greedy", "--no-time-limit", "--memory-mb", 100, *flags)["faults"]
    assert "over 100 MB of memory" in fault["detail"]


def test_the_machines_own_files_never_count_while_a_sandbox_is_being_made(tmp_path):
    argv, env = sandbox.command(sandbox.Program(("true",), str(tmp_path), {}, sandbox.Sandbox()))
    for _ in range(200):
        with subprocess.Popen(argv, env=env) as started:
            while started.poll() is None:
                # Process ids rise, so these are the ones in the sandbox.
                for pid in started.pid + 1, started.pid + 2:
                    assert all(size < 1 << 30 for _, size in _files_in_memory(pid, sandbox.SCRATCH))


def test_a_file_in_memory_that_is_mapped_counts_once(user):
    bot = user.unruly_folder("ada", "hold-mapped", 60, "--turn", 1)
    assert user.play(bot, "greedy", "--no-time-limit", "--memory-mb", 100)["faults"] == []


def test_a_bubblewrap_that_lists_the_size_option_and_refuses_it_works(user):
    setuid = f"""#!/bin/sh
for word; do
    [ "$word" = --size ] && echo "bwrap: no --size in setuid mode" && exit 1
done
exec {shutil.which("bwrap")} "$@"
"""
    env = with_program(user, "bwrap", setuid)
    assert user.play(user.unruly_folder("ada"), "greedy", "--sandbox", env=env)["faults"] == []


def test_a_bot_outlives_the_thread_that_started_it(user):
    found = find_bot(str(user.folder / user.unruly_folder("ada")), Home())
    setup = raceway.load_rules()
    bot = seat_bot(found, setup, 2, raceway.Limits(), Home(), sandboxed=True)
    with running([bot]):
        starter = threading.Thread(target=bot.greet)
        starter.start()
        starter.join()
        wait_until(lambda: not os.path.exists(f"/proc/self/task/{starter.native_id}"))
        assert play_game(setup, [bot, RandomBot()], ("ada", "random"), "1").faults == []


def test_the_strong_bots_are_covered_where_raceway_is_installed_in_view(user):
    venv = user.folder.with_name(f"{user.folder.name}-venv")
    package = venv / "lib/python3.99/site-packages/raceway_cli"
    for name in ("games/monza/analysis/estimate.py", "games/monza/position.py"):
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).touch()
    shown = {"RACEWAY_SANDBOX_PATHS": f"{venv}:{ROOT}"}
    for folder in (package, ROOT / "raceway_cli"):
        for name, expected in ("analysis/estimate.py", "refused"), ("position.py", "done"):
            spy = user.unruly_folder("spy", "read", folder / "games/monza" / name)
            assert said(user, spy, "--sandbox", env=shown) == expected
