"""Times hybrid search by bm25s, onnxruntime and numpy. Arguments: texts, goals, vectors, the model's folder."""
import json
import sys
import time
from pathlib import Path

import bm25s
import numpy as np
import onnxruntime
import Stemmer
from tokenizers import Tokenizer

TOP = 10
WARM_UP_GOALS = 50

texts_file, goals_file, vectors_file, model = map(Path, sys.argv[1:])
texts, goals = json.loads(texts_file.read_text()), json.loads(goals_file.read_text())
vectors = np.fromfile(vectors_file, "<f4").reshape(len(texts), -1)

words = bm25s.tokenization.Tokenizer(stemmer=Stemmer.Stemmer("english"), stopwords="en")
keywords = bm25s.BM25()
keywords.index(words.tokenize(texts, return_as="tuple", show_progress=False), show_progress=False)
tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
tokenizer.no_padding()
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(model / "model_quantized.onnx", options)


def search(goal):
    tokens = np.array([tokenizer.encode(goal).ids])
    inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
    meaning = session.run(None, inputs)[0][0].mean(axis=0)
    bm25 = keywords.get_scores_from_ids(words.tokenize([goal], update_vocab=False, show_progress=False)[0])
    scores = 0.7 * (vectors @ (meaning / np.linalg.norm(meaning))) + 0.3 * bm25 / max(bm25.max(), 1e-9)
    best = np.argpartition(-scores, TOP)[:TOP]
    return best[np.argsort(-scores[best])]


def timed(goals):
    started, cpu = time.perf_counter(), time.process_time()
    for goal in goals:
        search(goal)
    each = 1000 / len(goals)
    return {"wall_ms": (time.perf_counter() - started) * each, "cpu_ms": (time.process_time() - cpu) * each}


timed(goals["warm_up"][:WARM_UP_GOALS])
print(json.dumps({kind: timed(goals[kind]) for kind in ("hybrid", "long")}))
