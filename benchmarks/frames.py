"""Warm-started fits a second, for every method and kernel. Drawing is not included."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

import marginlab
from benchmarks.samples import dragged, moons
from benchmarks.tables import figure, print_table
from benchmarks.timing import median_and_95th
from marginlab.solvers.arrays import Floats
from marginlab.solvers.fit import METHODS
from marginlab.solvers.problem import Method

Keywords = dict[str, Any]
Frame = tuple[Floats, Floats, Keywords]

SIZES = (200, 1000, 10_000)
KERNELS: dict[str, Keywords] = {
    "linear": {},
    "cubic": {"kernel": "poly"},
    "rbf": {"kernel": "rbf", "sigma": 0.7},
    "laplacian": {"kernel": "laplacian", "sigma": 0.7},
}
FEATURES: dict[str, Keywords] = {"linear": {}, "cubic features": {"features": 3}}
STEPS = 20
BUDGET = 1.0  # seconds for a gesture, which is cut short after three steps if it needs more


def run() -> None:
    for n in SIZES:
        print_table(
            f"Warm fits a second at {n:,} points: median / 95th-percentile frame",
            ["Method", "Kernel", "Drag", "Add or remove", "λ slider", "σ slider", "Status"],
            (
                row(n, method, kernel)
                for method in METHODS.values()
                for kernel in (KERNELS if method.takes_kernels else FEATURES)
            ),
        )


def row(n: int, method: Method, kernel: str) -> tuple[str, ...]:
    X, y = points_for(n, method)
    keywords: Keywords = {"method": method.name, **(KERNELS | FEATURES)[kernel]}
    fit = marginlab.fit(X, y, **keywords)
    index = int(fit.support[0]) if fit.support is not None else 0
    gestures = (
        ((frame, y, keywords) for frame in dragged(X, index, STEPS)),
        _adding_and_removing(X, y, keywords, index),
        _sliding(X, y, keywords, "reg_lambda", 1.0, 10**0.1) if method.parametrisations else None,
        _sliding(X, y, keywords, "sigma", 0.7, 10**0.02) if "sigma" in keywords else None,
    )
    rates = ("" if frames is None else _rates(fit, frames) for frames in gestures)
    return method.name, kernel, *rates, fit.status


def points_for(n: int, method: Method) -> tuple[Floats, Floats]:
    X, y = moons(n)
    if method.default_task == "regress":
        return X[:, :1].copy(), X[:, 1].copy()
    if method.hard:  # pull the moons apart, until a line separates them
        X[:, 1] -= 1.6 * y
    return X, y


def _adding_and_removing(X: Floats, y: Floats, keywords: Keywords, index: int) -> Iterator[Frame]:
    for step in range(STEPS // 2):
        X, y = np.vstack([X, X[index] + 0.05 * (step + 1)]), np.append(y, y[index])
        yield X, y, keywords
        X, y = np.delete(X, -9, axis=0), np.delete(y, -9)
        yield X, y, keywords


def _sliding(
    X: Floats, y: Floats, keywords: Keywords, name: str, value: float, ratio: float
) -> Iterator[Frame]:
    """Half the steps down from a value, and half back."""
    for step in range(1, STEPS + 1):
        yield X, y, keywords | {name: value / ratio ** min(step, STEPS - step)}


def _rates(fit: marginlab.Fit, frames: Iterator[Frame]) -> str:
    times: list[float] = []
    for X, y, keywords in frames:
        start = time.perf_counter()
        fit = marginlab.fit(X, y, start=fit, **keywords)
        times.append(time.perf_counter() - start)
        if sum(times) > BUDGET and len(times) >= 3:
            break
    return " / ".join(figure(1 / taken) for taken in median_and_95th(times))
