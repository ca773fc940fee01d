#!/usr/bin/env python3
"""Shows what embeddings, concept expansion and past goals each add to search.

    benches/ablation.py
    benches/ablation.py --catalog services.jsonl --goals goals.jsonl [--past-goals earlier.jsonl]

A line of goals is {"goal": text, "relevant": [service id]}. Files may be gzipped. By default it runs the starter
catalog with model-written, model-labelled goals, each built on a noun that the catalog lacks.
"""
import gzip
import json
import math
import shutil
import tempfile
from pathlib import Path
from statistics import fmean

from harness import product
from harness.product import Signpost

EVENTS_PER_REQUEST = 1000
VARIANTS = {
    "Keywords": {"MODEL__ENABLED": "false", "SEARCH__EXPAND": "false"},
    "Keywords + expansion": {"MODEL__ENABLED": "false"},
    "Keywords + embeddings": {"SEARCH__EXPAND": "false"},
    "All three (the default)": {},
}


def read_lines(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def ndcg(found, relevant):
    gain = lambda places: sum(1 / math.log2(place + 2) for place in places)  # noqa: E731
    return gain(place for place, id in enumerate(found) if id in relevant) / gain(range(min(len(relevant), 10)))


def scores(server, goals):
    replies = (server.call("POST", *request) for request in product.searches(goal["goal"] for goal in goals))
    pairs = [([service["id"] for service in reply["services"]], goal["relevant"]) for reply, goal in zip(replies, goals)]
    return [
        fmean(ndcg(found, relevant) for found, relevant in pairs),
        fmean(bool(found) and found[0] in relevant for found, relevant in pairs),
        fmean(not found for found, _ in pairs),
    ]


def teach(server, goals):
    events = [{"user": f"user-{n}", "goal": goal["goal"], "service": id} for n, goal in enumerate(goals) for id in goal["relevant"]]
    for start in range(0, len(events), EVENTS_PER_REQUEST):
        server.call("POST", "/v1/events", {"events": events[start : start + EVENTS_PER_REQUEST]})


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("--catalog", type="path", default=product.ROOT / "data/starter/services.jsonl")
    parser.add_argument("--goals", type="path", default=product.ROOT / "benches/data/unfamiliar-goals.jsonl")
    parser.add_argument("--past-goals", type="path", help="other labelled goals, to report as earlier choices")
    parser.add_argument("--data", type="path", help="the data folder that keeps the embedded catalog between runs")
    parser.add_argument("--limit", type=int, help="use only this many goals")
    options = parser.parse_args()
    goals, rows = read_lines(options.goals)[: options.limit], []
    embedded = Signpost(options.binary, options.data or options.cache / f"ablation-{options.catalog.parent.name}-{options.catalog.stem}")
    embedded.run("import", options.catalog)
    with tempfile.TemporaryDirectory() as scratch:
        data = shutil.copytree(embedded.data, Path(scratch) / "data")
        for name, settings in VARIANTS.items():
            with Signpost(options.binary, data, **settings).serving() as server:
                rows.append([name, *scores(server, goals)])
                if options.past_goals and not settings:
                    teach(server, read_lines(options.past_goals))
                    rows.append(["The default, after past goals", *scores(server, goals)])
    product.print_table([f"{len(goals)} goals", "nDCG@10", "Right first", "Nothing found"], rows)


if __name__ == "__main__":
    main()
