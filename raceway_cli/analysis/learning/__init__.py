"""Learning winning chances by self-play, in any game that has features.

- `network` corrects the game's own estimate, for every seat at once.
- `lookahead` chooses a move by the mean value over the dice that follow it, up to 64 outcomes.
  Monza has hundreds of rolls, so its own lookahead judges the ends of a turn instead.
- `self_play` makes the targets of TD(lambda), and `learner` fits the latest 100,000 by Adam.

Play is repeatable: the network computes in double precision, and values within 1e-12 are a tie.
"""
