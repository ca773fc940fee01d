#!/usr/bin/env python3
"""Trains AdaRank and LightGBM's lambdarank on the same LETOR file, one thread each, and measures both on another.

    pip install lightgbm scikit-learn
    cargo build --release --workspace --bins && benches/ranking.py train.txt test.txt

`signpost eval --write-letor FOLDER` writes such files. The times leave out reading them, and are the best of five.
"""
import itertools
import time

import lightgbm
import numpy
from sklearn.datasets import load_svmlight_files
from sklearn.metrics import ndcg_score

from harness import processes, product

TREES = 150
REPEATS = 5


def sizes(lists):
    return [len(list(rows)) for _, rows in itertools.groupby(lists)]


def lambdarank(rows, grades, lists, test_rows):
    settings = {"objective": "lambdarank", "num_threads": 1, "verbose": -1}
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        model = lightgbm.train(settings, lightgbm.Dataset(rows, grades, group=sizes(lists)), TREES)
        seconds.append(time.perf_counter() - started)
    return {"seconds": min(seconds), "scores": model.predict(test_rows, num_threads=1)}


def mean_ndcg(scores, grades, lists):
    """scikit-learn judges both, so neither marks its own work."""
    cuts = numpy.cumsum(sizes(lists))[:-1]
    pairs = zip(numpy.split(2**grades - 1, cuts), numpy.split(numpy.asarray(scores), cuts))
    return numpy.mean([ndcg_score([gains], [ranked], k=10) for gains, ranked in pairs if len(gains) > 1])


def main():
    parser = product.arguments(__doc__)
    parser.add_argument("train", type="path")
    parser.add_argument("test", type="path")
    options = parser.parse_args()
    rows, grades, lists, test_rows, test_grades, test_lists = load_svmlight_files([options.train, options.test], query_id=True)
    ours = processes.figures([options.binary.with_name("adarank"), options.train, options.test, "--repeats", REPEATS])
    peer = lambdarank(rows.toarray(), grades, lists, test_rows.toarray())
    product.print_table(
        ["Learner", "Training, s", "Times AdaRank's", "Test NDCG@10"],
        [
            [name, run["seconds"], run["seconds"] / ours["seconds"], f"{mean_ndcg(run['scores'], test_grades, test_lists):.4f}"]
            for name, run in [("AdaRank", ours), (f"LightGBM {lightgbm.__version__}, {TREES} trees", peer)]
        ],
    )


if __name__ == "__main__":
    main()
