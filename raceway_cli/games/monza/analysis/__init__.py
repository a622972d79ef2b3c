"""Monza's evaluators. `setup.py` reaches four modules, and the rest serve those.

- `solved` is exact, for one car or two without tiles. `backward_induction` builds its tables, a
  `turn` at a time, and `length` plays them forwards.
- `estimate` is what `expert` plays by. `planner` builds the tables of one car alone, which `pace`
  reads, and `finish_times` turns several cars' into winning chances. `fields` finds a position
  in them.
- `lookahead` is what `master` plays by: the same with the closer tables of `thorough`, and with a
  network in `turn_ends` to correct it. `turn_rolls` weighs bumps and `rerolls` before a roll.
- `rough` stands in for the estimate where the tables would be too large.

The solution numbers a car's places as `turn` says, and the estimates as `car_states` says. Both
call such a number a *location*, but they agree only on the spaces of the board.
"""
