# Rolling Raceway: four laps, with cards.
game: rolling-raceway
board: speedway
players: {min: 2, max: 4}  # from 1 to 8
laps: 4
dice: 2
sides: 6
first: highest-roll  # or seat-order
finish: pass  # or stay: a roll or effect that would overshoot moves nothing
chain: true  # a square reached by a `move` effect acts too
max_rounds: 1000
squares:
  blank: {}
  attack: {draw: attack}
  defense: {draw: defense}
  utility: {draw: utility}
  bandit: {rob: leader}
  nitrous: {advance: nitrous}
  forward: {move: 2}
  back: {move: -2}
  miss: {skip: 1}
cards:  # what a set of one, two and three cards does
  attack: [{add: 2}, {dice: 3}, {stun: 1}]
  defense: [{guard: ignore}, {guard: reverse}, {guard: shield}]
  utility: [{add_if_shared: 3}, {push: 2}, {steal: 1}]
