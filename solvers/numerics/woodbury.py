"""An approximate inverse of K + D, for a diagonal D, that can follow a drag.

With K ≈ LL' + diag(rest) and S = (D + rest)⁻¹, Woodbury's identity gives

    (K + D)⁻¹ ≈ S − SL(I + L'SL)⁻¹L'S.

When a few points move, or a few entries of D change, only their terms of L'SL are replaced.
"""

from functools import cached_property

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Progress, squared_lengths
from marginlab.solvers.kernels import Kernel
from marginlab.solvers.numerics import linalg, sums

# The factor by which an entry of S may be out of date. At a low rank, bringing L'SL up to date
# costs less than the products with K that it saves.
_DRIFT, _DRIFT_AT_LOW_RANK, _LOW_RANK = 1.3, 1.001, 200
_MOST_PATCHES = 200  # before L'SL is summed afresh, as taking terms out loses digits


class Woodbury:
    def __init__(self, kernel: Kernel, X: Floats, L: Floats, rest: Floats) -> None:
        self._kernel, self.L, self.rest = kernel, L, rest
        self.size, self.rank = L.size, L.shape[1]
        pivots = np.argpartition(rest, L.shape[1] - 1)[: L.shape[1]]  # where LL' is K itself
        self._pivots, self._pivot_rows = X[pivots], L[pivots]
        self._S, self._core = np.zeros(len(L)), np.eye(L.shape[1])
        self._patches = _MOST_PATCHES
        self._factor: Floats | None = None

    def __call__(self, right: Floats) -> Floats:
        assert self._factor is not None
        S, L = self._S, self.L
        return S * (right - L @ linalg.solve(self._factor, (S * right) @ L))

    def adapt(self, diagonal: Floats, progress: Progress) -> None:
        """Make it the inverse for this D."""
        wanted = 1.0 / (diagonal + self.rest)
        drift = _DRIFT if self.L.shape[1] > _LOW_RANK else _DRIFT_AT_LOW_RANK
        stale = np.flatnonzero((wanted > drift * self._S) | (drift * wanted < self._S))
        if not len(stale) and self._factor is not None:
            return
        if 4 * len(stale) < len(wanted) and self._patches < _MOST_PATCHES:
            self._weigh(stale, wanted[stale])
        else:
            self._S, self._core, self._patches = wanted, np.eye(len(self._core)), 0
            for block in sums.blocks(len(self.L), self.L.shape[1], 1_000_000):
                progress(0.0)
                rows = self.L[block] * np.sqrt(wanted[block, None])
                self._core += rows.T @ rows
        self._factor = linalg.cholesky(self._core.copy())
        if self._factor is None:
            raise np.linalg.LinAlgError("the low-rank factor is not definite")

    def follow(self, which: Indices, to: Floats) -> bool:
        """Give these points the rows of L that reproduce their kernel values at the pivots."""
        self._weigh(which, np.zeros(len(which)))
        self.L[which] = rows = self._kernel(to, self._pivots) @ self._from_pivots
        self.rest[which] = np.maximum(self._kernel.diagonal(to) - squared_lengths(rows), 0.0)
        return True

    @cached_property
    def _from_pivots(self) -> Floats:
        return np.asarray(np.linalg.pinv(self._pivot_rows.T), dtype=np.float64)

    def _weigh(self, which: Indices, S: Floats) -> None:
        rows = self.L[which]
        self._core += rows.T @ (rows * (S - self._S[which])[:, None])
        self._S[which], self._factor, self._patches = S, None, self._patches + 1
