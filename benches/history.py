#!/usr/bin/env python3
"""Times commands and routes as the event log grows, with memory.

    cargo build --release --workspace --bins && benches/history.py --events 10000 100000 1000000

The log is synthetic: each user has favourite services for each time of day, and sometimes tries a popular one.
By default users grow with the log, at 100 events each. With --users they are fixed, so each history grows instead.
"""
import itertools
import random
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

from harness import product, tour
from harness.product import Signpost

SERVICES = 5_000
AREAS = 8
KINDS = 200
EVENTS_PER_USER = 100
HOURS = (8, 9, 13, 18, 19, 23)
FAVOURITES_PER_HOUR = 5
TRIES_SOMETHING_NEW = 0.3
BATCH = 1_000
ROUTES = {
    "Suggested questions": ("/v1/suggestions/questions", {}),
    "Suggested services": ("/v1/suggestions/services", {}),
    "Suggested tasks": ("/v1/suggestions/tasks", {"service": "s0"}),
    "Search": ("/v1/search", {"goal": "a service of kind7"}),
    "First turn": ("/v1/dialogs", {"goal": "a service in area3"}),
}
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


def measure(options, count):
    """Yields each caption with its figures."""
    users = options.users or count // EVENTS_PER_USER
    askers = [{"user": f"u{number}", "context": {"time": moment(count // users)}} for number in range(users)]
    with tempfile.TemporaryDirectory() as scratch:
        scratch = Path(scratch)
        signpost = Signpost(options.binary, scratch / "data", MODEL__ENABLED="false", TRAINING__AUTOMATIC="false")
        signpost.run("import", product.write_lines(scratch / "services.jsonl", services()))
        with signpost.serving() as server:
            yield tour.command("Reporting", server.cost_of(lambda: report(server, events(count, users))))
        yield tour.command("Training", signpost.run("train"))
        yield from tour.copies(signpost, scratch)
        with signpost.serving() as server:
            yield tour.command("Start-up", server.cost())
            for caption, (path, body) in ROUTES.items():
                yield tour.route(server, caption, "POST", ((path, {**asker, **body}) for asker in itertools.cycle(askers)))
            one_more = ("/v1/events", {"events": [{"user": "u0", "service": "s0"}]})
            yield tour.route(server, "Reporting one event", "POST", itertools.repeat(one_more))
            for path in ("services/s0", "users/u1/export"):
                yield tour.reading(server, f"/v1/{path}")
            yield from tour.admin_listings(server)
            yield tour.command("Erasing a user", server.cost_of(lambda: server.call("DELETE", "/v1/users/u1")))


def report(server, log):
    while batch := list(itertools.islice(log, BATCH)):
        server.call("POST", "/v1/events", {"events": batch})


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("--events", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--users", type=int)
    options = parser.parse_args()
    tour.print_columns("Events", options.events, lambda count: measure(options, count))


if __name__ == "__main__":
    main()
