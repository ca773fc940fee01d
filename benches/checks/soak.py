#!/usr/bin/env python3
"""Keeps many clients busy on a fresh server during an import and a retraining, on loopback.

Fails if any request gets a 500 or no reply, or if memory is still rising at the end.
"""

import argparse
import http.client
import json
import os
import random
import secrets
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path
from typing import Any

STARTER = Path(__file__).resolve().parents[2] / "data/starter/services.jsonl"
USERS = 500
IMPORTED_SERVICES = 2000
# The event log and the counts drawn from it grow with use, so some growth is the job's own.
ALLOWED_GROWTH = 1.15


class Caller:
    def __init__(self, port: int, key: str) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self.statuses: Counter[int] = Counter()

    def call(self, path: str, body: Any = None) -> Any:
        """The reply, or None unless it was a success. Status 0 counts a request that got no reply."""
        try:
            method, payload = ("GET", None) if body is None else ("POST", json.dumps(body))
            self.connection.request(method, path, payload, self.headers)
            reply = self.connection.getresponse()
            text, status = reply.read(), reply.status
        except (OSError, http.client.HTTPException):
            self.connection.close()
            status = 0
        self.statuses[status] += 1
        return json.loads(text) if 200 <= status < 300 else None


def use(caller: Caller, services: list[dict[str, Any]], seed: int, until: float) -> None:
    """Searches, holds a dialog, chooses and asks what comes next, over and over."""
    chance = random.Random(seed)
    while time.monotonic() < until:
        words = chance.choice(services)["description"].split()
        asking = {"goal": " ".join(chance.sample(words, min(4, len(words)))), "user": f"user{chance.randrange(USERS)}"}
        caller.call("/v1/search", asking)
        turn = caller.call("/v1/dialogs", asking)
        for _ in range(3):
            if turn and turn["questions"]:
                answer = {chance.choice(["yes", "no", "skip"]): [turn["questions"][0]["id"]], "turn": turn["turn"]}
                turn = caller.call(f"/v1/dialogs/{turn['id']}/answers", answer)
        if turn and turn["services"]:
            caller.call(f"/v1/dialogs/{turn['id']}/choice", {"service": turn["services"][0]["id"]})
        caller.call("/v1/suggestions/services", {"user": asking["user"]})


def resident_megabytes(process_id: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process_id)])) / 1024


def soak(binary: str, scratch: Path, clients: int, seconds: int) -> bool:
    services = [json.loads(line) for line in STARTER.read_text().splitlines()]
    extra = [{**services[n % len(services)], "id": f"extra-{n}", "name": f"Extra {n}"} for n in range(IMPORTED_SERVICES)]
    (scratch / "extra.jsonl").write_text("".join(json.dumps(service) + "\n" for service in extra))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    key = secrets.token_hex(16)
    environment = {**os.environ, "SIGNPOST_ADMIN_KEY": key, "SIGNPOST_DATA": str(scratch / "data")}
    server = subprocess.Popen([binary, "serve", "--starter", "--listen", f"127.0.0.1:{port}"], env=environment)
    try:
        while server.poll() is None and not Caller(port, key).call("/ready"):
            time.sleep(0.2)
        until, callers = time.monotonic() + seconds, [Caller(port, key) for _ in range(clients)]
        threads = [threading.Thread(target=use, args=(c, services, n, until)) for n, c in enumerate(callers)]
        for thread in threads:
            thread.start()
        memory = []
        for tenth in range(10):
            if tenth == 1:
                importing = subprocess.Popen([binary, "import", scratch / "extra.jsonl"], env=environment)
            if tenth in (2, 4):
                Caller(port, key).call("/v1/admin/training", {})
            time.sleep(seconds / 10)
            memory.append(resident_megabytes(server.pid))
        for thread in threads:
            thread.join()
        jobs = [f"{job['kind']} {job['state']}" for job in Caller(port, key).call("/v1/admin/jobs")["jobs"]]
        imported = importing.wait() == 0
    finally:
        server.terminate()
        server.wait()
    statuses = sum((caller.statuses for caller in callers), Counter())
    print("replies by status:", dict(statuses), "\njobs:", jobs, "\nresident MB by tenth:", [round(m) for m in memory])
    return imported and not statuses[500] and not statuses[0] and memory[-1] <= ALLOWED_GROWTH * max(memory[:7])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/signpost")
    parser.add_argument("--clients", type=int, default=64)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return not soak(options.binary, Path(scratch), options.clients, options.seconds)


if __name__ == "__main__":
    sys.exit(main())
