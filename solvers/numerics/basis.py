"""Explicit features in a basis that is well conditioned wherever the points lie.

The monomials of raw coordinates can differ by fifty orders of magnitude and be parallel to
rounding. Here f = Fz for features F of size about 1, and all the scale is in a diagonal penalty:
‖w‖₂² = Σ (costⱼ zⱼ)², or ‖w‖₁ = Σ costⱼ |zⱼ|. The model is unchanged.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from marginlab.solvers import monomials
from marginlab.solvers.arrays import EPS, Floats, Indices, is_constant, squared_lengths
from marginlab.solvers.kernels import Kernel, Series
from marginlab.solvers.losses import Penalty
from marginlab.solvers.numerics import linalg, recentring

_MAX_ENTRIES = 40_000_000
_MAX_KERNEL_FEATURES = 500  # beyond this a polynomial kernel is cheaper as a kernel
_MAX_RECENTRED = 70  # features
_HARMLESS_GROWTH = 1e5  # of rounding, from expanding about the origin and not the centre
ROUNDING = 16 * EPS  # of a value, relative to the terms summed


@dataclass(frozen=True, eq=False)
class Basis:
    """The monomials of (inputs − centre)/scale, or mixtures of them."""

    first: int  # the first penalised column: 1 with an offset, else 0
    is_l1: bool
    centre: Floats
    scale: Floats
    degree: int
    F: Floats  # with an offset, its first column is all ones
    costs: Floats  # 0 for the offset
    used: Indices  # the monomials that the features are made of
    mixing: Floats | None = None  # those monomials' weights from z, where they are not z itself
    to_w: Floats | None = None  # w from the penalised part of z, where it is not costs · z
    term_sizes: Floats | None = None  # where an entry of F is a sum

    @cached_property
    def sizes(self) -> Floats:
        """The size of the terms in each entry of F, to which its rounding is relative."""
        return np.abs(self.F) if self.term_sizes is None else self.term_sizes

    @property
    def sum_rounding(self) -> float:
        """Of a sum over the points, relative to the terms summed."""
        return ROUNDING + EPS * math.sqrt(len(self.F))

    def penalty(self, z: Floats) -> float:
        """R(w)."""
        weights = self.costs * z
        return float(np.abs(weights).sum() if self.is_l1 else 0.5 * (weights @ weights))

    def weights(self, z: Floats) -> Floats:
        """w, on the kernel's own features."""
        w = (self.costs * z)[self.first :]
        return (w if self.to_w is None else self.to_w @ w) + 0.0  # no negative zeros

    def monomial_weights(self, z: Floats) -> Floats:
        """f as weights on all the monomials of (inputs − centre)/scale."""
        weights = np.zeros(monomials.count(len(self.centre), self.degree))
        weights[self.used] = z if self.mixing is None else self.mixing @ z
        return weights

    def simple_correction(
        self, dual: Floats, residual: Floats, mobility: Floats, diagonal: Floats
    ) -> tuple[float, float]:
        """A quicker, larger ρ² than `correction`'s: the points move only to balance the offset."""
        most, first = np.abs(residual) + self.sum_rounding * (np.abs(dual) @ self.sizes), self.first
        of_offset, left, l2_diagonal = 0.0, residual[first:], diagonal[first:]
        if first:
            total = mobility.sum()
            of_offset, most = most[0] ** 2 / total, most + most[0] / total * (mobility @ self.sizes)
        most = most[first:]
        return float(left @ (left / l2_diagonal)), float(of_offset + most @ (most / l2_diagonal))

    def correction(
        self, dual: Floats, residual: Floats, mobility: Floats, diagonal: Floats, ignored: Indices
    ) -> tuple[float, float]:
        """How far a dual point must move to cancel the residual r of F'·dual: ρ² = r'M⁻¹r.

        M = F'·diag(mobility)·F + diag(diagonal). Point i then moves by at most ρ√mobilityᵢ, and the
        target of column j by at most ρ√diagonalⱼ. Gives ρ² as it is computed, and the most that it
        can be for the exact F, which is infinite where rounding may hide a direction of F.
        """
        counts = self.sizes.any(axis=0) | (diagonal > 0)
        counts[ignored] = False
        columns = slice(None) if counts.all() else counts
        movable = mobility.nonzero()[0]
        roots = np.sqrt(mobility[movable, None])
        A, sizes = self.F[movable][:, columns] * roots, self.sizes[movable][:, columns] * roots
        if not (width := A.shape[1]):
            return 0.0, 0.0
        if (factor := linalg.normal_factor(A, diagonal[columns], 1e-6)) is None:
            factor = linalg.triangle(np.vstack([A, np.diag(np.sqrt(diagonal[columns]))])).T
        inverse, is_singular = scipy.linalg.lapack.dtrtri(factor, lower=1)
        inverse *= np.tri(width)
        blur = np.abs(inverse) @ (ROUNDING * np.sqrt(squared_lengths(sizes.T)))
        if is_singular or not blur @ blur < 0.25:
            return math.inf, math.inf
        computed = inverse @ residual[columns]
        error = self.sum_rounding * (np.abs(dual) @ self.sizes)
        most = 2 * (np.abs(computed) + np.abs(inverse) @ error[columns])
        return float(computed @ computed), float(most @ most)


