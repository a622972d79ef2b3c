# yaml-language-server: $schema=../../schemas/bot.json
run: [python3, bot.py]
