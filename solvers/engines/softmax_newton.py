"""Newton's method for several functions that share one cross-entropy, with its duality gap.

Arrays have a column for each class. At point i the loss has the slope −vᵢ(Y − p)ᵢ/ln 2 and the
curvature Wᵢ = vᵢ(diag pᵢ − pᵢpᵢ')/ln 2.

A Newton step Δf also gives a dual point: the chances qᵢⱼ = pᵢⱼ(1 + Δfᵢⱼ − pᵢ·Δfᵢ), which are
feasible if no |Δf| is above ½. As KL(q‖p) ≤ χ²(q‖p), the gap is then at most the step's
decrement, Δ'HΔ.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from marginlab.solvers.arrays import EPS, Floats, Mask, Progress
from marginlab.solvers.engines.line_search import search
from marginlab.solvers.numerics import gram, linalg, lowrank, sums
from marginlab.solvers.numerics.basis import Basis
from marginlab.solvers.numerics.gram import KernelGram

_MAX_STEPS = 200
_GOOD_ENOUGH = 1e-18  # a gap of this share of the objective leaves f right to about nine digits
_LEAST_PIVOT = 1e-13
_MAX_DENSE = 2000  # points
_FACTOR_WEIGHTS = 1500  # of all the classes, in the preconditioner


@dataclass(frozen=True, eq=False)
class CrossEntropy:
    Y: Mask  # (n, c), one-hot
    weights: Floats  # (n,)
    reg_lambda: float
    progress: Progress

    def __call__(self, f: Floats) -> float:
        own = f[self.Y]
        rivals = np.where(self.Y, -np.inf, f - own[:, None])
        top = np.maximum(rivals.max(axis=1), 0.0)  # log1p keeps the digits of a tiny loss
        rest = np.exp(rivals - top[:, None]).sum(axis=1) + np.expm1(-top)
        return float(self.weights @ (top + np.log1p(rest))) / math.log(2)

    def derivatives(self, f: Floats) -> tuple[Floats, Floats]:
        """The chances p, and minus the slope."""
        p: Floats = scipy.special.softmax(f, axis=1)
        wrong = np.where(self.Y, 0.0, p)
        slopes = self.Y * wrong.sum(axis=1, keepdims=True) - wrong
        return p, slopes * self.weights[:, None] / math.log(2)

    def curved(self, p: Floats, change: Floats) -> Floats:
        """WΔf."""
        centred: Floats = change - (p * change).sum(axis=1, keepdims=True)
        return p * centred * self.weights[:, None] / math.log(2)

    def hessian(self, p: Floats, F: Floats, l2_diagonal: Floats) -> Floats:
        """F'WF + diag(l2_diagonal), for weights that are laid out class by class."""
        c, width = p.shape[1], F.shape[1]
        H = np.zeros((c * width, c * width))
        for rows in sums.blocks(len(F), len(H), 2_000_000):
            roots = p[rows] * np.sqrt(self.weights[rows, None] / math.log(2))
            spread = (roots[:, :, None] * F[rows, None, :]).reshape(len(roots), -1)
            H -= spread.T @ spread
        blocks, own = H.reshape(c, width, c, width), np.arange(c)
        blocks[own, :, own] = 0.0
        blocks[own, :, own] = -blocks.sum(axis=2)  # pⱼ(1 − pⱼ) = Σ pⱼpₖ, with no cancellation
        linalg.add_to_diagonal(H, np.tile(l2_diagonal, c))
        # The same function added to every class changes no chance. This holds their sum at 0.
        np.einsum("jaka->jka", blocks)[:] += H.diagonal().reshape(c, width).min(axis=0) / c
        return H


@dataclass(frozen=True, eq=False)
class Optimum:
    coefficients: Floats  # z of the features, or c of the points
    offsets: Floats  # (c,); with features they are in z
    values: Floats  # (n, c)
    objective: float
    gap: float  # P − D; infinite if no dual point is known


