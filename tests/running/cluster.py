"""A real Dask scheduler and its workers, on loopback."""

import json
import re
import subprocess
import sys

from tests.user import wait_until

DASK = [sys.executable, "-m", "dask"]
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Cluster:
    def __init__(self, user, *flags, env=None):
        self.user = user
        flags = (*flags, "--port", 0, "--scheduler-file", "scheduler.json")
        self.scheduler = self._start("scheduler", *flags, log="scheduler", env=env)
        file = user.folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.flags = ("--cluster", self.address)

    def _start(self, *words, log, env):
        with open(self.user.folder / f"{log}.log", "w") as file:
            options = {"stdout": file, "stderr": subprocess.STDOUT}
            env = self.user.env | (env or {})
            return self.user.start(*words, *LOCAL, program=DASK, env=env, **options)

    def workers(self, *names, env=None):
        """Start workers and wait until they have joined. Each process gets an `address`."""
        flags = (self.address, "--nthreads", 1, "--no-nanny", "--local-directory")
        started = [self._start("worker", *flags, name, log=name, env=env) for name in names]
        logs = [self.user.folder / f"{name}.log" for name in names]
        wait_until(lambda: all("Registered to" in log.read_text() for log in logs))
        for process, log in zip(started, logs, strict=True):
            process.address = re.search(r"Start worker at: +(\S+)", log.read_text())[1]
        return started
