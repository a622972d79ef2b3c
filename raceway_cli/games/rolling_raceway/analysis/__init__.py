"""Rolling Raceway's evaluators. Both rest on `survival`, the table of how long one car takes.

- `solved` is exact, where no cards are in play.
- `estimate` is what `expert` plays by. `pace` prices progress and cards in turns, `lags` turns
  those into winning chances, and `lookahead` averages them over the next roll.
"""
