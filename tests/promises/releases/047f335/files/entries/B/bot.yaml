run: ["python3", "bot.py", "forfeit:4"]
