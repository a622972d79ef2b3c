"""Rolling Raceway's `greedy` bot."""

from typing import Final

from raceway_cli.games.rolling_raceway.cards import Play
from raceway_cli.games.rolling_raceway.position import GIVE, RacewayPosition
from raceway_cli.games.rolling_raceway.track import Track

# In squares: the least gain that is worth spending cards on, and the worth of a stolen card.
_WORTH_PLAYING: Final = 0.75
_CARD: Final = 1.5


class Greedy:
    """Plays the set that gains the most squares right now, if that is worth a card."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._die = (track.sides + 1) / 2
        self._roll = track.dice * self._die
        self._exact_finish: bool = track.rules.finish != "pass"
        self._dangers: dict[int, float] = {}

    def choose(self, position: RacewayPosition) -> int:
        if position.stage == GIVE:
            return 0
        best, most = 0, _WORTH_PLAYING
        options = position.plays.options
        for index in range(1, len(options)):
            gain = self._gain(options[index], position)
            if gain > most:
                best, most = index, gain
        return best

    def _gain(self, play: Play, position: RacewayPosition) -> float:
        car = position.cars[position.turn]
        if play.stun or play.push or play.steal:
            return self._gain_on_rivals(play, position)
        if play.shield:
            return self._roll / 2
        if play.guard:
            return self._danger(car.progress) * (2 if play.guard == "reverse" else 1)
        if self._exact_finish and self._track.goal - car.progress <= self._roll:
            return 0.0
        if play.dice:
            return play.dice * self._die - self._roll
        if play.add_if_shared and position.has_company():
            return float(play.add_if_shared)
        return float(play.add)

    def _gain_on_rivals(self, play: Play, position: RacewayPosition) -> float:
        cars = position.cars
        rivals = [cars[seat] for seat in position.racing_from(position.turn)[1:]]
        if play.stun:
            target = cars[play.target]
            gain = 1.0 if target.shield else play.stun * self._roll / len(rivals)
            return gain + target.progress / self._track.goal
        if play.push:
            pushed = sum(position.is_pushed(rival) for rival in rivals) / max(len(rivals), 1)
            return play.push * (pushed - int(position.is_pushed(cars[position.turn])))
        return _CARD * sum([min(play.steal, rival.hand.size) for rival in rivals])

    def _danger(self, progress: int) -> float:
        """The squares that the next roll stands to lose, taking all totals as equally likely."""
        track = self._track
        square = progress % track.lap
        if square not in self._dangers:
            totals = range(track.dice, track.dice * track.sides + 1)[: track.lap]
            landed = [(square + total) % track.lap for total in totals]
            losses = [
                self._roll * (track.squares[index].effect.skip or 0) - min(track.shift(index), 0)
                for index in landed
            ]
            self._dangers[square] = sum(losses) / len(totals)
        return self._dangers[square]
