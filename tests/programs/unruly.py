"""A bot that plays the first legal move, and misbehaves as its flags say.

PART [VALUE] names a misdeed. `--turn N` commits it only at the Nth turn of the process, and
`--log FILE` appends all that the bot is given to a file.
"""

import getpass
import json
import mmap
import os
import signal
import socket
import subprocess
import sys
import threading
import time

PROCESS = os.urandom(8).hex()  # Windows soon gives a pid to another process
words = sys.argv[1:]
held = []


def option(name):
    if name not in words:
        return None
    at = words.index(name)
    del words[at]
    return words.pop(at)


only_turn, log = option("--turn"), option("--log")
part, value = [*words, None, None][:2]


def write(data, descriptor=1):
    data = data if isinstance(data, bytes) else data.encode()
    while data:
        data = data[os.write(descriptor, data) :]


def record(entry):
    if log:
        with open(log, "a") as file:
            if sys.platform == "win32":
                wait_for_sole_use(file.fileno())
            file.write(json.dumps({"pid": os.getpid(), "process": PROCESS} | entry) + "\n")


def wait_for_sole_use(descriptor):
    """Appends can overwrite each other on Windows. A lock far past the end hinders no reader."""
    os.lseek(descriptor, 1 << 30, os.SEEK_SET)
    while attempt(lambda: msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)) == "refused":
        time.sleep(0.001)


def attempt(action):
    try:
        action()
    except OSError:
        return "refused"
    return "done"


def compute(seconds):
    began = time.process_time()
    while time.process_time() < began + seconds:
        pass


def burn():
    import hashlib

    block = bytes(1 << 20)
    while True:
        hashlib.sha256(block)  # which lets other threads run


def hold_in_file(descriptor):
    for _ in range(int(value)):
        os.write(descriptor, bytes(1 << 20))
    time.sleep(1)


def start_child(code, **options):
    quiet = dict.fromkeys(["stdin", "stderr"], subprocess.DEVNULL)
    return subprocess.Popen([sys.executable, "-S", "-c", code], **(quiet | options))


def start_children(count, code):
    """Returns once each child has run `code`. They then sleep, and nobody waits for them."""
    code = f"import time\n{code}\nprint(flush=True)\ntime.sleep(600)"
    for child in [start_child(code, stdout=subprocess.PIPE) for _ in range(count)]:
        child.stdout.readline()


def parent_id():
    if sys.platform != "win32":
        return os.getppid()
    from ctypes import c_size_t, c_void_p, sizeof, windll  # os.getppid crashes under Wine 8

    basics, this_process = (c_size_t * 6)(), c_void_p(-1)
    windll.ntdll.NtQueryInformationProcess(this_process, 0, basics, sizeof(basics), None)
    return basics[5]


def set_frozen(pid, frozen):
    if sys.platform != "win32":
        os.kill(pid, signal.SIGSTOP if frozen else signal.SIGCONT)
        return
    from ctypes import windll

    suspend_and_resume = 0x800
    process = windll.kernel32.OpenProcess(suspend_and_resume, False, pid)
    act = windll.ntdll.NtSuspendProcess if frozen else windll.ntdll.NtResumeProcess
    assert act(process) == 0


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
        start_child("import time; time.sleep(600)", stdout=sys.stdout, stderr=sys.stderr)
        os._exit(4)
    elif part == "detach":
        env = {} if value == "no-env" else None
        code = f"import time; time.sleep(600)  # detached from {os.getcwd()}"
        start_child(code, stdout=subprocess.DEVNULL, start_new_session=True, env=env)
    elif part == "wait-for-go":
        while turns > 1 and not os.path.exists("go"):
            time.sleep(0.02)
    elif part == "compute":
        record({"thinking": True})
        compute(float(value))
    elif part == "compute-in-child":
        start_child(f"import time\nwhile time.process_time() < {value}: pass").wait()
    elif part == "busy-children":
        start_children(4, f"while time.process_time() < {value}: pass")
    elif part == "big-children":
        start_children(3, f"held = b'x' * ({value} << 20)")
        time.sleep(1)
    elif part == "hold":
        held.append(b"x" * (int(value) << 20))
        time.sleep(1)
    elif part == "hold-in-memfd":
        hold_in_file(os.memfd_create("held"))
    elif part == "hold-in-tmp":
        hold_in_file(os.open("/tmp/held", os.O_CREAT | os.O_WRONLY))
    elif part == "hold-mapped":
        os.ftruncate(descriptor := os.memfd_create("held"), int(value) << 20)
        held.append(mmap.mmap(descriptor, 0))
        for start in range(0, len(held[0]), mmap.PAGESIZE):
            held[0][start] = 1
        time.sleep(1)
    elif part == "map":
        held.append(mmap.mmap(-1, int(value) << 20, access=mmap.ACCESS_COPY))
        time.sleep(0.2)
    elif part == "close":
        os.close(int(value))
        if value == "0":
            write(line)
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
        referee = parent_id()
        set_frozen(referee, True)
        write(line)
        time.sleep(float(value))
        set_frozen(referee, False)
        return None
    elif part == "kill-referee":
        os.kill(parent_id(), 9)
    elif part == "spin":
        write(line)
        compute(float(value))
        return None
    elif part in TRIES:
        return json.dumps(reply | {"info": TRIES[part]()}) + "\n"
    return line


TRIES = {
    "read": lambda: attempt(lambda: open(value, "rb").close()),
    "connect": lambda: attempt(lambda: socket.create_connection(("127.0.0.1", int(value)), 5)),
    "user": getpass.getuser,
    "prefix": lambda: sys.prefix,
    "keep": keep_file,
    "getenv": lambda: os.environ.get(value, "unset"),
    "descriptors": lambda: str(
        [fd for fd in range(64) if attempt(lambda fd=fd: os.fstat(fd)) == "done"]
    ),
}

if sys.platform == "win32":
    import msvcrt

    msvcrt.setmode(1, os.O_BINARY)
    msvcrt.setmode(2, os.O_BINARY)
record({"argv": sys.argv, "env": dict(os.environ), "cwd": os.getcwd()})
if part == "slow-start":
    time.sleep(float(value))
if part == "burn":
    for _ in range(int(value)):
        threading.Thread(target=burn, daemon=True).start()
if part == "tell-of-pauses":
    signal.signal(signal.SIGCONT, lambda *_: open(value, "w").close())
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
record({"hung_up": True})
if part == "save":
    time.sleep(0.1)
    open(value, "w").close()
elif part == "linger":
    time.sleep(600)
