"""A fast sum that outlives a drag: the few points that have moved are summed directly."""

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.kernels import Kernel
from marginlab.solvers.numerics import sums
from marginlab.solvers.numerics.fast_sums import FastSum

_MOST_MOVED = 12


class MovedSum:
    """Kc for the points X, from a sum that was set up when they were at `anchor`."""

    setup_cost = 0.0

    def __init__(self, fast: FastSum, anchor: Floats, kernel: Kernel, X: Floats) -> None:
        self.fast, self.anchor, self.cost = fast, anchor, fast.cost
        self._moved = np.flatnonzero((anchor != X).any(axis=1))
        self.is_worn = len(self._moved) > _MOST_MOVED  # a new sum would now be quicker
        self._rows = sums.matrix(kernel, X[self._moved[:_MOST_MOVED]], X)

    def times(self, c: Floats) -> Floats:
        still = c.copy()
        still[self._moved] = 0.0
        values: Floats = self.fast.times(still) + np.dot(c[self._moved], self._rows)
        values[self._moved] = self._rows @ c
        return values
