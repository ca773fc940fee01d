#!/usr/bin/env python3
"""Times commands and routes on catalogs of growing size, with memory.

    cargo build --release --workspace --bins && benches/scale.py --sizes 200 14000 125000 1000000

Entries are real operations, repeated under new names beyond the 125,000 that there are. Their vectors are synthetic
and stored beforehand, so the import's time leaves out the model. The last line gives the model's own rate.
"""
import itertools
import shutil
import sys
import tempfile
from pathlib import Path

from harness import operations, processes, product
from harness.product import Signpost

REQUESTS = 100
EDITS = 5
EMBEDDED_FOR_REAL = 200
DATABASE = "signpost.db"
TURNS = {
    "yes": product.accept_first,
    "none of these": lambda turn: {"no": [question["id"] for question in turn["questions"]]},
    "not these results": lambda turn: {"rejected": [service["id"] for service in turn["services"]]},
    "free text": lambda turn: {"text": f"something for {turn['questions'][-1]['label']} reports"},
}


def entries(records, size):
    for number, record in zip(range(size), itertools.cycle(records)):
        copy = number // len(records)
        yield {**record, "id": f"operation-{number}", "name": f"{record['name']} {copy}" if copy else record["name"]}


def prepare(options, records, size):
    """A catalog file, and a data folder that holds only its vectors."""
    catalog, seeded = options.cache / f"scale-{size}.jsonl", Signpost(options.binary, options.cache / f"vectors-{size}")
    if not seeded.data.exists():
        product.write_lines(catalog, entries(records, size))
        seeded.run("export")
        processes.run([seeded.tool("synthetic_vectors"), catalog, seeded.data / DATABASE, product.MODEL])
    return catalog, seeded.data


def measure(signpost, catalog, goals, scratch):
    """Yields each figure with its caption."""

    def command(caption, cost):
        yield from [(f"{caption}, s", cost.wall), (f"{caption}, CPU s", cost.cpu), (f"{caption}, MB", cost.megabytes)]

    def route(caption, requests):
        times = server.replay(requests, 1)
        yield from [(f"{caption}, median ms", times["p50_ms"]), (f"{caption}, CPU ms", times["cpu_ms"])]

    def fresh_goals():
        return list(itertools.islice(goals, REQUESTS))

    def edit():
        for number in range(EDITS):
            server.call("PUT", "/v1/admin/services/edited", {"id": "edited", "name": f"Tide tables {number}"})

    yield from command("Import", signpost.run("import", catalog))
    yield "Unchanged import, s", signpost.run("import", catalog).wall
    yield from command("Export", signpost.run("export"))
    yield "Backup, s", signpost.run("backup", scratch / "backup").wall
    with signpost.serving() as server:
        yield from command("Start-up", server.cost())
        yield from route("Search", product.searches(fresh_goals()))
        filtered = [("/v1/search", {"goal": goal, "filter": {"category": "cloud"}}) for goal in fresh_goals()]
        yield from route("Filtered search", filtered)
        yield from route("First turn", [("/v1/dialogs", {"goal": goal}) for goal in fresh_goals()])
        for kind, reply in TURNS.items():
            yield from route(f"Answer turn ({kind})", product.answers(server, fresh_goals(), reply))
        for kind in ("questions", "services"):
            yield from route(f"Suggested {kind}", [(f"/v1/suggestions/{kind}", {"user": "someone"})] * REQUESTS)
        yield "Editing a service, ms", server.cost_of(edit).wall * 1000 / EDITS
        yield "Server after all this, MB", server.cost().megabytes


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
    records, table = operations.load(options.cache), {}
    with tempfile.TemporaryDirectory() as scratch:
        rate = embedding_rate(options, records, Path(scratch))
    for size in options.sizes:
        catalog, vectors = prepare(options, records, size)
        with tempfile.TemporaryDirectory(dir=options.cache) as scratch:
            signpost = Signpost(options.binary, shutil.copytree(vectors, Path(scratch) / "data"))
            for caption, figure in measure(signpost, catalog, iter(operations.goals(reversed(records))), Path(scratch)):
                print(f"{size:>9,}  {caption}: {figure:.3f}", file=sys.stderr)
                table.setdefault(caption, []).append(figure)
    product.print_table(["Entries", *(f"{size:,}" for size in options.sizes)], [[name, *row] for name, row in table.items()])
    print(f"\nVectors are synthetic. The model embeds {rate:.0f} of these entries for each CPU second.")


if __name__ == "__main__":
    main()
