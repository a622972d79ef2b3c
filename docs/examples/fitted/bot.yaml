run: [python3, bot.py]
requirements: requirements.txt
