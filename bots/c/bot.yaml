# yaml-language-server: $schema=../../schemas/bot.json
build: [cc, -std=c11, -O2, -Wall, -Wextra, -o, bot, bot.c, json.c, -lm]
run: [./bot]
