# yaml-language-server: $schema=../schemas/board.json
# Nine squares a row. The first is the start, off the printed board, and the goal is 63.
game: rolling-raceway
name: goose
count_from: 0
squares: [
  blank, blank, blank, blank, blank, goose, bridge, blank, blank,
  shortcut, blank, blank, blank, blank, goose, blank, blank, blank,
  goose, inn, blank, blank, blank, goose, blank, blank, blank,
  goose, blank, blank, blank, well, goose, blank, blank, blank,
  goose, blank, blank, blank, blank, goose, maze, blank, blank,
  goose, blank, blank, blank, blank, goose, blank, prison, blank,
  goose, blank, blank, blank, death, goose, blank, blank, blank,
]
