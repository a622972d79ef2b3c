# yaml-language-server: $schema=../../schemas/bot.json
build: [c++, -std=c++17, -O2, -Wall, -Wextra, -o, bot, bot.cpp, json.cpp]
run: [./bot]
