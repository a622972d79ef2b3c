"""The entrants of the season that the tests of the site and of feedback share."""

SEED = "5eed0c0ffee1234567890abcdef98765"
MARKUP_NAME = '<img src=x onerror="alert(1)"> ../Zoë'
ENTRANTS = {
    "id9001": ("Ada L.", "sound"),
    "id9002": ("Bob", "crash"),
    "id9003": (MARKUP_NAME, "illegal"),
    "id9004": ("Dee", "unbuildable"),
    "id9005": ("Eve", "missing"),
}
BOT = """
import json, sys
me, conduct = sys.argv[1:]
for message in map(json.loads, sys.stdin):
    if message["type"] == "start":
        turns, seat = 0, message["seat"]
    if "id" not in message:
        continue
    move = 0
    if message["type"] == "turn":
        turns += 1
        print(f"STDERR-{me} <script>alert(1)</script>", file=sys.stderr, flush=True)
        if turns == 3 and seat == 0 and conduct == "crash":
            raise RuntimeError(f"TRACEBACK-{me}")
        if turns == 2 and seat == 1 and conduct == "illegal":
            move = f"DETAIL-{me}"
    print(json.dumps({"id": message["id"], "move": move, "info": f"INFO-{me}"}), flush=True)
"""
