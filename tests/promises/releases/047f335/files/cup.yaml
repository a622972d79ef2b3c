name: Cup
bots: [./bot, quitter, ada@1, greedy]
deals: 2
seed: cup
