"""An earlier solution, matched point by point to the present points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marginlab.solvers.arrays import Floats, Indices, Mask
from marginlab.solvers.numerics import linalg
from marginlab.solvers.numerics.basis import ROUNDING, Basis
from marginlab.solvers.solution import Solution
from marginlab.solvers.space import Space


@dataclass(frozen=True, eq=False)
class WarmStart:
    """It only ever suggests where to begin: no answer is accepted on its word."""

    fit: Solution
    space: Space  # the present one, as X is
    X: Floats
    origin: Indices  # each point's index in `fit`, or −1 for a new or relabelled point
    kept: Mask  # the points that are exactly as they were

    @staticmethod
    def of(fit: Solution | None, space: Space, X: Floats, y: Floats) -> "WarmStart | None":
        if fit is None or fit.X.shape[1] != X.shape[1]:
            return None
        if fit.status not in ("optimal", "not-separable"):
            return None
        return WarmStart(fit, space, X, *_match(fit.X, fit.y, X, y))

    @cached_property
    def values(self) -> Floats | None:
        """The earlier f at the present points."""
        if not self.fit.has_fit:
            return None
        values = self.fit.values[self.origin]
        if not self.kept.all():
            values[~self.kept] = self.fit.decision(self.X[~self.kept])
        return values if np.isfinite(values).all() else None

    def carried(self, earlier: Floats) -> Floats:
        """Numbers that belonged to the earlier points, with 0 for new points."""
        return np.where(self.origin >= 0, earlier[self.origin], 0.0)

    @property
    def same_kernel(self) -> bool:
        """Whether k(x, z) is the same function as before."""
        old, new = self.fit.space, self.space
        same_units = (old.scale == new.scale).all() and (old.centre == new.centre).all()
        return old.kernel == new.kernel and bool(same_units)

    def z(self, basis: Basis) -> Floats | None:
        """The weights in this basis that come nearest to the earlier fit."""
        if self.values is None or (self.fit.method.penalty == "l1") != basis.is_l1:
            return None
        if not basis.is_l1:
            factor = linalg.normal_factor(basis.F, ROUNDING * len(basis.F), 0.0)
            return None if factor is None else linalg.solve(factor, self.values @ basis.F)
        w, first = self.fit.fitted_w, basis.first  # its zeros must stay exact
        if w is None or len(w) != len(basis.costs) - first:
            return None
        z = np.append(np.zeros(first), w / basis.costs[first:])
        z[:first] = np.mean(self.values - basis.F @ z)
        return z


def _match(old_X: Floats, old_y: Floats, X: Floats, y: Floats) -> tuple[Indices, Mask]:
    if len(old_y) != len(y):
        origin = _find(old_X, old_y, X, y)
        return origin, origin >= 0
    kept = old_y == y
    origin = np.where(kept, np.arange(len(y)), -1)
    for axis in range(X.shape[1]):
        kept &= old_X[:, axis] == X[:, axis]
    if np.count_nonzero(kept) < 0.9 * len(y):  # the points may have been put in another order
        found = _find(old_X, old_y, X, y)
        if np.count_nonzero(found >= 0) > np.count_nonzero(kept):
            return found, found >= 0
    return origin, kept


def _find(old_X: Floats, old_y: Floats, X: Floats, y: Floats) -> Indices:
    """For each point a distinct identical earlier one, or −1."""
    old_keys, keys = _keys(old_X, old_y), _keys(X, y)
    old_order, order = np.argsort(old_keys), np.argsort(keys)
    keys = keys[order]
    repeat = np.arange(len(y)) - np.searchsorted(keys, keys)
    place = np.searchsorted(old_keys[old_order], keys) + repeat
    origin = np.empty(len(y), dtype=np.intp)
    origin[order] = np.where(place < len(old_y), old_order.take(place, mode="clip"), -1)
    same = old_y[origin] == y
    for axis in range(X.shape[1]):
        same &= old_X[origin, axis] == X[:, axis]
    return np.where(same, origin, -1)


def _keys(X: Floats, y: Floats) -> np.ndarray:
    """A hash of each point's bits."""
    keys = y.view(np.uint64)
    for column in X.T:
        keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        keys += column.view(np.uint64)
    return keys
