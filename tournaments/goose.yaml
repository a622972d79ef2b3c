# yaml-language-server: $schema=../schemas/rules.json
# The Game of the Goose, as a game of the Rolling Raceway family. It needs no code.
#
# These traditional rules are left out:
# - The well and the prison hold a player until another arrives. Here they cost three turns.
# - A player who lands on another changes places with them. Here they share the square.
# - A first throw of 6 and 3 leads to 26, and one of 5 and 4 to 53, since nine would ride the geese
#   all the way home. Here square 9 is no goose, and always leads to 26.
# - There are no stakes to pay.
game: rolling-raceway
board: goose-board.yaml
players: {min: 1, max: 6}
laps: 1
dice: 2
first: highest-roll
finish: bounce  # an overshoot counts back from 63
chain: true  # from goose to goose
squares:
  blank: {}
  goose: {repeat: true}
  bridge: {goto: 12}
  shortcut: {goto: 26}
  inn: {skip: 1}
  well: {skip: 3}
  maze: {goto: 30}
  prison: {skip: 3}
  death: {goto: 1}
