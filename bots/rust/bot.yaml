# yaml-language-server: $schema=../../schemas/bot.json
# Needs Rust 1.62 or later.
build: [rustc, --edition=2021, -O, -o, bot, bot.rs]
run: [./bot]
