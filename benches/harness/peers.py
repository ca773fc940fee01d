"""Installing and running the peers of search."""
import json
import os
import subprocess
import sys

from . import processes
from .product import ROOT

PROGRAMS = ROOT / "benches/peers"
PYTHON_PACKAGES = ["bm25s", "PyStemmer", "onnxruntime", "numpy", "tokenizers<1"]
INDEX = "/indexes/operations"


def install(folder):
    """Puts whichever peers are missing in `folder`, from conda-forge and PyPI."""
    for package in ("meilisearch", "opensearch"):
        if not (folder / package).exists():
            subprocess.run(["micromamba", "create", "-qy", "-p", folder / package, "-c", "conda-forge", package], check=True)
    if not (folder / "python").exists():
        subprocess.run([sys.executable, "-m", "venv", folder / "python"], check=True)
        subprocess.run([folder / "python/bin/pip", "install", "-q", *PYTHON_PACKAGES], check=True)


def lucene(folder, texts, goals, scratch):
    """The times of Lucene's search in process. OpenSearch's package supplies the library and a JDK."""
    home = folder / "opensearch"
    jars = [jar for part in ("core", "analysis-common") for jar in home.glob(f"libexec/opensearch/lib/lucene-{part}-10*.jar")]
    lists = {"texts": texts, "warm-up": goals["warm_up"], "goals": goals["keyword"]}
    for name, lines in lists.items():
        (scratch / name).write_text("\n".join(lines), encoding="utf-8")
    java = [home / "bin/java", "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED"]
    files = [scratch / name for name in (*lists, "lucene")]
    return processes.figures([*java, "-cp", ":".join(map(str, jars)), PROGRAMS / "LuceneSearch.java", *files])


def hybrid(folder, texts, goals_file, vectors, model, scratch):
    """The times of bm25s, onnxruntime and numpy, each on one thread, which is their least CPU time."""
    (scratch / "texts.json").write_text(json.dumps(texts))
    command = [folder / "python/bin/python", PROGRAMS / "hybrid.py", scratch / "texts.json", goals_file, vectors, model]
    return processes.figures(command, {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"})


def meilisearch(folder, scratch, replay_tool):
    """Serves Meilisearch in production mode, with its data in `scratch`."""
    options = ["--env", "production", "--master-key", processes.KEY, "--no-analytics", "--log-level", "WARN"]
    return processes.serving([folder / "meilisearch/bin/meilisearch", *options, "--http-addr"], "/health", replay_tool, cwd=scratch)


def meilisearch_configure(server):
    """Its docs advise setting the searchable fields before adding documents."""
    fields = ["name", "provider", "categories", "tags", "description"]
    _finish(server, server.call("PATCH", f"{INDEX}/settings", {"searchableAttributes": fields}))


def meilisearch_import(server, catalog):
    _finish(server, server.call("POST", f"{INDEX}/documents?primaryKey=id", catalog, "application/x-ndjson"))


def meilisearch_searches(goals):
    return [(f"{INDEX}/search", {"q": goal, "limit": 10}) for goal in goals]


def _finish(server, task):
    status = lambda: server.call("GET", f"/tasks/{task['taskUid']}")["status"]  # noqa: E731
    server.wait_until(lambda: status() not in ("enqueued", "processing"))
    if status() != "succeeded":
        raise SystemExit(f"Meilisearch's task {status()}")
