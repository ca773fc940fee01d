"""Times spaCy's small English pipeline on a file of goals, and prints names and goals a second as JSON."""
import json
import sys
import time
from pathlib import Path

import spacy

RUNS = 2

goals = Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()
pipeline = spacy.load("en_core_web_sm")


def rate(parse_all):
    started = time.perf_counter()
    parse_all()
    return len(goals) / (time.perf_counter() - started)


ways = {
    "spaCy, one goal at a time": lambda: [pipeline(goal) for goal in goals],
    "spaCy, in batches": lambda: list(pipeline.pipe(goals)),
}
print(json.dumps([[name, max(rate(way) for _ in range(RUNS))] for name, way in ways.items()]))
