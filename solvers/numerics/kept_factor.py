"""A Cholesky factor of K + ridge·I on a set of points, mended as a few of them come and go.

With K = R'R, taking a point out leaves the outer product of its row of R over, and a QR step
folds that into the other rows. A new point gets a column at the end. Either costs n², not n³.
"""

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats, Indices, Progress
from marginlab.solvers.numerics import linalg

_PANEL = 8  # columns that the QR step takes at once
_RIDGE_DRIFT = 30.0  # the factor by which the ridge may be out of date


class KeptFactor:
    """R has spare slots, where it is the identity, so that it is never copied."""

    def __init__(self) -> None:
        self.points = np.empty(0, dtype=np.intp)  # of the slots used so far; −1 where one has gone
        self._R, self._ridge = np.empty((0, 0)), 0.0
        self._slots = self.points

    def take_up(self, K: Floats, points: Indices, ridge: float, progress: Progress) -> bool:
        """Become the factor of K, whose points are distinct. False if it is not definite."""
        is_recent = self._ridge / _RIDGE_DRIFT < ridge < self._ridge * _RIDGE_DRIFT
        return (is_recent and self._mend(K, points)) or self._renew(K, points, ridge, progress)

    def solve(self, right: Floats) -> Floats:
        """(K + ridge·I)⁻¹ times a matrix."""
        padded = np.zeros((len(self._R), right.shape[1]), order="F")
        padded[self._slots] = right
        return linalg.solve(self._R, padded, lower=False)[self._slots]

    def _renew(self, K: Floats, points: Indices, ridge: float, progress: Progress) -> bool:
        n, self.points, self._ridge = len(points), points[:0], 0.0
        factor = linalg.cholesky(linalg.add_to_diagonal(K.copy(), ridge), progress)
        if factor is None:
            return False
        self._R = np.eye(n + n // 16, order="F")
        self._R[:n, :n] = np.triu(factor.T)
        self.points, self._slots, self._ridge = points.copy(), np.arange(n), ridge
        return True

    def _mend(self, K: Floats, points: Indices) -> bool:
        slot_of = np.full(max(points.max(), self.points.max()) + 2, -1)
        slot_of[self.points] = np.arange(len(self.points))
        slots = slot_of[points]
        is_new = slots < 0
        is_gone = np.bincount(slots[~is_new], minlength=len(self.points))[self._slots] == 0
        if len(self.points) + is_new.sum() > len(self._R) or 8 * is_gone.sum() > len(points):
            return False
        self._take_out(self._slots[is_gone])
        return self._append(K, points, slots)

    def _take_out(self, gone: Indices) -> None:
        if len(gone):
            R, rows = self._R, self._R[gone]
            R[gone], R[:, gone], rows[:, gone] = 0.0, 0.0, 0.0
            R[gone, gone], self.points[gone] = 1.0, -1
            scipy.linalg.lapack.dtpqrt(0, _PANEL, R, rows, overwrite_a=1)

    def _append(self, K: Floats, points: Indices, slots: Indices) -> bool:
        """Gives a slot to each point that has none, which is −1."""
        R, used = self._R, len(self.points)
        old, new = np.flatnonzero(slots >= 0), np.flatnonzero(slots < 0)
        slots[new] = fresh = np.arange(used, used + len(new))
        self.points, self._slots = np.append(self.points, points[new]), slots
        if not len(new):
            return True
        columns = np.zeros((len(R), len(new)), order="F")
        columns[slots[old]] = K[np.ix_(old, new)]
        columns = scipy.linalg.blas.dtrsm(1.0, R, columns, trans_a=1)[:used]
        corner = K[np.ix_(new, new)] - columns.T @ columns
        if (factor := linalg.cholesky(linalg.add_to_diagonal(corner, self._ridge))) is None:
            return False
        R[:used, fresh], R[np.ix_(fresh, fresh)] = columns, np.triu(factor.T)
        return True
