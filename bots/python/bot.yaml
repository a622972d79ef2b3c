# yaml-language-server: $schema=../../schemas/bot.json
# Needs Python 3.7 or later.
run: [python3, bot.py]
