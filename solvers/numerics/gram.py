"""The Gram matrix of a problem's points, touched only where a solver needs it."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from marginlab.solvers.arrays import (
    EPS,
    Floats,
    Indices,
    Mask,
    Progress,
    squared_lengths,
    unwatched,
)
from marginlab.solvers.kernels import Kernel
from marginlab.solvers.numerics import sums
from marginlab.solvers.numerics.basis import Basis
from marginlab.solvers.numerics.fast_sums import FastSum
from marginlab.solvers.numerics.kept_factor import KeptFactor
from marginlab.solvers.numerics.markov_grid import MarkovGrid
from marginlab.solvers.numerics.moved_sum import MovedSum
from marginlab.solvers.numerics.woodbury import Woodbury

ROUNDING = 4 * EPS  # of a sum of kernel values, relative to Σ|cᵢ| times the largest
_CACHE_ENTRIES = 16_000_000
_READ_COST = 0.04  # of a stored entry, in evaluations of the kernel
_IN_CACHE = 30_000  # entries that are copied at a time
_FEW_ROWS = 15  # no fast sum beats computing this many
_LARGEST_KEPT = 20_000  # points whose fast sum is shelved
_SHELF_SIZE = 2  # the window fits a model and a pinned one in turn


class CacheKey:
    """A claim to a shelved Gram matrix. It can be used once, and is void after pickling."""


# Solutions hold only keys, so keeping many of them does not keep many matrices.
_shelf: "WeakKeyDictionary[CacheKey, KernelGram]" = WeakKeyDictionary()


class FeatureGram:
    """K = ΦΦ' for explicit features."""

    def __init__(self, basis: Basis) -> None:
        self.basis, self.phi = basis, basis.F[:, basis.first :] / basis.costs[basis.first :]
        self.largest = float(squared_lengths(self.phi).max())  # entry

    def block(self, which: Indices) -> Floats:
        """K[which, which]."""
        rows = self.phi[which]
        return rows @ rows.T


