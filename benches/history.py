#!/usr/bin/env python3
"""Times reporting, training, start-up and suggestions as the event log grows, with memory.

    cargo build --release --workspace --bins && benches/history.py --events 10000 100000 1000000

The log is synthetic: each user has favourite services for each time of day, and sometimes tries a popular one.
By default users grow with the log, at 100 events each. With --users they are fixed, so each history grows instead.
"""
import itertools
import random
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

from harness import product
from harness.product import Signpost

SERVICES = 5_000
AREAS = 8
KINDS = 200
EVENTS_PER_USER = 100
HOURS = (8, 9, 13, 18, 19, 23)
FAVOURITES_PER_HOUR = 5
TRIES_SOMETHING_NEW = 0.3
BATCH = 1_000
REQUESTS = 1_000
START = datetime(2015, 1, 1, tzinfo=timezone.utc)
POPULARITY = list(itertools.accumulate(1 / (rank + 10) for rank in range(SERVICES)))


def services():
    for number in range(SERVICES):
        kind = number % KINDS
        yield {"id": f"s{number}", "name": f"Service {number}", "categories": [f"Area{kind % AREAS} > Kind{kind}"]}


def moment(step):
    return (START + timedelta(days=step // len(HOURS), hours=HOURS[step % len(HOURS)])).isoformat()


def events(count, users):
    chance = random.Random(1)
    popular = lambda count: chance.choices(range(SERVICES), cum_weights=POPULARITY, k=count)  # noqa: E731
    favourites = [[popular(FAVOURITES_PER_HOUR) for _ in HOURS] for _ in range(users)]
    for step, user in itertools.product(range(count // users), range(users)):
        among = popular(1) if chance.random() < TRIES_SOMETHING_NEW else favourites[user][step % len(HOURS)]
        yield {"user": f"u{user}", "service": f"s{chance.choice(among)}", "time": moment(step)}


def measure(signpost, count, users, scratch):
    """Yields each figure with its caption."""
    signpost.run("import", product.write_lines(scratch / "services.jsonl", services()))
    with signpost.serving() as server:
        log = events(count, users)
        batches = iter(lambda: list(itertools.islice(log, BATCH)), [])
        yield "Reporting, CPU s", server.cost_of(lambda: [server.call("POST", "/v1/events", {"events": batch}) for batch in batches]).cpu
    training = signpost.run("train")
    yield from [("Training, CPU s", training.cpu), ("Training, peak MB", training.megabytes)]
    with signpost.serving() as server:
        yield from [("Start-up, CPU s", server.cost().cpu), ("Serving, MB", server.cost().megabytes)]
        askers = [{"user": f"u{number % users}", "context": {"time": moment(count // users)}} for number in range(REQUESTS)]
        for what in ("questions", "services"):
            yield f"Suggesting {what}, CPU ms", server.replay([(f"/v1/suggestions/{what}", asker) for asker in askers], 1)["cpu_ms"]


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--users", type=int)
    options = parser.parse_args()
    columns = []
    for count in options.events:
        with tempfile.TemporaryDirectory() as scratch:
            signpost = Signpost(options.binary, Path(scratch) / "data", MODEL__ENABLED="false", TRAINING__AUTOMATIC="false")
            columns.append(dict(measure(signpost, count, options.users or count // EVENTS_PER_USER, Path(scratch))))
    rows = [[caption, *(column[caption] for column in columns)] for caption in columns[0]]
    product.print_table(["Events", *(f"{count:,}" for count in options.events)], rows)


if __name__ == "__main__":
    main()
