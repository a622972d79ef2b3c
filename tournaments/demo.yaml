# yaml-language-server: $schema=../schemas/tournament.json
# The Python starter bot, in a process of its own, among the built-ins.
name: Demo
rules: monza
bots:
  - starter=../bots/python
  - expert
  - greedy
  - random
deals: 1000
anchor: greedy  # Elo counts from this bot
