"""A Gram matrix of three arccos(1) layers, beside hand-written NumPy: python benchmarks/gram.py

Exits with 1 if it is slower, if the two disagree, or if its peak memory exceeds twice the result.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from symbolic_dkl import kernel

POINTS, FEATURES, LAYERS, RUNS = 2000, 20, 3, 7


def by_hand(X: NDArray[np.float64], Y: NDArray[np.float64]) -> NDArray[np.float64]:
    scale = np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(Y, axis=1))
    t = X @ Y.T / scale
    for _ in range(LAYERS):
        t = np.clip(t, -1, 1)
        t = (np.sqrt(1 - t * t) + t * np.arccos(-t)) / np.pi
    return np.asarray(t * scale)


def best_times(*tasks: Callable[[], object]) -> list[float]:
    """The least CPU time of each task. They take turns, so that they meet the same load."""
    times: list[list[float]] = [[] for _ in tasks]
    for _ in range(RUNS):
        for task, record in zip(tasks, times, strict=True):
            start = time.process_time()
            task()
            record.append(time.process_time() - start)
    return [min(record) for record in times]


def main() -> int:
    gram = kernel(f"repeat(arccos(1), {LAYERS})").gram
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(2, POINTS, FEATURES))
    passed = True
    for name, ours, theirs in (
        ("gram(X)", partial(gram, X), partial(by_hand, X, X)),
        ("gram(X, Y)", partial(gram, X, Y), partial(by_hand, X, Y)),
    ):
        difference = abs(ours() / theirs() - 1).max()
        our_time, their_time = best_times(ours, theirs)
        print(
            f"{name}: {our_time:.3f} s, by hand {their_time:.3f} s, ratio {our_time / their_time:.2f}, "
            f"largest relative difference {difference:.0e}"
        )
        passed &= our_time <= their_time and difference < 1e-9

    large = random.normal(size=(round(POINTS * 10**0.5), FEATURES))
    tracemalloc.start()
    size = gram(large).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    print(
        f"{len(large)} points: result {size / 1e6:.0f} MB, peak {peak / 1e6:.0f} MB, ratio {peak / size:.2f}"
    )
    return int(not passed or peak > 2 * size)


if __name__ == "__main__":
    sys.exit(main())
