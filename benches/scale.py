#!/usr/bin/env python3
"""Times commands and routes on catalogs of growing size, with memory.

    cargo build --release --workspace --bins && benches/scale.py --sizes 200 14000 125000 1000000

Entries are real operations, repeated under new names beyond the 125,000 that there are, and one in ten has a price.
Their vectors are synthetic and stored beforehand, so the import's time leaves out the model. The last line gives the
model's own rate. A command's memory is its peak, and a server's is what it holds afterwards.
"""
import itertools
import random
import shutil
import tempfile
from pathlib import Path

from harness import operations, processes, product, tour
from harness.product import Signpost

ENTRIES_PER_FILE = 10_000
PRICED_EVERY = 10
DIALOGS = 20
EVENTS, USERS, EVENTS_PER_REQUEST = 10_000, 100, 1_000
EMBEDDED_FOR_REAL = 200
DATABASE = "signpost.db"
MENU = "".join(f"<li><a href=/{label}>{label}</a>" for label in ("Storage", "Databases", "Networks", "Billing", "Alerts"))
FILTERS = {"category": {"category": "cloud"}, "price": {"attributes": {"price": {"max": 20}}}}
TURNS = {
    "yes": product.accept_first,
    "none of these": lambda turn: {"no": [question["id"] for question in turn["questions"]]},
    "not these results": lambda turn: {"rejected": [service["id"] for service in turn["services"]]},
    "free text": lambda turn: {"text": f"something for {turn['questions'][-1]['label']} reports"},
}


def entries(records, size):
    for number, record in zip(range(size), itertools.cycle(records)):
        copy = number // len(records)
        price = {} if number % PRICED_EVERY else {"attributes": {"price": number % 97}}
        yield {**record, "id": f"operation-{number}", "name": f"{record['name']} {copy}" if copy else record["name"], **price}


def prepare(options, records, size):
    """A folder of catalog files, and a data folder that holds only their vectors."""
    catalog, seeded = options.cache / f"catalog-{size}", Signpost(options.binary, options.cache / f"vectors-{size}")
    if not catalog.exists():
        rest = entries(records, size)
        for first in range(0, size, ENTRIES_PER_FILE):
            product.write_lines(catalog / f"{first:08}.jsonl", itertools.islice(rest, ENTRIES_PER_FILE))
    if not seeded.data.exists():
        seeded.run("export")
        processes.run([seeded.tool("synthetic_vectors"), seeded.data / DATABASE, product.MODEL, *sorted(catalog.iterdir())])
    return catalog, seeded.data


def finding(server, goals):
    def asking(caption, path, body):
        return tour.route(server, caption, "POST", ((path, body(goal)) for goal in goals))

    def some_goals():
        return list(itertools.islice(goals, DIALOGS))

    yield asking("Parsing a goal", "/v1/goals/parse", lambda goal: {"goal": goal})
    yield asking("Search", "/v1/search", lambda goal: {"goal": goal})
    yield tour.route(server, "The first search with a filter", "POST", [("/v1/search", {"goal": next(goals), "filter": {"kind": "rest"}})])
    for kind, limit in FILTERS.items():
        yield asking(f"Search by {kind}", "/v1/search", lambda goal: {"goal": goal, "filter": limit})
    yield asking("Registry search by tag", "/search", lambda goal: {"query": {"text": goal, "filter": {"tags": ["users"]}}})
    yield asking("First turn", "/v1/dialogs", lambda goal: {"goal": goal})
    yield asking("First chat message", "/v1/chat", lambda goal: {"message": goal})
    for kind, reply in TURNS.items():
        answers = product.answers(server, some_goals(), reply)
        yield tour.route(server, f"Answer turn ({kind})", "POST", answers)
    dialogs = [path.removesuffix("/answers") for path, _ in answers]
    dialogs = [(path, turn) for path in dialogs if (turn := server.call("GET", path))["turn"] and turn["services"]]
    yield tour.route(server, "Reading a dialog", "GET", [(path, None) for path, _ in dialogs])
    yield tour.route(server, "Going back", "POST", [(f"{path}/back", {"turn": turn["turn"]}) for path, turn in dialogs[::2]])
    choices = [(f"{path}/choice", {"service": turn["services"][0]["id"]}) for path, turn in dialogs[1::2]]
    yield tour.route(server, "Choosing", "POST", choices)
    for path in ("services", "services?q=bucket", "services?category=cloud", "services/operation-1"):
        yield tour.reading(server, f"/v1/{path}")


