"""A repeatable bot that can log its messages, forfeit, or stop in the middle of a tournament."""

import json
import os
import sys
import time

options = dict(word.split(":", 1) for word in sys.argv[1:])
games = turns = seed = 0
for line in sys.stdin.buffer:
    if "log" in options:
        with open(options["log"], "ab") as log:
            log.write(line)
    message = json.loads(line)
    reply = {"id": message.get("id")}
    if message["type"] == "start":
        games, turns, seed = games + 1, 0, message["seed"]
        while games > 6 and os.path.exists("../pause"):
            time.sleep(0.1)
    elif message["type"] == "turn":
        turns += 1
        reply["move"] = (seed + turns) % min(len(message["legal"]), 4)
        if turns == 1:
            reply["info"] = "off we go"
        if turns == int(options.get("forfeit", 0)):
            print("giving up", file=sys.stderr, flush=True)
            reply["move"] = -1
    if "id" in message:
        print(json.dumps(reply), flush=True)
