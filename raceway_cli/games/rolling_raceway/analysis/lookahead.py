"""The luck of a roll and the value of a move in Rolling Raceway, one roll ahead."""

from typing import Final

from raceway_cli.games.rolling_raceway.analysis.lags import Lags
from raceway_cli.games.rolling_raceway.analysis.pace import Arrival, Pace
from raceway_cli.games.rolling_raceway.position import GIVE, STEAL, RacewayPosition

HASTE: Final = 1e-7  # a turn's price in chance, which keeps a car driving in a decided game


def luck_of_roll(pace: Pace, position: RacewayPosition, total: int) -> list[float]:
    """Each seat's chance if the dice show `total`, less its mean over all the totals."""
    arrivals = _arrivals(pace, position)
    lags = Lags(pace, position, position.turn + 1, rolling=True)
    luck = lags.mean_chances([arrivals[total - position.dice].certain()])
    for seat, mean in enumerate(lags.mean_chances(arrivals)):
        luck[seat] -= mean
    return luck


def chances_now(pace: Pace, position: RacewayPosition) -> list[float]:
    """Each seat's chance, as if the turn began again. A robbed leader gives its poorest cards."""
    if position.stage != GIVE:
        return Lags(pace, position, position.turn, rolling=False).chances()
    after, worths = position.copy(), [pace.worth_of(split.give) for split in position.splits]
    assert isinstance(after, RacewayPosition)
    after.give(worths.index(min(worths)))
    return Lags(pace, after, after.turn + 1, rolling=False).chances()


def value_of_move(pace: Pace, position: RacewayPosition, index: int) -> float:
    """The deciding seat's chance after a move. A thief is taken to get the likeliest cards."""
    seat, after = position.seat, position.copy()
    assert isinstance(after, RacewayPosition)
    if position.stage == GIVE:
        after.give(index)
        return Lags(pace, after, after.turn + 1, rolling=False).chances()[seat]

    after.apply_move(index)
    while after.stage == STEAL:
        hand = after.cars[after.victim].cards
        after.steal(max(hand, key=hand.__getitem__))
    arrivals, lags = _arrivals(pace, after), Lags(pace, after, seat + 1, rolling=True)
    lags.mind_bandit(_bandit_risk(pace, after))
    turns = 0.0
    for arrival in arrivals:
        turns += arrival.chance * arrival.turns
    return lags.mean_chances(arrivals)[seat] - HASTE * (turns - lags.hands[seat] * lags.fade)


def _arrivals(pace: Pace, position: RacewayPosition) -> list[Arrival]:
    car = position.cars[position.turn]
    return pace.arrivals(car.progress, position.dice, position.added, position.guard, car.shield)


def _bandit_risk(pace: Pace, position: RacewayPosition) -> float:
    """The chance that another car meets the bandit before the mover's next turn."""
    safe = 1.0
    for seat in position.racing_from(position.turn)[1:]:
        car, risk = position.cars[seat], 0.0
        if not car.skips:
            for arrival in pace.arrivals(car.progress, position.track.dice, 0, None, car.shield):
                if arrival.bandit:
                    risk += arrival.chance
        safe *= 1 - risk
    return 1 - safe
