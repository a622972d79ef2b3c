name: Season
roster: roster.csv
bots: [greedy]
deals: 2
seed: season
races:
  - {name: Oval, rules: monza}
  - {name: Speedway, rules: rolling-raceway, weight: 2, secret: true}