def on_features(loss: CrossEntropy, basis: Basis, earlier: Floats | None) -> Optimum:
    """f = Fz, starting near the `earlier` values of f."""
    F, l2_diagonal = basis.F, loss.reg_lambda * basis.costs**2

    def objective(z: Floats) -> float:
        return 0.5 * float((l2_diagonal @ z**2).sum()) + loss(F @ z)

    z, previous = np.zeros((F.shape[1], loss.Y.shape[1])), math.inf
    if earlier is not None and loss.reg_lambda and np.isfinite(earlier).all():
        centred = earlier - earlier.mean(axis=1, keepdims=True)
        z = min(z, np.linalg.lstsq(F, centred)[0], key=objective)
    for count in range(_MAX_STEPS):
        loss.progress(count / (count + 8))
        p, slopes = loss.derivatives(F @ z)
        factor, is_sound = _factor(loss.hessian(p, F, l2_diagonal))
        residual = F.T @ slopes - l2_diagonal[:, None] * z
        step = _solve(factor, residual)
        decrement, value = float((step * residual).sum()), objective(z)
        has_stalled = 0.5 * previous < decrement < 1e-12 * value
        if decrement <= _GOOD_ENOUGH * value or has_stalled or value < 1e-200:
            break
        length, previous = _length(objective, z, step), decrement
        if not length or count == _MAX_STEPS - 1:
            break
        z = z + length * step
    # Rounding counts against the fit: that of the residual, and of f itself.
    inverse = np.abs(np.tril(scipy.linalg.lapack.dtrtri(factor, lower=1)[0]))
    blur = inverse @ (basis.sum_rounding * (np.abs(slopes).T @ basis.sizes)).ravel()
    gap = (math.sqrt(max(decrement, 0.0)) + float(np.linalg.norm(blur))) ** 2
    gap += 4 * EPS * float((np.abs(slopes) * (basis.sizes @ np.abs(z))).sum())
    is_feasible = is_sound and np.abs(F @ step).max() <= 0.5
    return _checked(
        Optimum(z, np.zeros(z.shape[1]), F @ z, value, gap if is_feasible else math.inf)
    )


def through_kernel(
    loss: CrossEntropy, K: KernelGram, offset: bool, earlier: tuple[Floats, Floats] | None
) -> Optimum:
    """f = Kc + b, at λ > 0. A state stacks c, Kc and b."""
    (n, classes), reg_lambda = loss.Y.shape, loss.reg_lambda
    dense = sums.symmetric(K.kernel, K.X, loss.progress) if n <= _MAX_DENSE else None

    def times(c: Floats) -> Floats:
        loss.progress(0.0)
        if dense is not None:
            return dense @ c
        return np.column_stack([K.times(np.arange(n), column.copy()) for column in c.T])

    def objective(state: Floats) -> float:
        c, Kc, b = state[:n], state[n:-1], state[-1]
        return 0.5 * reg_lambda * max(float((c * Kc).sum()), 0.0) + loss(Kc + b)

    state, previous = np.zeros((2 * n + 1, classes)), math.inf
    if earlier is not None:
        warm = np.vstack([earlier[0], times(earlier[0]), earlier[1] * offset])
        warm[-1] -= warm[-1].mean()
        state = min(state, warm, key=objective)
    system = _NewtonSystem(loss, K, offset, times)
    for count in range(_MAX_STEPS):
        loss.progress(count / (count + 6))
        c, b, value = state[:n], state[-1], objective(state)
        p, slopes = loss.derivatives(state[n:-1] + b)
        gap = _kernel_gap(loss, p, slopes, c, offset, times)
        has_stalled = 0.5 * previous < gap < 1e-10 * value
        if gap <= _GOOD_ENOUGH * value or has_stalled or count == _MAX_STEPS - 1:
            break
        accuracy = max(min(0.01, 0.1 * math.sqrt(gap / value)), 1e-7)
        step, shift = system.step(p, slopes - reg_lambda * c, c, accuracy)
        length, previous = _length(objective, state, np.vstack([step, times(step), shift])), gap
        if not length:
            break
        c = c + length * step
        state = np.vstack([c, times(c), b + length * shift])
    rounding = gram.ROUNDING * K.largest * float(np.abs(c).sum(axis=0).max())
    return _checked(Optimum(c, b, state[n:-1] + b, value, gap if rounding < 1e-5 else math.inf))


