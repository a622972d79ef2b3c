# yaml-language-server: $schema=../../schemas/bot.json
# Needs a compiler for C11 or later.
build: [cc, -std=c11, -O2, -Wall, -Wextra, -o, bot, bot.c, json.c, -lm]
run: [./bot]
