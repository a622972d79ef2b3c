# yaml-language-server: $schema=../../schemas/bot.json
build: [rustc, --edition=2021, -O, -o, bot, bot.rs]
run: [./bot]
