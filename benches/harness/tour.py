"""What the benchmarks of growth share: timing commands and routes, and a table with a column for each size."""
import itertools
import sys
import time

from . import product

MOST_CALLS = 50
SECONDS_FOR_A_ROUTE = 1.0
LISTINGS = ("sources", "topics", "edits", "ontologies", "models", "keys", "jobs", "insights", "preferences")
GRAPHS = ("logical", "process", "tasks")


def command(caption, cost):
    return f"{caption}: s, CPU s, MB", (cost.wall, cost.cpu, cost.megabytes)


def route(server, caption, method, requests):
    """Sends (path, body) pairs one by one until it has enough, and gives the mean cost of one."""
    before, deadline, sent = server.cost(), time.monotonic() + SECONDS_FOR_A_ROUTE, 0
    for path, body in itertools.islice(requests, MOST_CALLS):
        server.call(method, path, body)
        sent += 1
        if time.monotonic() > deadline:
            break
    after = server.cost()
    return f"{caption}: ms, CPU ms", ((after.wall - before.wall) * 1000 / sent, (after.cpu - before.cpu) * 1000 / sent)


def reading(server, path):
    return route(server, f"GET {path}", "GET", itertools.repeat((path, None)))


def job(server, caption, path, body):
    def run():
        if (ended := server.call("POST", f"{path}?wait=true", body))["state"] != "succeeded":
            raise SystemExit(f"{caption} failed: {ended.get('error')}")

    return command(caption, server.cost_of(run))


def admin_listings(server):
    for path in [*LISTINGS, *(f"graphs/{graph}" for graph in GRAPHS)]:
        yield reading(server, f"/v1/admin/{path}")


def copies(signpost, scratch):
    """Export, backup and restore."""
    yield command("Export", signpost.run("export"))
    yield command("Backup", signpost.run("backup", scratch / "backup"))
    yield command("Restore", signpost.run("restore", scratch / "backup", "--data", scratch / "restored"))


def print_columns(heading, sizes, measure):
    """`measure(size)` yields each caption with its figures. They also go to standard error as they come."""
    table = {}
    for size in sizes:
        for caption, figures in measure(size):
            cell = "; ".join(map(product.rounded, figures))
            print(f"{size:>9,}  {caption}: {cell}", file=sys.stderr)
            table.setdefault(caption, []).append(cell)
    product.print_table([heading, *(f"{size:,}" for size in sizes)], [[caption, *row] for caption, row in table.items()])
