"""Rolling Raceway's moves as numbered actions: no cards, each set, and then a card to give."""

from raceway_cli.engine.actions import Actions
from raceway_cli.games.rolling_raceway.position import GIVE, RacewayPosition
from raceway_cli.games.rolling_raceway.rules import RacewayRules


class RacewayActions(Actions[RacewayPosition]):
    """A stun has an action for each opponent, counted from the player. A gift goes card by card."""

    def __init__(self, rules: RacewayRules, players: int) -> None:
        plays: list[tuple[str | None, int, int]] = [(None, 0, 0)]
        for kind, effects in rules.cards.items():
            for count, effect in enumerate(effects, 1):
                plays += [(kind, count, on) for on in (range(1, players) if effect.stun else [0])]
        self._plays = {play: action for action, play in enumerate(plays)}
        self._gifts = {kind: action for action, kind in enumerate(rules.cards, len(plays))}
        super().__init__(len(plays) + len(self._gifts), parts=len(self._gifts))

    def of_moves(self, position: RacewayPosition) -> list[tuple[int, ...]]:
        if position.stage == GIVE:
            return [
                tuple(self._gifts[kind] for kind, count in move.give.items() for _ in range(count))
                for move in position.legal
            ]
        actions: list[tuple[int, ...]] = []
        for move in position.legal:
            seats_on = (
                0 if move.target is None else (move.target - position.seat) % position.players
            )
            actions.append((self._plays[move.card, move.count, seats_on],))
        return actions
