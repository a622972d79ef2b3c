"""A starter bot for Monza and Rolling Raceway. Its strategy is `choose`: edit that."""

from __future__ import annotations

import json
import random
import sys
from typing import Any


def choose(turn: dict[str, Any], hello: dict[str, Any]) -> int:
    """Return an index into turn["legal"].

    The position is turn["state"]; hello["rules"] and hello["board"] describe the race.
    Try next: bump a rival, finish in fewer steps, save tiles, play cards with a purpose.
    Log to sys.stderr, since stdout is for replies.
    """
    legal = turn["legal"]
    if turn["decision"] == "reroll":
        return 0  # The first choice keeps the tile.
    if turn["decision"] in ("move", "turbo", "bonus"):
        most = max(move["progress"] for move in legal)
        return random.choice([i for i, move in enumerate(legal) if move["progress"] == most])
    return random.randrange(len(legal))  # Rolling Raceway's "play" and "give".


def main() -> None:
    hello: dict[str, Any] = {}
    for line in sys.stdin.buffer:  # Bytes, because messages are UTF-8 whatever the locale.
        message = json.loads(line)
        reply = {"id": message.get("id")}
        if message["type"] == "hello":
            hello = message
        elif message["type"] == "start":
            random.seed(message["seed"])  # So that a game can be played again exactly.
        elif message["type"] == "turn":
            # A reply may also carry "info", a text that replays show beside the move.
            reply["move"] = choose(message, hello)
        if "id" in message:
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
