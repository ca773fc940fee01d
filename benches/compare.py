#!/usr/bin/env python3
"""Runs Signpost and its peers on the same real operations and goals, and prints the ratios.

    cargo build --release --workspace --bins && benches/compare.py

The first run installs the peers (it needs micromamba and npm) and embeds the catalog. A ratio above 1 is in
Signpost's favour. The goals are sentences of operations that are not in the catalog, and no server sees one twice.
"""
import json
import shutil
import sys
import tempfile
from pathlib import Path

from harness import operations, peers, processes, product
from harness.product import Signpost

CLIENTS = 32
WARM_UP, KEYWORD_GOALS, HTTP_GOALS, HYBRID_GOALS, LONG_GOALS, DIALOGS = 5000, 10_000, 2000, 300, 50, 500
SENTENCES_OF_A_LONG_GOAL = 3


def choose_goals(records):
    goals = iter(operations.goals(records))
    sizes = {"warm_up": WARM_UP, "keyword": KEYWORD_GOALS, "hybrid": HYBRID_GOALS, "dialog": DIALOGS}
    chosen = {kind: [next(goals) for _ in range(size)] for kind, size in sizes.items()}
    long = [". ".join(next(goals) for _ in range(SENTENCES_OF_A_LONG_GOAL)) for _ in range(LONG_GOALS)]
    return {**chosen, "long": long}


def noted(part, figures):
    """Shows progress, and leaves the figures so far if a later part fails."""
    print(f"{part}: {figures}", file=sys.stderr)
    return figures


def over_http(server, searches, goals):
    server.replay(searches(goals["warm_up"][:HTTP_GOALS]), CLIENTS)
    return server.replay(searches(goals["keyword"][:HTTP_GOALS]), CLIENTS)


def measure_meilisearch(options, catalog, goals, scratch):
    serving = lambda: peers.meilisearch(options.peers, scratch, options.binary.with_name("replay"))  # noqa: E731
    with serving() as server:
        peers.meilisearch_configure(server)
        importing = server.cost_of(lambda: peers.meilisearch_import(server, catalog.read_bytes()))
    with serving() as server:
        search = over_http(server, peers.meilisearch_searches, goals)
        return {"import": importing, "search": search, "megabytes": server.cost().megabytes}


def measure_signpost(options, catalog, last, goals, embedded, scratch):
    def upload():
        server.call("POST", "/v1/admin/imports?name=operations.jsonl", catalog.read_bytes(), "application/x-ndjson")
        server.wait_until(lambda: server.call("GET", f"/v1/services/{last['id']}"))
        if not server.call("POST", "/v1/search", {"goal": last["name"]})["services"]:
            raise SystemExit("the imported catalog cannot be searched")

    with Signpost(options.binary, scratch / "empty").serving() as server:
        importing = server.cost_of(upload)
    data = shutil.copytree(embedded.data, scratch / "data")
    with Signpost(options.binary, data, MODEL__ENABLED="false").serving() as server:
        search = over_http(server, product.searches, goals)
    with Signpost(options.binary, data).serving() as server:
        server.replay(product.searches(goals["hybrid"]), CLIENTS)
        megabytes = server.cost().megabytes
        turn = server.replay(product.answers(server, goals["dialog"], product.accept_first), CLIENTS)
    return {"import": importing, "search": search, "megabytes": megabytes, "turn": turn}


def rows(ours, inside, meili, lucene, hybrid):
    def row(work, unit, own, peer, theirs, target="", more_is_better=False):
        return [work, unit, own, peer, theirs, own / theirs if more_is_better else theirs / own, target]

    def times(work, own, peer, theirs, target):
        return [row(work, f"{clock} ms", own[key], peer, theirs[key], target) for clock, key in (("wall", "wall_ms"), ("CPU", "cpu_ms"))]

    http, libraries = "Keyword search over HTTP", "bm25s + onnxruntime + numpy"
    return [
        row(http, "requests/s", ours["search"]["per_second"], "Meilisearch", meili["search"]["per_second"], "4", True),
        row(http, "CPU ms", ours["search"]["cpu_ms"], "Meilisearch", meili["search"]["cpu_ms"], "4"),
        row(http, "p99 ms", ours["search"]["p99_ms"], "Meilisearch", meili["search"]["p99_ms"], "1"),
        *times("Keyword search in process", inside["keyword"], "Lucene 10", lucene, "3"),
        *times("Hybrid search in process", inside["hybrid"], libraries, hybrid["hybrid"], "2"),
        *times("The same, goals of three sentences", inside["long"], libraries, hybrid["long"], ""),
        row("Answer turn over HTTP", "CPU ms", ours["turn"]["cpu_ms"], "one Meilisearch query", meili["search"]["cpu_ms"], "1"),
        row("Import to keyword search", "wall s", ours["import"].wall, "Meilisearch", meili["import"].wall, "4"),
        row("Import to keyword search", "CPU s", ours["import"].cpu, "Meilisearch", meili["import"].cpu, "4"),
        row("Resident memory, model loaded", "MB", ours["megabytes"], "Meilisearch", meili["megabytes"], "2"),
    ]


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("--size", type=int, default=50_000, help="operations in the catalog, up to 50,000")
    parser.add_argument("--peers", type="path", default=product.ROOT / "target/peers", help="the peers are installed here")
    options = parser.parse_args()
    peers.install(options.peers)
    records = operations.load(options.cache)
    records, goals = records[: options.size], choose_goals(records[options.size :])
    catalog = product.write_lines(options.cache / f"operations-{options.size}.jsonl", records)
    embedded = Signpost(options.binary, options.cache / f"embedded-{options.size}")
    embedded.run("import", catalog)

    with tempfile.TemporaryDirectory() as scratch:
        scratch, texts = Path(scratch), [operations.text(record) for record in records]
        goals_file, vectors = scratch / "goals.json", scratch / "vectors"
        goals_file.write_text(json.dumps(goals))
        inside = noted("In process", processes.figures([embedded.tool("search_speed"), embedded.data, goals_file, vectors], embedded.env))
        lucene = noted("Lucene", peers.lucene(options.peers, texts, goals, scratch))
        hybrid = noted("Libraries", peers.hybrid(options.peers, texts, goals_file, vectors, product.MODEL, scratch))
        meili = noted("Meilisearch", measure_meilisearch(options, catalog, goals, scratch))
        ours = noted("Over HTTP", measure_signpost(options, catalog, records[-1], goals, embedded, scratch))
    product.print_table(["Work", "Unit", "Signpost", "Peer", "Peer's figure", "Ratio", "Target"], rows(ours, inside, meili, lucene, hybrid))
    print(f"\n{options.size:,} operations, {CLIENTS} clients. The shortlist keeps {inside['recall']:.1%} of a full scan's top ten.")


if __name__ == "__main__":
    main()
