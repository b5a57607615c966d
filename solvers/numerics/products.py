"""The Gaussian kernel on many columns, through one matrix product.

In units of √2·σ, the exponent is −‖x − z‖² = 2x·z − ‖x‖² − ‖z‖². Its rounding grows with
‖x‖² + ‖z‖², so the points are centred first, and the few entries that would still lose digits,
those of close pairs far from the centre, come from their differences.
"""

import numpy as np

from marginlab.solvers.arrays import EPS, Floats, exp_or_zero, squared_lengths

FEWEST_COLUMNS = 5  # below this, differences are as quick
_MOST_LOST = 7.0  # k·(‖x‖² + ‖z‖²): an entry's error, in units of the rounding of 1
_SAFE = 3.0  # where ‖x‖² is no more than this, no z can lose more than that


class GaussianProducts:
    """k(·, z) for each row of Z."""

    def __init__(self, sigma: float, Z: Floats) -> None:
        self._Z, self._unit = Z, 0.5**0.5 / sigma
        sample = np.sort(Z[:: len(Z) // 32 + 1], axis=0)
        self._centre = sample[len(sample) // 4 : len(sample) - len(sample) // 4].mean(axis=0)
        centred, self._squares = self._centred(Z)
        self._right = np.vstack([2 * centred.T, np.full(len(Z), -1.0), -self._squares])

    def __call__(self, X: Floats) -> Floats:
        centred, squares = self._centred(X)
        exponents = np.column_stack([centred, squares, np.ones(len(X))]) @ self._right
        if len(far := np.flatnonzero(~(squares <= _SAFE))):
            # Beside a row's own square, a z that is close enough to matter has at most (√ + 2)².
            sizes = squares[far] + np.square(np.sqrt(squares[far]) + 2)
            limits = np.log(_MOST_LOST / sizes) - 4 * X.shape[1] * EPS * sizes
            rows, columns = np.nonzero(~(exponents[far] <= limits[:, None]))
            differences = (X[far[rows]] - self._Z[columns]) * self._unit
            exponents[far[rows], columns] = -squared_lengths(differences)
        return exp_or_zero(exponents)

    def _centred(self, X: Floats) -> tuple[Floats, Floats]:
        centred = (X - self._centre) * self._unit
        return centred, squared_lengths(centred)
