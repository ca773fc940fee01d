"""Running programs and servers, and measuring their time and memory. Needs Linux."""
import contextlib
import ctypes
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

KEY = "the-key-of-the-benchmarks"
PATIENCE_SECONDS = 1800
POLL_SECONDS = 0.01


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run(command, env=None):
    """Runs a command to its end and discards its output. The memory is its peak."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=env, stdout=subprocess.DEVNULL, stderr=log)
        peak, (ended, status, usage) = 0, os.wait4(process.pid, os.WNOHANG)
        while not ended:
            # The peak in `usage` would include this program's own, which a child inherits.
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(POLL_SECONDS)
            ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if status:
            log.seek(0)
            raise SystemExit(f"{command[0]} failed: {log.read()[-1000:]}")
        return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1024)


def figures(command, env=None):
    """Runs a command that prints JSON."""
    return json.loads(subprocess.run(list(map(str, command)), env=env, stdout=subprocess.PIPE, check=True).stdout)


class Server:
    """A running server on loopback."""

    def __init__(self, process, port, replay_tool):
        self.process, self.port, self.replay_tool = process, port, replay_tool
        self.started = time.perf_counter()

    def call(self, method, path, body=None, content_type="application/json"):
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)) as link:
            link.request(method, path, payload, {"Authorization": f"Bearer {KEY}", "Content-Type": content_type})
            reply = link.getresponse()
            text = reply.read()
        if reply.status >= 300:
            raise ConnectionError(f"{method} {path} answered {reply.status}: {text[:300]}")
        return json.loads(text) if text else None

    def wait_until(self, holds):
        """Polls until `holds` returns something true rather than raising."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(ConnectionError):
                if holds():
                    return
            time.sleep(POLL_SECONDS)
        raise SystemExit(f"{self.process.args[0]} stopped, or never got there")

    def cost(self):
        """Its wall and CPU time since it started, and its resident memory now."""
        cpu_clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(cpu_clock))
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        megabytes = pages * os.sysconf("SC_PAGE_SIZE") / 2**20
        return Cost(time.perf_counter() - self.started, time.clock_gettime(cpu_clock.value), megabytes)

    def cost_of(self, work):
        before = self.cost()
        work()
        after = self.cost()
        return Cost(after.wall - before.wall, after.cpu - before.cpu, after.megabytes)

    def replay(self, requests, clients):
        """Posts each (path, body) once. Returns per_second, p50_ms, p99_ms and the server's cpu_ms for each."""
        with tempfile.NamedTemporaryFile("w") as file:
            file.writelines(json.dumps(request) + "\n" for request in requests)
            file.flush()
            before = self.cost().cpu
            times = figures([self.replay_tool, file.name, "--port", self.port, "--key", KEY, "--clients", clients])
            return {**times, "cpu_ms": (self.cost().cpu - before) * 1000 / len(requests)}


@contextlib.contextmanager
def serving(command, ready_path, replay_tool, env=None, cwd=None):
    """Starts `command` with a free loopback address as its last argument, and waits until `ready_path` answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = [*map(str, command), f"127.0.0.1:{port}"]
    process = subprocess.Popen(arguments, env=env, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        server = Server(process, port, replay_tool)
        server.wait_until(lambda: [server.call("GET", ready_path)])
        yield server
    finally:
        process.kill()
        process.wait()
