"""Signpost as the benchmarks drive it, and the options that they share."""
import argparse
import json
import os
from pathlib import Path

from . import processes

ROOT = Path(__file__).resolve().parents[2]
MODEL = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "signpost/all-MiniLM-L6-v2"


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    path = lambda text: Path(text).resolve()  # noqa: E731
    parser.register("type", "path", path)
    parser.add_argument("--binary", type=path, default=ROOT / "target/release/signpost", help="the other programs of benches/ lie beside it")
    parser.add_argument("--cache", type=path, default=ROOT / "target/benches", help="downloads and embedded catalogs are kept here")
    return parser


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    return path


def rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def print_table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        cells = (cell if isinstance(cell, str) else rounded(cell) for cell in row)
        print("|", " | ".join(cells), "|")


def searches(goals):
    return [("/v1/search", {"goal": goal, "limit": 10}) for goal in goals]


def answers(server, goals, reply):
    """Starts a dialog for each goal, and returns the requests that answer their first turns with `reply(turn)`."""
    turns = (server.call("POST", "/v1/dialogs", {"goal": goal}) for goal in goals)
    return [(f"/v1/dialogs/{turn['id']}/answers", {"turn": turn["turn"], **reply(turn)}) for turn in turns if turn["questions"]]


def accept_first(turn):
    return {"yes": [turn["questions"][0]["id"]]}


class Signpost:
    """The binary with one data folder. `settings` are named as in the environment, such as MODEL__ENABLED."""

    def __init__(self, binary, data, **settings):
        self.binary, self.data = binary, data
        named = {"ADMIN_KEY": processes.KEY, "DATA": data, **settings}
        self.env = {**os.environ, **{f"SIGNPOST_{name}": str(value) for name, value in named.items()}}

    def tool(self, name):
        return self.binary.with_name(name)

    def run(self, *arguments):
        return processes.run([self.binary, *arguments], self.env)

    def serving(self):
        return processes.serving([self.binary, "serve", "--listen"], "/ready", self.tool("replay"), self.env)
