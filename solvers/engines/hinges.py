"""A sum of hinges, which is the loss of every method whose dual has a box."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats, Indices

_DUST = 1e-9  # of a multiplier's limit


@dataclass(frozen=True, eq=False)
class Hinges:
    """Σ max(0, slopesₖ·(targetsₖ − f(x))), where x is the point rowsₖ. A point may have two."""

    slopes: Floats
    targets: Floats
    rows: Indices

    @staticmethod
    def of_labels(y: Floats) -> "Hinges":
        """Σ max(0, 1 − yᵢf(xᵢ))."""
        return Hinges(y, y, np.arange(len(y)))

    def weighted(self, weights: Floats) -> "Hinges":
        """The same corners, with slopes as steep as their points' weights."""
        return Hinges(np.sign(self.slopes) * self.at_rows(weights), self.targets, self.rows)

    def at_rows(self, matrix: Floats) -> Floats:
        """From one row a point to one row a hinge."""
        return matrix if len(matrix) == len(self.rows) else matrix[self.rows]

    def per_point(self, amounts: Floats) -> Floats:
        """From one number a hinge to their sum for each point."""
        return np.asarray(np.bincount(self.rows, amounts), dtype=np.float64)

    def size(self, offset: bool) -> float:
        """How far f has to reach, which sets the scale of every tolerance. It is 1 for labels."""
        return float(np.ptp(self.targets) / 2 if offset else np.abs(self.targets).max()) or 1.0

    def central_shift(
        self, values: Floats, shares: Floats, rounding: float, among: Indices | slice = slice(None)
    ) -> float:
        """The shift of b to the middle of the interval of optimal offsets, if there is one.

        `shares` are the optimal multipliers over their limits. One strictly inside fixes b. Only
        the hinges `among` have this offset.
        """
        shares = shares[among]
        is_full = shares > 1 - _DUST
        if np.count_nonzero(shares > _DUST) > np.count_nonzero(is_full):
            return 0.0
        residual = (self.targets - self.at_rows(values))[among]
        is_floor = is_full == (self.slopes[among] < 0)
        if is_floor.all() or not is_floor.any():
            return 0.0
        low, high = float(residual[is_floor].max()), float(residual[~is_floor].min())
        return 0.5 * (low + high) if high - low > 4 * rounding else 0.0


@dataclass(frozen=True, eq=False)
class Active:
    """For each point, the slope of a hinge whose corner it was on, or 0."""

    slopes: Floats
