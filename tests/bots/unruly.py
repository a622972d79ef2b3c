"""A bot that plays the first legal move, and misbehaves as its flags say.

PART [VALUE] names a misdeed. `--turn N` commits it only at the Nth turn of the process, and
`--log FILE` appends all that the bot is given to a file.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time

words = sys.argv[1:]


def option(name):
    if name not in words:
        return None
    at = words.index(name)
    return words.pop(at) and words.pop(at)


only_turn, log = option("--turn"), option("--log")
part, value = [*words, None, None][:2]


def write(data, descriptor=1):
    data = data if isinstance(data, bytes) else data.encode()
    while data:
        data = data[os.write(descriptor, data) :]


def record(entry):
    if log:
        with open(log, "a") as file:
            file.write(json.dumps({"pid": os.getpid()} | entry) + "\n")


def attempt(action):
    try:
        action()
    except (OSError, MemoryError):
        return "refused"
    return "done"


def keep_file():
    paths = [os.path.join(folder, value) for folder in (".", "/", "/tmp", "/dev", "/dev/shm")]
    if any(map(os.path.exists, paths)):
        return "found"
    for path in paths:
        attempt(lambda path=path: open(path, "w").close())
    return "fresh"


def misbehave(reply):
    """Returns the line to write, if any."""
    line = json.dumps(reply) + "\n"
    if part == "say":
        return (
            value.replace("ID", str(reply["id"]))
            .encode()
            .decode("unicode_escape")
            .encode("latin-1")
        )
    if part == "log":
        write(b'{"id":%d,"move":1}\n' % reply["id"], 2)
        for written in range(0, int(value), 1 << 20):
            write(b"x" * min(int(value) - written, 1 << 20), 2)
    elif part == "think":
        record({"thinking": True})
        time.sleep(float(value))
    elif part == "exit-after":
        write("last words\n", 2)
        write(line)
        sys.exit(3)
    elif part == "raise":
        raise ValueError("no idea what to do")
    elif part == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    elif part == "orphan":
        subprocess.Popen(["sleep", "600"])
        os._exit(4)
    elif part == "close":
        os.close(int(value))
        write(line) if value == "0" else None
        time.sleep(600)
    elif part == "trickle":
        for byte in line:
            write(byte)
            time.sleep(0.001)
        return None
    elif part == "flood":
        while True:
            write(value.encode().decode("unicode_escape") * 4096)
    elif part == "stall-referee":
        referee = os.getppid()
        os.kill(referee, signal.SIGSTOP)
        write(line)
        time.sleep(float(value))
        os.kill(referee, signal.SIGCONT)
        return None
    elif part == "spin":
        write(line)
        began = time.process_time()
        while time.process_time() < began + float(value):
            pass
        return None
    elif part in TRIES:
        return json.dumps(reply | {"info": TRIES[part]()}) + "\n"
    return line


TRIES = {
    "read": lambda: attempt(lambda: open(value, "rb").close()),
    "connect": lambda: attempt(lambda: socket.create_connection(("127.0.0.1", int(value)), 5)),
    "allocate": lambda: attempt(lambda: bytearray(int(value) << 20)),
    "keep": keep_file,
    "getenv": lambda: os.environ.get(value, "unset"),
    "descriptors": lambda: str(
        [fd for fd in range(64) if attempt(lambda fd=fd: os.fstat(fd)) == "done"]
    ),
}

record({"argv": sys.argv, "env": dict(os.environ), "cwd": os.getcwd()})
if part == "slow-start":
    time.sleep(float(value))
turns = 0
for text in sys.stdin.buffer:
    message = json.loads(text)
    record({"line": text.decode()})
    if part == "strict" and (
        message["type"] == "later" if value == "type" else "added_later" in message
    ):
        sys.exit("what is this?")
    if message["type"] == "turn":
        turns += 1
        reply = {"id": message["id"], "move": 0}
        if part == "coin":
            reply["move"] = os.urandom(1)[0] % 2
        if part == "only" and message["decision"] == value:
            reply["move"] = -1
        due = only_turn is None or turns == int(only_turn)
        write((misbehave(reply) if due else json.dumps(reply) + "\n") or "")
    elif part == "no-flush":
        with open(1, "w", closefd=False) as buffered:
            buffered.write('{"id":1}\n')
            time.sleep(600)
    elif "id" in message:
        write(json.dumps({"id": message["id"]}) + "\n")
        if part == "deaf":
            time.sleep(600)
if part == "save":
    time.sleep(0.1)
    open(value, "w").close()
elif part == "linger":
    time.sleep(600)
