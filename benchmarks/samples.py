"""The points that are timed, and fits that must be optimal to count."""

from typing import Any

import numpy as np

import marginlab
from marginlab.solvers.arrays import Floats


def moons(n: int) -> tuple[Floats, Floats]:
    from sklearn.datasets import make_moons

    X, y = make_moons(n, noise=0.3, random_state=0)
    return X, 2.0 * y - 1


def four_moons(n: int) -> tuple[Floats, Floats]:
    """Classes 0 to 3. The second pair of moons overlaps the first."""
    (X, y), second = moons(n), np.arange(n) % 2
    return X + np.outer(second, [0.5, 1.5]), (y > 0) + 2.0 * second


def optimal_fit(X: Floats, y: Floats, **keywords: Any) -> marginlab.Fit:
    fit = marginlab.fit(X, y, **keywords)
    if fit.status != "optimal":
        raise AssertionError(f"{keywords} on {len(y)} points: {fit.message}")
    return fit


def dragged(X: Floats, index: int, steps: int) -> list[Floats]:
    """The points at each step of a drag, of about four pixels of an 800-pixel canvas a step."""
    angle = 2.4 * index
    stride = np.array([np.cos(angle), np.sin(angle)])[: X.shape[1]] * np.ptp(X[:, 0]) / 200
    frames = [X.copy() for _ in range(steps)]
    for step, frame in enumerate(frames, 1):
        frame[index] += step * stride
    return frames
