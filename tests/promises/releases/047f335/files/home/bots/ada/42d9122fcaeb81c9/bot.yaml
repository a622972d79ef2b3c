run: ["python3", "bot.py", "version:2"]
