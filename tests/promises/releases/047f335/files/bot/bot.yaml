run: ["python3", "bot.py"]
