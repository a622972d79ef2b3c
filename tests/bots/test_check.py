import pytest

from tests.user import unruly


@pytest.mark.parametrize(
    ("flags", "check", "advice"),
    [
        (("no-flush",), "handshake", "flush"),
        (("say", r"hi\n"), "games in one process", "nothing else"),
        (("raise", "--turn", 12), "games in one process", "error in its stderr"),
        (("only", "give"), "rolling-raceway", "index into `legal`"),
        (("only", "turbo"), "monza-pro", "index into `legal`"),
        (("strict", "type"), "unknown message type", '{"id":N}'),
        (("strict", "keys"), "unknown keys", "Ignore"),
        (("linger",), "exit when the input ends", "Exit when stdin ends"),
    ],
    ids=str,
)
def test_each_failure_is_found_and_says_how_to_mend_it(user, flags, check, advice):
    report = user.json("bot", "check", unruly(*flags), "--json", "--start-ms", 2000, status=1)
    failed = next(item for item in report["checks"] if not item["passed"])
    assert check in failed["name"]
    assert advice in failed["advice"]


def test_rules_narrow_the_check(user):
    user.run("bot", "check", unruly("only", "give"), "--rules", "monza")


def test_a_bot_that_does_not_reseed_passes_but_is_told(user):
    printed = user.run("bot", "check", unruly("coin")).stdout
    assert "played the same games differently" in printed
    assert "answers, typically in" in printed


def test_a_crash_shows_the_bots_stderr(user):
    assert (
        "stderr | ValueError: no idea" in user.run("bot", "check", unruly("raise"), status=1).stdout
    )
