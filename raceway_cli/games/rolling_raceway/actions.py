"""Rolling Raceway's moves as numbered actions.

Action 0 plays no cards. Each set of cards follows, by kind and then by count. A stun has an action
for each opponent, counted from the player. Last comes an action for each kind, which gives one card
of that kind away. The agent picks such cards in any order, until only one gift is still possible.
"""

from raceway_cli.engine.actions import Actions
from raceway_cli.games.rolling_raceway.position import GIVE, RacewayPosition
from raceway_cli.games.rolling_raceway.rules import RacewayRules


class RacewayActions(Actions[RacewayPosition]):
    def __init__(self, rules: RacewayRules, players: int) -> None:
        plays: list[tuple[str | None, int, int]] = [(None, 0, 0)]
        for kind, effects in rules.cards.items():
            for count, effect in enumerate(effects, 1):
                plays += [(kind, count, on) for on in (range(1, players) if effect.stun else [0])]
        self._plays = {play: action for action, play in enumerate(plays)}
        self._gifts = {kind: action for action, kind in enumerate(rules.cards, len(plays))}
        super().__init__(len(plays) + len(self._gifts), parts=len(self._gifts))

    def of_moves(self, position: RacewayPosition) -> list[int]:
        actions = [0]
        for play in position.plays.options[1:]:
            seats_on = (play.target - position.seat) % position.players if play.stun else 0
            actions.append(self._plays[play.card, play.count, seats_on])
        return actions

    def parts_of_moves(self, position: RacewayPosition) -> list[list[int]] | None:
        if position.stage != GIVE:
            return None
        return [
            [self._gifts[kind] for kind, count in move.give.items() for _ in range(count)]
            for move in position.splits
        ]
