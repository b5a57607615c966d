"""The SVM suite beside scikit-learn's SVC, which keeps its looser default tolerance."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import geometric_mean, median
from typing import Any

import numpy as np
from sklearn.svm import SVC

from benchmarks.samples import dragged, moons, optimal_fit
from benchmarks.tables import figure, milliseconds, print_table, verdict
from benchmarks.timing import seconds, side_by_side
from marginlab.solvers.arrays import Floats

# For each kernel, Marginlab's keywords and SVC's.
KERNELS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "linear": ({}, {"kernel": "linear"}),
    "cubic": ({"kernel": "poly"}, {"kernel": "poly", "gamma": 1, "coef0": 1}),
    "rbf 1": ({"kernel": "rbf", "rbf_gamma": 1}, {"gamma": 1}),
    "rbf 30": ({"kernel": "rbf", "rbf_gamma": 30}, {"gamma": 30}),
}
SIZES = (200, 1000, 5000)
COLD_TARGETS = {
    200: (0.6, 1.5),
    1000: (0.7, 2.0),
    5000: (0.35, 1.5),
}  # of the geometric mean, and of the worst
REFIT_SIZE = 1000
XS, YS = np.linspace(-2, 3, 256), np.linspace(-1.5, 2, 256)


@dataclass(frozen=True)
class Case:
    n: int
    kernel: str
    C: int
    cold: float
    svc: float
    refit: float
    surface: float  # a refit and its surface
    svc_surface: float  # NaN where it is not timed


def run() -> None:
    optimal_fit(*moons(20))  # imports are not timed
    cases = [_measure(n, kernel, C) for n in SIZES for kernel in KERNELS for C in (1, 1000)]
    print_table(
        "SVM targets (geometric means over the suite)",
        ["Measure", "Target", "Measured", ""],
        _targets(cases),
    )
    print_table(
        "The SVM suite, case by case (ms; a ratio above 1 means that SVC is faster)",
        ["n", "Kernel", "C", "`SVC.fit`", "Cold fit", "Cold / SVC", "Refit", "SVC / refit"],
        map(_row, cases),
    )


def _measure(n: int, kernel: str, C: int) -> Case:
    X, y = moons(n)
    ours, svc = KERNELS[kernel][0] | {"C": C}, SVC(C=C, **KERNELS[kernel][1])
    cold, theirs = side_by_side(lambda: optimal_fit(X, y, **ours), lambda: svc.fit(X, y), budget=3)
    refits, surfaces = zip(*_drags(X, y, ours), strict=True)
    svc_surface = np.nan
    if n == REFIT_SIZE:
        lattice = np.stack(np.meshgrid(XS, YS), axis=-1).reshape(-1, 2)
        svc_surface = theirs + seconds(lambda: svc.decision_function(lattice))
    return Case(n, kernel, C, cold, theirs, median(refits), median(surfaces), svc_surface)


def _drags(X: Floats, y: Floats, keywords: dict[str, Any]) -> Iterator[tuple[float, float]]:
    """The time of each refit, alone and with its surface, over drags of ten support vectors."""
    fit = optimal_fit(X, y, **keywords)
    assert fit.support is not None
    for index in np.random.default_rng(0).choice(fit.support, 10, replace=False):
        for frame in dragged(X, index, 8):
            if (
                fit.support is None or index not in fit.support
            ):  # dragging it further would change nothing
                break
            X, start = frame, time.perf_counter()
            fit = optimal_fit(frame, y, start=fit, **keywords)
            fitted = time.perf_counter()
            fit.grid(XS, YS)
            yield fitted - start, time.perf_counter() - start


def _targets(cases: list[Case]) -> Iterator[tuple[str, ...]]:
    refits = [case for case in cases if case.n == REFIT_SIZE]
    for measure, target, speedups in (
        ("Refit after dragging a support vector", 40, [c.svc / c.refit for c in refits]),
        ("That refit and a 256² surface", 100, [c.svc_surface / c.surface for c in refits]),
    ):
        mean = geometric_mean(speedups)
        label = f"{measure}, n = {REFIT_SIZE:,}"
        yield label, f"{target}× faster", f"{figure(mean)}×", verdict(mean >= target)
    for n, (most, worst) in COLD_TARGETS.items():
        shares = [case.cold / case.svc for case in cases if case.n == n]
        mean = geometric_mean(shares)
        yield (
            f"Cold fit, n = {n:,}",
            f"at most {most} of SVC's time, no case above {worst}",
            f"{mean:.2f}, worst {max(shares):.2f}",
            verdict(mean <= most and max(shares) <= worst),
        )


def _row(case: Case) -> tuple[object, ...]:
    return (
        f"{case.n:,}",
        case.kernel,
        case.C,
        milliseconds(case.svc),
        milliseconds(case.cold),
        figure(case.cold / case.svc),
        milliseconds(case.refit),
        figure(case.svc / case.refit),
    )
