"""The rest of the SVM family beside scikit-learn's, which keeps its looser default tolerance."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np
from sklearn.svm import SVC, SVR, NuSVC, OneClassSVM

from benchmarks.samples import four_moons, moons, optimal_fit
from benchmarks.svm import KERNELS
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import side_by_side
from marginlab.solvers.arrays import Floats

SIZE = 1000
MULTICLASS = "svm, four classes"
# For each method: its peer, the parameter that both take, and the values of it that are timed.
PEERS = {
    "svr": (SVR, "C", (1, 10)),
    "nu-svm": (NuSVC, "nu", (0.4, 0.6)),
    "one-class": (OneClassSVM, "nu", (0.1, 0.5)),
    MULTICLASS: (SVC, "C", (1, 1000)),
}


def run() -> None:
    optimal_fit(*moons(20))  # imports are not timed
    cases = {method: list(_measure(method)) for method in PEERS}
    means = {
        method: geometric_mean(ours / theirs for *_, ours, theirs in rows)
        for method, rows in cases.items()
    }
    print_table(
        f"Cold fits, n = {SIZE:,} (target: a geometric mean of at most 1)",
        ["Method", "Time / scikit-learn's", ""],
        ((method, figure(mean), verdict(mean <= 1)) for method, mean in means.items()),
    )
    print_table(
        "Case by case (ms)",
        ["Method", "Kernel", "Setting", "scikit-learn", "Marginlab"],
        (
            (method, kernel, setting, milliseconds(theirs), milliseconds(ours))
            for method, rows in cases.items()
            for kernel, setting, ours, theirs in rows
        ),
    )


def _measure(method: str) -> Iterator[tuple[str, str, float, float]]:
    _, name, values = PEERS[method]
    for kernel in KERNELS:
        for value in values:
            yield kernel, f"{name} = {value}", *_times(method, kernel, value)


def _times(method: str, kernel: str, value: float) -> tuple[float, float]:
    (X, y), (peer, name, _), (ours, theirs) = _points(method), PEERS[method], KERNELS[kernel]
    keywords, reference = (
        {"method": method.partition(",")[0], name: value, **ours},
        peer(**{name: value}, **theirs),
    )
    our_time, their_time = side_by_side(
        lambda: optimal_fit(X, y, **keywords), lambda: reference.fit(X, y), budget=1
    )
    return our_time, their_time


def _points(method: str) -> tuple[Floats, Floats]:
    if method == "svr":
        random = np.random.default_rng(0)
        X = random.uniform(-1, 1, (SIZE, 1))
        return X, np.sin(3 * X[:, 0]) + 0.2 * random.normal(size=SIZE)
    if method == MULTICLASS:
        return four_moons(SIZE)
    X, y = moons(SIZE)
    return X + 2 * (method == "one-class"), y  # with the origin among them, a linear w is 0
