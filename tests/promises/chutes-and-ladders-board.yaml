# Ten squares a row. The first is the start, off the printed board, and the goal is 100.
game: rolling-raceway
name: chutes-and-ladders
squares: [
  blank, {move: 37}, blank, blank, {move: 10}, blank, blank, blank, blank, {move: 22},
  blank, blank, blank, blank, blank, blank, {move: -10}, blank, blank, blank,
  blank, {move: 21}, blank, blank, blank, blank, blank, blank, {move: 56}, blank,
  blank, blank, blank, blank, blank, blank, {move: 8}, blank, blank, blank,
  blank, blank, blank, blank, blank, blank, blank, {move: -21}, blank, {move: -38},
  blank, {move: 16}, blank, blank, blank, blank, {move: -3}, blank, blank, blank,
  blank, blank, {move: -43}, blank, {move: -4}, blank, blank, blank, blank, blank,
  blank, {move: 20}, blank, blank, blank, blank, blank, blank, blank, blank,
  {move: 20}, blank, blank, blank, blank, blank, blank, {move: -63}, blank, blank,
  blank, blank, blank, {move: -20}, blank, {move: -20}, blank, blank, {move: -20}, blank,
]
