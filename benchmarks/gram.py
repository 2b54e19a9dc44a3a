"""Gram matrices beside scikit-learn and hand-written NumPy: OPENBLAS_NUM_THREADS=1 python benchmarks/gram.py

Exits with 1 if a ratio of CPU times misses its target, if two results disagree, or if the peak memory exceeds
twice the result.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray
from sklearn.gaussian_process.kernels import RBF

from symbolic_dkl import kernel
from symbolic_dkl.kernels.gram import sources

POINTS, FEATURES, LAYERS, RUNS = 2000, 20, 3, 5
Matrix = NDArray[np.float64]


class Race(NamedTuple):
    name: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    target: float
    same_result: bool = True


def relu_by_hand(X: Matrix, Y: Matrix) -> Matrix:
    scale = np.outer(np.linalg.norm(X, axis=1), np.linalg.norm(Y, axis=1))
    t = X @ Y.T / scale
    for _ in range(LAYERS):
        t = np.clip(t, -1, 1)
        t = (np.sqrt(1 - t * t) + t * np.arccos(-t)) / np.pi
    return np.asarray(t * scale)


def gaussian_by_hand(X: Matrix) -> Matrix:
    squares = (X * X).sum(axis=1)
    return np.asarray(np.exp(-(squares[:, None] + squares - 2 * X @ X.T) / 18))


def in_double(task: Callable[[], Any]) -> Any:
    """As on a machine whose longdouble is a plain double."""
    with patch.object(sources, "EXTENDED", np.float64):
        return task()


def races(X: Matrix, Y: Matrix, wide: Matrix) -> Iterator[Race]:
    relu, gelu = (kernel(f"repeat({layer}, {LAYERS})").gram for layer in ("arccos(1)", "2*gelu()"))
    tuned, erf = kernel("gaussian(1/(2*l**2))").to_sklearn(l=3), partial(kernel("erf()").gram, wide)
    yield Race("gradient / RBF", lambda: tuned(X, None, True)[1], lambda: RBF(3)(X, None, True)[1], 1)
    yield Race("GELU / ReLU", partial(gelu, X), partial(relu, X), 3, same_result=False)
    yield Race("ReLU / by hand", partial(relu, X), partial(relu_by_hand, X, X), 0.5)
    yield Race("ReLU of X and Y / by hand", partial(relu, X, Y), partial(relu_by_hand, X, Y), 1)
    yield Race(
        "Gaussian / by hand", partial(kernel("gaussian(1/18)").gram, X), partial(gaussian_by_hand, X), 1
    )
    yield Race("erf, double / longdouble", partial(in_double, erf), erf, 1.5)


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
    random = np.random.default_rng(0)
    X, Y = random.normal(size=(2, POINTS, FEATURES))
    passed = True
    for race in races(X, Y, random.normal(size=(500, 784))):
        agrees = not race.same_result or np.allclose(race.ours(), race.theirs(), rtol=1e-9, atol=0)
        ours, theirs = best_times(race.ours, race.theirs)
        print(
            f"{race.name}: {ours:.3f} s / {theirs:.3f} s = {ours / theirs:.2f}, target {race.target}"
            + ("" if agrees else ", and the results differ")
        )
        passed &= agrees and ours <= race.target * theirs

    large = random.normal(size=(round(POINTS * 10**0.5), FEATURES))
    tracemalloc.start()
    size = kernel(f"repeat(arccos(1), {LAYERS})").gram(large).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    print(
        f"{len(large)} points: result {size / 1e6:.0f} MB, peak {peak / 1e6:.0f} MB, ratio {peak / size:.2f}"
    )
    return int(not passed or peak > 2 * size)


if __name__ == "__main__":
    sys.exit(main())
