build: [cc, -O2, -o, bot, bot.c]
run: [./bot]
