# yaml-language-server: $schema=../schemas/tournament.json
# Professional Monza at three seats, with the bonus move.
name: Professional Monza
rules: monza-pro
set: {bonus_move: true}
players: 3
bots:
  - {name: starter, bot: ../bots/python}
  - expert
  - greedy
deals: 100