def is_affordable(kernel: Kernel, n: int, dimensions: int) -> bool:
    """Whether a problem is better solved on its features than through its kernel."""
    if not isinstance(kernel, Series):
        return False
    count = monomials.count(dimensions, kernel.degree)
    fits = count * max(n, dimensions if count > dimensions + 1 else 1) <= _MAX_ENTRIES
    return fits and (kernel.explicit or count <= _MAX_KERNEL_FEATURES)


def basis_of(
    kernel: Kernel, inputs: Floats, offset: bool, penalty: Penalty, is_rounded: bool = False
) -> Basis:
    """`is_rounded` says that the inputs were computed, so that centring them loses digits."""
    assert isinstance(kernel, Series)
    degree, columns, is_l1 = kernel.degree, np.ascontiguousarray(inputs.T), penalty == "l1"
    weights, low, high = kernel.weights(len(columns)), columns.min(axis=1), columns.max(axis=1)
    may_rotate = not is_l1 and len(weights) <= _MAX_RECENTRED  # ‖w‖₁ allows no rotation
    if (is_flat := is_constant(low, high) & (low < high)).any():
        inputs, high = np.where(is_flat, low, inputs), np.where(is_flat, low, high)
    if degree == 1 and offset:
        sample = np.sort(inputs[:: len(inputs) // 64 + 1], axis=0)
        centre = sample[len(sample) // 2]  # unlike the middle, the median stays among the points
        reach = np.maximum(high - centre, centre - low)
        basis = _plain(inputs, weights, degree, offset, is_l1, centre, reach)
    elif may_rotate and _growth(degree, low, high) > math.log(_HARMLESS_GROWTH):
        basis = _recentred(inputs, weights, degree, offset, *recentring.frame(low, high))
    else:
        reach = np.maximum(high, -low)
        basis = _plain(inputs, weights, degree, offset, is_l1, np.zeros(len(low)), reach)
    if is_rounded and basis.centre.any():
        local = (np.abs(inputs - basis.centre) + np.abs(basis.centre) * (high > low)) / basis.scale
        sizes = monomials.evaluate(local, degree)[:, basis.used]
        basis = replace(
            basis, term_sizes=sizes if basis.mixing is None else sizes @ np.abs(basis.mixing)
        )
    costs = basis.costs[basis.first :]
    if not ((costs > 1e-140) & (costs < 1e140)).all():
        raise OverflowError
    is_wide = basis.F.shape[1] > max(len(inputs) + 1, _MAX_KERNEL_FEATURES)
    return _narrowed(basis) if is_wide and not is_l1 else basis


def _growth(degree: int, low: Floats, high: Floats) -> float:
    """The logarithm of how much rounding grows when monomials on a box are taken about 0."""
    spread = high > low
    distance = (np.abs(high + low)[spread] / (high - low)[spread]).max(initial=0.0)
    return degree * math.log1p(2 * distance)


def _plain(
    inputs: Floats,
    weights: Floats,
    degree: int,
    offset: bool,
    is_l1: bool,
    centre: Floats,
    reach: Floats,
) -> Basis:
    """Each feature is one monomial, rescaled."""
    scale = np.where(reach > 0, reach, 1.0)
    F = monomials.evaluate((inputs - centre) / scale, degree)
    costs = 1.0 / (np.sqrt(weights) * monomials.evaluate(scale[None], degree)[0])
    wanted = weights > 0
    if offset:
        wanted[0], costs[0] = True, 0.0
    used = np.flatnonzero(wanted)
    F = F if len(used) == len(wanted) else F.T[used].T
    return Basis(int(offset), is_l1, centre, scale, degree, F, costs[used], used)


def _recentred(
    inputs: Floats, weights: Floats, degree: int, offset: bool, centre: Floats, scale: Floats
) -> Basis:
    """Each feature is a monomial about the centre of the points, plus a little of the others."""
    mixing, costs, to_w = recentring.rotate(
        tuple(centre), tuple(scale), degree, tuple(weights), offset
    )
    local = monomials.evaluate((inputs - centre) / scale, degree)
    F, sizes = (mixing.T @ local.T).T, (np.abs(mixing.T) @ np.abs(local.T)).T
    used = np.arange(len(weights))
    return Basis(int(offset), False, centre, scale, degree, F, costs, used, mixing, to_w, sizes)


def _narrowed(basis: Basis) -> Basis:
    """With more features than points, w lies in the span of the points."""
    first = basis.first
    raw = basis.F[:, first:] / basis.costs[first:]
    span, triangle = np.linalg.qr(raw.T)
    reach = float(np.abs(triangle).max()) or 1.0
    mixing = np.zeros((basis.F.shape[1], first + span.shape[1]))
    mixing[0, 0] = first
    mixing[first:, first:] = span / basis.costs[first:, None] / reach
    costs = np.append(np.zeros(first), np.full(span.shape[1], 1.0 / reach))
    F = basis.F @ mixing
    lengths = np.sqrt(squared_lengths(basis.sizes[:, first:] / basis.costs[first:])) / reach
    sizes = np.where(costs > 0, lengths[:, None], 1.0)  # the span is only right to these
    return replace(basis, F=F, costs=costs, mixing=mixing, to_w=span, term_sizes=sizes)
