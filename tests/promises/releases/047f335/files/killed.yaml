bots: [./bot, greedy]
deals: 8
seed: killed
limits: {move_ms: 600000}
