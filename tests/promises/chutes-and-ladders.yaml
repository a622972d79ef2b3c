# Chutes and Ladders, as a game of the Rolling Raceway family. It needs no code.
game: rolling-raceway
board: chutes-and-ladders-board.yaml
players: {min: 1, max: 4}
laps: 1
dice: 1
sides: 6
first: seat-order
finish: stay  # the last square must be hit exactly
chain: false
squares:
  blank: {}