class KernelGram:
    """Rows are computed on demand and kept in a bounded cache, unless a fast sum is cheaper."""

    def __init__(self, kernel: Kernel, X: Floats, progress: Progress) -> None:
        self.kernel, self.X, self._progress = kernel, np.asfortranarray(X), progress
        self.largest = float(kernel.diagonal(self.X).max())  # entry
        n = len(self.X)
        self._setup_share = 1 / 3  # of the fast sum's set-up, charged to its first use
        self._reuse = 2.0  # how often a stored row is expected to serve
        self._block, self._block_points = np.empty((0, 0)), np.empty(0, dtype=np.intp)
        self._rows, self._row_points = np.empty((0, n)), np.empty(0, dtype=np.intp)
        self._capacity = min(n, _CACHE_ENTRIES // n)
        self._slot = np.full(n, -1, dtype=np.intp)
        self.preconditioner: Woodbury | MarkovGrid | None = None  # shelved with the rest
        self.factor = KeptFactor()  # of a large block, likewise

    @cached_property
    def _fast_sum(self) -> FastSum | MovedSum | None:
        return sums.fast_sum(self.kernel, self.X) if len(self.X) > 300 else None

    @cached_property
    def _fresh_rows(self) -> sums.Rows:
        return sums.Rows(self.kernel, self.X)

    @property
    def product_cost(self) -> float:
        """Of one of many products with all of K, in evaluations of the kernel."""
        n = len(self.X)
        direct = n * n * (_READ_COST if self._capacity == n else 1.0)
        return min(direct, self._fast_sum.cost) if self._fast_sum else direct

    def shelve(self) -> CacheKey:
        """Leave the cached entries for the next fit. This object must not be used again."""
        key, self._progress = CacheKey(), unwatched
        if len(self.X) > _LARGEST_KEPT or self._setup_share:  # too large to hold, or never set up
            self._fast_sum = None
        if self.preconditioner and self.preconditioner.size > _CACHE_ENTRIES // 2:
            self.preconditioner = None
        for old in list(_shelf)[: 1 - _SHELF_SIZE]:
            _shelf.pop(old, None)
        _shelf[key] = self
        return key

    def fill(self) -> None:
        """Cache all of K, which must be small, at half the cost of its rows."""
        self._rows = sums.symmetric(self.kernel, self.X, self._progress)
        self._slot, self._row_points = np.arange(len(self.X)), np.arange(len(self.X))

    def block(self, which: Indices) -> Floats:
        """K[which, which], which must not be changed. Entries of the last block are reused."""
        if (
            len(which) == len(self._row_points) == len(self.X)
            and (np.diff(which) == 1).all()
            and (which == self._slot).all()
        ):
            return self._rows
        place = np.full(len(self.X) + 1, -1)
        place[self._block_points] = np.arange(len(self._block_points))
        place = place[which]
        if len(place) == len(self._block) and (place == np.arange(len(place))).all():
            return self._block
        new = np.flatnonzero(place < 0)
        is_cheap = len(which) < 40 or sums.has_products(self.kernel, self.X)  # beside copying it
        if is_cheap or 2 * len(new) > len(which):
            block = self._fresh_block(which)
        else:
            points = self.X[which]
            block = np.empty((len(which), len(which)))
            for part in sums.blocks(len(which), len(which), _IN_CACHE):
                self._block[place[part]].take(place, axis=1, out=block[part], mode="wrap")
            block[new] = rows = sums.matrix(self.kernel, points[new], points, self._progress)
            block[:, new] = rows.T
        self._block, self._block_points = block, which
        return block

    def _fresh_block(self, which: Indices) -> Floats:
        if (slots := self._slot[which]).min() >= 0:
            return self._rows.take(slots[:, None] * len(self.X) + which)
        return sums.symmetric(self.kernel, self.X[which], self._progress)

    def times(self, which: Indices, c: Floats) -> Floats:
        """K[:, which] @ c."""
        n = len(self.X)
        missing = which[self._slot[which] < 0]
        fits = len(which) <= self._capacity
        by_rows = len(missing) / self._reuse + len(which) * _READ_COST if fits else len(which)
        fast = self._fast_sum if by_rows > _FEW_ROWS else None
        if fast and fast.cost + self._setup_share * fast.setup_cost < n * by_rows:
            self._setup_share = 0.0
            self._progress(0.0)
            return fast.times(np.bincount(which, c, n).astype(np.float64, copy=False))
        if not fits:
            return sums.at(self.kernel, self.X[which], c, self.X, self._progress)
        if len(self._row_points) + len(missing) > self._capacity:
            self._slot[:], self._row_points, missing = -1, missing[:0], which
        self._store(missing)
        slots, used = self._slot[which], len(self._row_points)
        if 4 * len(which) < used:
            return c @ self._rows[slots]
        spread = np.zeros(used)
        spread[slots] = c
        return spread @ self._rows[:used]

    def _store(self, missing: Indices) -> None:
        if not len(missing):
            return
        if not len(self._rows):  # memory is only committed as it is written
            self._rows = np.empty((self._capacity, len(self.X)))
        used = len(self._row_points)
        rows = self._rows[used : used + len(missing)]
        for block, found in self._fresh_rows.blocks(self.X[missing], self._progress):
            rows[block] = found
        self._slot[missing] = np.arange(used, used + len(missing))
        self._row_points = np.append(self._row_points, missing)

    def inherit(self, key: CacheKey, origin: Indices, kept: Mask) -> None:
        """Take over shelved entries between the `kept` points, whose old indices are `origin`."""
        if (earlier := _shelf.pop(key, None)) is None:
            return
        now = np.full(len(earlier.X) + 1, -1)
        now[origin[kept]] = np.flatnonzero(kept)
        self._block, self._block_points = earlier._block, now[earlier._block_points]
        self.factor = earlier.factor
        self.factor.points = now[self.factor.points]
        changed = np.flatnonzero(~kept)
        if len(changed) > 16 or not np.array_equal(now[:-1] == np.arange(len(now) - 1), kept):
            return
        self._reuse = 30.0  # a drag or a slider: more fits will follow
        self._rows, self._row_points = earlier._rows, now[earlier._row_points]
        valid = np.flatnonzero(self._row_points >= 0)
        self._slot[self._row_points[valid]] = valid
        if len(changed):
            columns = self.kernel(self.X[self._row_points], self.X[changed])
            self._rows[: len(columns), changed] = columns
        if fast := earlier._fast_sum:
            first = (fast.fast, fast.anchor) if isinstance(fast, MovedSum) else (fast, earlier.X)
            if not (moved := MovedSum(*first, self.kernel, self.X)).is_worn:
                self._fast_sum, self._setup_share = moved, 0.0
        if earlier.preconditioner and earlier.preconditioner.follow(changed, self.X[changed]):
            self.preconditioner = earlier.preconditioner