def learning(server, size, goals):
    chance = random.Random(1)

    def event():
        return {"user": f"user{chance.randrange(USERS)}", "service": f"operation-{int(size * chance.random() ** 4)}"}

    def repeating(caption, method, path, body):
        return tour.route(server, caption, method, itertools.repeat((path, body)))

    def report():
        for _ in range(EVENTS // EVENTS_PER_REQUEST):
            server.call("POST", "/v1/events", {"events": [event() for _ in range(EVENTS_PER_REQUEST)]})

    yield tour.command(f"Reporting {EVENTS:,} events", server.cost_of(report))
    yield tour.job(server, "Training", "/v1/admin/training", {})
    for kind in ("questions", "services"):
        yield repeating(f"Suggested {kind}", "POST", f"/v1/suggestions/{kind}", {"user": "user1"})
    yield tour.route(server, "Suggested tasks", "POST", (("/v1/suggestions/tasks", {"goal": goal}) for goal in goals))
    grades = [{"service": f"operation-{number * PRICED_EVERY}", "grade": 1 + number // 2} for number in range(10)]
    yield repeating("Grading", "PUT", "/v1/users/user1/grades", {"grades": grades})
    yield repeating("The best by a user's grades", "POST", "/v1/users/user1/best", {})
    yield repeating("An attribute in order", "POST", "/v1/attributes/price/sorted", {})
    yield tour.route(server, "Search for that user", "POST", (("/v1/search", {"goal": goal, "user": "user1"}) for goal in goals))
    for path in ("attributes", "users/user1/sample", "users/user1/preferences"):
        yield tour.reading(server, f"/v1/{path}")


def administering(server):
    edits = (("/v1/admin/services/edited", {"name": f"Tide tables {number}"}) for number in itertools.count())
    yield tour.route(server, "Editing a service", "PUT", edits)
    topic = server.call("GET", "/v1/admin/topics")["topics"][0]["id"]
    rewordings = ((f"/v1/admin/topics/{topic}", {"question": f"Do you prefer option {number}?"}) for number in itertools.count())
    yield tour.route(server, "Editing a topic", "PATCH", rewordings)
    site = {"goal": "run a cloud account", "pages": [{"name": "cloud.html", "html": f"<nav><ul>{MENU}</ul></nav>"}]}
    yield tour.job(server, "Mining a page", "/v1/admin/mining", site)
    yield from tour.admin_listings(server)


def measure(options, records, size):
    """Yields each caption with its figures."""
    (catalog, vectors), goals = prepare(options, records, size), iter(operations.goals(reversed(records)))
    with tempfile.TemporaryDirectory(dir=options.cache) as scratch:
        signpost = Signpost(options.binary, shutil.copytree(vectors, Path(scratch) / "data"), TRAINING__AUTOMATIC="false")
        yield tour.command("Import", signpost.run("import", catalog))
        yield tour.command("Unchanged import", signpost.run("import", catalog))
        yield from tour.copies(signpost, Path(scratch))
        with signpost.serving() as server:
            yield tour.command("Start-up", server.cost())
            yield from finding(server, goals)
            yield from learning(server, size, goals)
            yield from administering(server)
            yield "Server after all this, MB", [server.cost().megabytes]


def embedding_rate(options, records, scratch):
    """Services embedded for each CPU second: an import with the model, less one that finds its vectors stored."""
    catalog = product.write_lines(scratch / "real.jsonl", records[:EMBEDDED_FOR_REAL])
    signpost = Signpost(options.binary, scratch / "real")
    first = signpost.run("import", catalog).cpu
    product.write_lines(catalog, ({**record, "id": f"again-{record['id']}"} for record in records[:EMBEDDED_FOR_REAL]))
    return EMBEDDED_FOR_REAL / (first - signpost.run("import", catalog).cpu)


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 14_000, 125_000], help="entries in each catalog")
    options = parser.parse_args()
    records = operations.load(options.cache)
    with tempfile.TemporaryDirectory() as scratch:
        rate = embedding_rate(options, records, Path(scratch))
    tour.print_columns("Entries", options.sizes, lambda size: measure(options, records, size))
    print(f"\nVectors are synthetic. The model embeds {rate:.0f} of these entries for each CPU second, topics included.")


if __name__ == "__main__":
    main()
