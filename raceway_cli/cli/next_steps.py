"""The next steps that several commands suggest, and the flags that such a step must carry."""

from pathlib import Path

from raceway_cli.cli.options import RulesOptions, TableOptions
from raceway_cli.cli.output import suggest_next


def rules_flags(rules: RulesOptions) -> list[str]:
    """The options for the rules that were given, to be typed again."""
    given = [("--rules", rules.rule_set), ("--board", rules.board)]
    given += [("--set", change) for change in rules.changes or ()]
    if isinstance(rules, TableOptions) and rules.players:
        given.append(("--players", str(rules.players)))
    return [word for flag, value in given if value for word in (flag, value)]


def suggest_rating(bot: str, rules: TableOptions, flags: list[str]) -> None:
    """Suggest the ladder for a bot that has passed the check with these rules and flags."""
    if rules.players != 1:  # a ladder needs an opponent
        suggest_next("see how strong it is", "ladder", "add", bot, *rules_flags(rules), *flags)


def suggest_review(results: Path, bot: str, weights: Path | None) -> None:
    """Suggest `analyze` for a bot in results whose luck could be measured."""
    judge: list[str | Path] = ["--weights", weights] if weights else []
    suggest_next(f"see the worst moves of {bot}", "analyze", results, "--bot", bot, *judge)
