"""Means of random trials, with how far they can be trusted."""

import math
from typing import NamedTuple

import numpy as np

from marginlab.solvers.arrays import Floats

ERRORS_IN_A_BAR = 2  # standard errors, so a bar holds the true mean about 19 times in 20


class Estimate(NamedTuple):
    mean: float
    error: float = 0.0  # half the length of its error bar; NaN after a single trial

    @staticmethod
    def of(trials: Floats) -> "Estimate":
        means, errors = running_mean(trials)
        return Estimate(float(means[-1]), float(errors[-1]))


def running_mean(trials: Floats) -> tuple[Floats, Floats]:
    """The mean of the first k trials, and half the length of its error bar, for every k."""
    counts, centred = np.arange(1.0, len(trials) + 1), trials - trials[0]
    means = np.cumsum(centred) / counts
    variances = np.maximum(np.cumsum(centred**2) / counts - means**2, 0.0)
    errors = ERRORS_IN_A_BAR * np.sqrt(variances / np.append(math.nan, counts[:-1]))
    return means + trials[0], errors
