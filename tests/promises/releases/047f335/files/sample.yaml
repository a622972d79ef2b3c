rules: rolling-raceway
schedule: sample
players: 3
deals: 2
seed: sample
bots: [a=greedy, b=greedy, c=random, d=random, e=random]
