"""Gives hmmlearn the data, starting model and number of steps that Signpost's Baum-Welch had, and compares them.

    pip install hmmlearn
    cargo run --release -p signpost-benches --bin personal task-model | python benches/peers/task_model.py
"""
import json
import sys
import time

import numpy as np
from hmmlearn.hmm import CategoricalHMM

RUNS = 3


def train(case, observations, lengths):
    """Uses hmmlearn's scaling implementation, the quicker of its two."""
    first = case["first"]
    states = len(first["start"])
    model = CategoricalHMM(states, n_iter=case["steps"], tol=-np.inf, init_params="", implementation="scaling")
    model.startprob_ = np.array(first["start"])
    model.transmat_ = np.reshape(first["transition"], (states, states))
    model.emissionprob_ = np.reshape(first["emission"], (-1, states)).T.copy()
    started = time.perf_counter()
    model.fit(observations, lengths)
    return time.perf_counter() - started, model.score(observations, lengths)


def main():
    cases = [json.loads(line) for line in sys.stdin]
    print("| Tasks | Activities | Sittings | Signpost | hmmlearn | Ratio | Log likelihoods | Choosing the number of tasks |")
    print("|---|---|---|---|---|---|---|---|")
    for case in cases:
        observations = np.concatenate(case["sequences"]).reshape(-1, 1)
        lengths = [len(sequence) for sequence in case["sequences"]]
        seconds, likelihood = min(train(case, observations, lengths) for _ in range(RUNS))
        print(
            f"| {len(case['first']['start'])} | {len(observations)} | {len(lengths)} | {1e3 * case['seconds']:.1f} ms"
            f" | {1e3 * seconds:.1f} ms | {seconds / case['seconds']:.1f}x | {case['likelihood']:.3f} and {likelihood:.3f}"
            f" | {case['cycle']['tasks']} in {case['cycle']['seconds']:.2f} s |"
        )


if __name__ == "__main__":
    main()
