# yaml-language-server: $schema=../schemas/tournament.json
# Rolling Raceway at a full table.
name: Rolling Raceway
rules: rolling-raceway
players: 4
bots:
  - {name: starter, bot: ../bots/python}
  - expert
  - greedy
  - random
deals: 100
limits: {move_ms: 500, memory_mb: 512}
