# yaml-language-server: $schema=../../schemas/bot.json
# Needs a compiler for C++17 or later.
build: [c++, -std=c++17, -O2, -Wall, -Wextra, -o, bot, bot.cpp, json.cpp]
run: [./bot]