def _kernel_gap(
    loss: CrossEntropy,
    p: Floats,
    slopes: Floats,
    c: Floats,
    offset: bool,
    times: Callable[[Floats], Floats],
) -> float:
    """Of the dual point that a Newton step in b alone gives: its decrement, and w's miss."""
    decrement = 0.0
    if offset:
        slope_in_b = slopes.sum(axis=0, keepdims=True)
        shift = _solve(_factor(loss.hessian(p, np.ones((len(p), 1)), np.zeros(1)))[0], slope_in_b)
        if not np.abs(shift).max() <= 0.5:
            return math.inf
        decrement, slopes = float((shift * slope_in_b).sum()), slopes - loss.curved(p, shift)
    miss = slopes - loss.reg_lambda * c
    return abs(decrement) + abs(float((miss * times(miss)).sum())) / (2 * loss.reg_lambda)


class _NewtonSystem:
    """λΔc + W(KΔc + Δb) = right, with Σ(c + Δc) = 0, by GMRES.

    Products with K are exact. The same system with K ≈ LL', which is Newton's on the features L,
    only speeds the iteration, and is factorised again when it has stopped doing that.
    """

    def __init__(
        self, loss: CrossEntropy, K: KernelGram, offset: bool, times: Callable[[Floats], Floats]
    ) -> None:
        self._loss, self._first, self._times = loss, int(offset), times
        (n, classes), softness = loss.Y.shape, loss.weights.sum() * K.largest / loss.reg_lambda
        cap = int(min(_FACTOR_WEIGHTS, 40 * softness**0.25) // classes) + 1
        L = lowrank.factor(K.kernel, K.X, cap, min(0.1, 20 / softness), loss.progress)[0]
        self._F = np.hstack([np.ones((n, self._first)), L])
        self._l2_diagonal = np.repeat([0.0, loss.reg_lambda], [self._first, L.shape[1]])
        self._known: tuple[Floats, Floats] | None = None  # p, and the factor of its Hessian

    def step(self, p: Floats, right: Floats, c: Floats, accuracy: float) -> tuple[Floats, Floats]:
        """Δc and Δb."""
        loss = self._loss
        if self._known is None or np.abs(np.log((p + 1e-6) / (self._known[0] + 1e-6))).mean() > 0.1:
            self._known = p, _factor(loss.hessian(p, self._F, self._l2_diagonal))[0]

        def image(step: Floats, shift: Floats) -> Floats:
            return loss.reg_lambda * step + loss.curved(p, self._times(step) + shift)

        def product(flat: Floats) -> Floats:
            return image(*self._approximate(flat.reshape(p.shape), 0 * c[0])).ravel()

        step, shift = self._approximate(right, -c.sum(axis=0))
        operator = scipy.sparse.linalg.LinearOperator((p.size, p.size), product, dtype=np.float64)
        left, goal = (right - image(step, shift)).ravel(), accuracy * float(np.linalg.norm(right))
        found = scipy.sparse.linalg.gmres(operator, left, rtol=0, atol=goal, restart=150, maxiter=2)
        more, further = self._approximate(found[0].reshape(p.shape), 0 * c[0])
        return step + more, shift + further

    def _approximate(self, right: Floats, totals: Floats) -> tuple[Floats, Floats]:
        """Δc and Δb for K = LL', with ΣΔc = totals."""
        assert self._known is not None
        (p, factor), loss, first = self._known, self._loss, self._first
        projected = self._F.T @ right
        projected[:first] -= loss.reg_lambda * totals
        u = _solve(factor, projected)
        return (right - loss.curved(p, self._F @ u)) / loss.reg_lambda, u[:first].sum(axis=0)


def _factor(H: Floats) -> tuple[Floats, bool]:
    """H's lower factor, and whether it is sound. If it is not, it is of a damped H."""
    diagonal = H.diagonal().copy()
    factor = linalg.cholesky(H.copy())
    if factor is not None and (factor.diagonal() ** 2 > _LEAST_PIVOT * diagonal).all():
        return factor, True
    factor = linalg.cholesky(linalg.add_to_diagonal(H, 1e-10 * diagonal + 1e-300))
    if factor is None:
        raise np.linalg.LinAlgError("the Hessian is not definite")
    return factor, False


def _solve(factor: Floats, right: Floats) -> Floats:
    return linalg.solve(factor, right.T.ravel()).reshape(right.T.shape).T


def _length(objective: Callable[[Floats], float], point: Floats, step: Floats) -> float:
    return search(lambda length: objective(point + length * step))[0]


def _checked(found: Optimum) -> Optimum:
    if not (np.isfinite(found.values).all() and 0 < found.objective < math.inf):
        raise OverflowError
    return found
