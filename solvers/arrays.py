"""Type names and small helpers that every layer shares."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)

# Long work reports the share done, from 0 to 1. The callback may raise to cancel the work.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The Progress of work that nobody is waiting on."""


def subprogress(progress: Progress, start: float, end: float) -> Progress:
    """The Progress of a stage that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)


def rising(progress: Progress) -> Progress:
    """Progress that never goes back, so that an inner loop may report 0 just to be cancellable."""
    reached = 0.0

    def report(share: float) -> None:
        nonlocal reached
        progress(reached := max(reached, share))

    return report


def squared_lengths(X: Floats) -> Floats:
    """Of each row."""
    lengths: Floats = np.einsum("ij,ij->i", X, X)
    return lengths


def is_constant(low: Floats, high: Floats) -> Mask:
    """For columns with these ends: whether only rounding tells their values apart."""
    return high - low <= 4 * EPS * np.maximum(high, -low)


def unique_rows(X: Floats) -> tuple[Indices, Indices]:
    """Each row's number among the distinct ones, and their counts. np.unique is 4 times slower."""
    order = np.lexsort(X.T)
    is_new = np.append(True, (np.diff(X[order], axis=0) != 0).any(axis=1))
    spot = np.empty(len(X), dtype=np.intp)
    spot[order] = np.cumsum(is_new) - 1
    return spot, np.bincount(spot)


def exp_or_zero(exponents: Floats, lowest: float = -300.0) -> Floats:
    """exp in place, and 0 where products of results would be subnormal and so very slow."""
    if exponents.min(initial=0.0) >= lowest:
        return np.exp(exponents, out=exponents)
    kept = exponents > lowest
    np.maximum(exponents, lowest, out=exponents)
    np.exp(exponents, out=exponents)
    exponents *= kept
    return exponents
