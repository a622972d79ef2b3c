# yaml-language-server: $schema=../../schemas/bot.json
# With `requirements`, python3 is the Python that runs raceway, and can import it.
run: [python3, bot.py]
requirements: requirements.txt
