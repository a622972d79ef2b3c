"""A bot that is slow to start keeps its process from one block to the next."""

from raceway_cli.bots.finding import find_bot
from raceway_cli.bots.home import Home
from raceway_cli.bots.seating import program_of
from raceway_cli.engine.dice import bot_seed
from raceway_cli.engine.loading import load_rules
from raceway_cli.players.wire import Limits
from raceway_cli.results.deals import DealSeeds, seatings
from raceway_cli.running.blocks import Block, HangUp, Job, Worker
from tests.user import bots, starts_in, unruly


def slow_bot(log):
    return unruly("slow-start", 0.6, "--log", log, name="slow")


def test_it_starts_once_for_each_worker_and_seating_and_sees_no_deal_twice(user):
    log = user.write("seen.log", "")
    flags = ("--deals", 300, "--seed", 1, "--workers", 2)
    user.run("tournament", *bots(slow_bot(log), "greedy", "random"), *flags, "--out", "r.db")
    starts, games = starts_in(log), user.games()
    processes = {process for process, _ in starts}
    assert len(processes) <= 2 * 2

    deals = {bot_seed(game["seed"], seat): game["seed"] for game in games for seat in (0, 1)}
    assert len({(process, deals[seed]) for process, seed in starts}) == len(starts) == 1200
    # Each hears how its last game ended, and may then exit in peace, as may the one that greeted.
    assert log.read_text().count('\\"type\\":\\"end\\"') == 1200
    assert log.read_text().count('"hung_up": true') == len(processes) + 1
    assert user.processes("unruly") == []


def processes_in(log, deals_by_block):
    """How many processes one worker needs for these blocks, and the answers that each counted."""
    program = program_of(find_bot(slow_bot(log), Home()), Limits(), Home(), sandboxed=False)
    entries = {"slow": program, "greedy": "greedy", "random": "random"}
    worker = Worker(Job(load_rules("monza").as_files(), 2), entries.get, None)
    seeds = DealSeeds("1", dice_names={"greedy": "entry", "random": "entry"})
    stats = [worker.perform(Block(seeds, 0, [deals], {}), [].append) for deals in deals_by_block]
    worker.perform(HangUp(), [].append)
    return len({process for process, _ in starts_in(log)}), stats


def test_tables_that_share_their_dice_have_a_process_each(tmp_path):
    shared = [((entry, "slow"), [deal]) for deal in (1, 2, 3) for entry in ("greedy", "random")]
    assert processes_in(tmp_path / "log", shared)[0] == 2


def test_deals_that_are_played_again_get_a_new_process(tmp_path):
    again = [(("greedy", "slow"), deals) for deals in ([1, 2, 3, 4], [1, 2], [3, 4], [5])]
    assert processes_in(tmp_path / "log", again)[0] == 2


def test_a_high_memory_limit_costs_no_starts(user):
    log = user.write("seen.log", "")
    flags = ("--players", 3, "--memory-mb", 1_000_000, "--deals", 80, "--workers", 1)
    user.run("tournament", *bots(slow_bot(log), "greedy", "random"), *flags, "--out", "r.db")
    assert len({process for process, _ in starts_in(log)}) == len(seatings(3))


def test_each_block_counts_only_its_own_answers(tmp_path):
    processes, stats = processes_in(tmp_path / "log", [(("greedy", "slow"), [n]) for n in (1, 2)])
    turns = (tmp_path / "log").read_text().count('\\"type\\":\\"turn\\"')
    assert (processes, sum(each.usage["slow"].answers for each in stats)) == (1, turns)


def test_it_does_not_wait_where_memory_is_short(tmp_path, monkeypatch):
    monkeypatch.setattr("raceway_cli.running.bot_pool.is_short_of_memory", lambda: True)
    assert processes_in(tmp_path / "log", [(("greedy", "slow"), [n]) for n in (1, 2)])[0] == 2
