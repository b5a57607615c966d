"""The linear system (K + D)c + b = y with Σc = 0, for a diagonal D. Without an offset, b = 0.

It is solved by conjugate gradients. Products with K are exact, and an approximate inverse only
speeds the iteration, so the answer is not an approximation.
"""

import math
from collections.abc import Callable

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS, Floats
from marginlab.solvers.kernels import Laplacian
from marginlab.solvers.numerics import gram, linalg, lowrank, sums
from marginlab.solvers.numerics.gram import CacheKey
from marginlab.solvers.numerics.markov_grid import MarkovGrid
from marginlab.solvers.numerics.woodbury import Woodbury
from marginlab.solvers.problem import Dual, NoFit, Problem
from marginlab.solvers.warm_start import WarmStart

MAX_DENSE = 8000  # points whose Gram matrix may be held
_ALWAYS_DENSE = 300
_MOST_DRAGGED = 16
_FACTOR_ENTRIES = 25_000_000
_TOLERANCE = 1e-9  # in f, relative to the targets
_MAX_WORK = 1e10  # kernel values: a minute or two

Inverse = Callable[[Floats], Floats]
State = tuple[Floats, Floats, float]  # c, Kc and b, or a step in them


class KernelSystem:
    def __init__(self, problem: Problem) -> None:
        self._problem, self.gram = problem, problem.kernel_gram
        n = len(problem.y)
        self._all = np.arange(n)
        self._dense = (
            sums.symmetric(problem.space.kernel, problem.inputs) if n <= _ALWAYS_DENSE else None
        )
        self._is_dense = n <= _ALWAYS_DENSE
        self._inverse: tuple[Floats, Inverse] | None = None
        self.earlier: State | None = None  # of the last fit, if only a few points have moved since
        if (start := problem.start) and n > _ALWAYS_DENSE and _is_drag(problem, start):
            self.earlier = self._resumed(start)

    def _resumed(self, start: WarmStart) -> State:
        """The earlier c, with Kc patched for the points that have moved."""
        fit, moved, inputs = start.fit, np.flatnonzero(~start.kept), self._problem.inputs
        assert isinstance(fit.hint, CacheKey) and fit.coefficients is not None
        self.gram.inherit(fit.hint, start.origin, start.kept)
        c, kernel = fit.coefficients, self.gram.kernel
        now, before = (kernel(X, inputs) for X in (inputs[moved], fit.space.inputs(fit.X[moved])))
        Kc = fit.values - fit.fitted_b + c[moved] @ (now - before)
        Kc[moved] = now @ c
        return c, Kc, fit.fitted_b

    def solve(self, diagonal: Floats, y: Floats) -> Dual:
        """After the first step, each solves for what rounding left."""
        level, zeros = float(y.mean()) * self._problem.offset, np.zeros(len(y))
        c, Kc, b = self.earlier or (zeros, zeros, level)
        spread, previous = float(np.abs(y - level).max()), math.inf
        for count in range(20):
            self._problem.progress(count / (count + 4))
            residual = y - Kc - b - diagonal * c
            error, goal = float(np.linalg.norm(residual)), self.goal(c, b, spread)
            if error <= goal or error > 0.5 * previous:
                break
            accuracy, previous = max(0.3 * goal / error, 1e-13), error
            step, moved, shift = self.step(diagonal, residual, c, accuracy)
            c, Kc, b = c + step, Kc + moved, b + shift
        return self.fit(c, b)

    def fit(self, c: Floats, b: float) -> Dual:
        """The candidate, with Kc summed afresh. The system must not be used again."""
        return Dual(self._problem, c, self.times(c), b, hint=self.gram.shelve())

    def rounding(self, c: Floats, b: float) -> float:
        """Of Kc + b."""
        return gram.ROUNDING * (self.gram.largest * float(np.abs(c).sum()) + abs(b))

    def goal(self, c: Floats, b: float, spread: float) -> float:
        """The error in f that is good enough, for targets of this spread."""
        return max(_TOLERANCE * spread, 0.1 * self.rounding(c, b))

    def times(self, c: Floats) -> Floats:
        return self.gram.times(self._all, c) if self._dense is None else self._dense @ c

    def step(
        self, diagonal: Floats, right: Floats, c: Floats, accuracy: float
    ) -> tuple[Floats, Floats, float]:
        """Δc, KΔc and Δb of (K + D)Δc + Δb = right. With an offset, c + Δc sums to zero."""
        inverse = self._preconditioner(diagonal)
        level = inverse(np.ones(len(c))) if self._problem.offset else None
        step, moved, direction = np.zeros((3, len(c)))
        residual, shift, previous = right.copy(), 0.0, math.inf
        goal = accuracy**2 * float(right @ (right / diagonal))
        for _ in range(3000):
            self._problem.progress(0.0)
            turned = inverse(residual)
            if level is not None:
                lift = float(turned.sum() / level.sum())
                turned, residual, shift = turned - lift * level, residual - lift, shift + lift
            size = float(residual @ turned)
            if not size > 0 or float(residual @ (residual / diagonal)) <= goal:
                break
            direction = turned + (size / previous) * direction
            product = self.times(direction)
            image = product + diagonal * direction
            if not (bend := float(direction @ image)) > 0:
                break
            step, moved = step + size / bend * direction, moved + size / bend * product
            residual, previous = residual - size / bend * image, size
        if level is not None:  # only rounding is left in the sum
            total = c + step
            step = step - total.sum() * np.abs(total) / (np.abs(total).sum() or 1.0)
        return step, moved, shift

    def _preconditioner(self, diagonal: Floats) -> Inverse:
        # Below this the factors would be all rounding.
        safe = np.maximum(diagonal, 4 * EPS * len(diagonal) * self.gram.largest)
        if not self._is_dense and self.gram.preconditioner is None:
            self._plan(safe)
        if inverse := self.gram.preconditioner:
            inverse.adapt(safe, self._problem.progress)
            return inverse
        if self._inverse is None or np.abs(np.log(safe / self._inverse[0])).max() > 0.26:
            self._inverse = None  # its memory is needed for the next
            self._inverse = safe, self._dense_inverse(safe)
        return self._inverse[1]

    def _plan(self, diagonal: Floats) -> None:
        """Find an approximate inverse, and keep it unless a dense factor would be quicker."""
        n, inverse = len(diagonal), self._approximate_inverse(diagonal)
        # The remainder's largest eigenvalue is about its trace over the rank.
        condition = 1.0 + float(inverse.rest @ (1.0 / diagonal)) / max(inverse.rank, 1)
        products = 12 * math.sqrt(min(condition, 100.0 * n))
        work = products * (self.gram.product_cost + 0.1 * inverse.size)
        self._is_dense = n <= MAX_DENSE and n * n + n**3 / 500 < work
        if not self._is_dense and work > _MAX_WORK:
            raise NoFit("inexact", messages.too_large(n, self._problem.space))
        if not self._is_dense:
            self.gram.preconditioner = inverse

    def _approximate_inverse(self, diagonal: Floats) -> Woodbury | MarkovGrid:
        kernel, X, n = self.gram.kernel, self._problem.inputs, len(diagonal)
        if isinstance(kernel, Laplacian) and X.shape[1] <= 2:
            return MarkovGrid(kernel.sigma, X)
        softness = float((1.0 / diagonal).sum()) * self.gram.largest
        # The rank at which the factor costs about as much as the products that it saves.
        balanced = math.sqrt(200 * self.gram.product_cost * softness**0.25 / n)
        cap = int(min(n // 4, _FACTOR_ENTRIES // n, max(40.0, balanced)))
        L, rest = lowrank.factor(kernel, X, cap, min(0.1, 2e-4 / softness), self._problem.progress)
        return Woodbury(kernel, X, L, rest)

    def _dense_inverse(self, diagonal: Floats) -> Inverse:
        problem = self._problem
        if self._dense is None:
            K = sums.symmetric(problem.space.kernel, problem.inputs, problem.progress)
        else:
            K = self._dense.copy()
        factor = linalg.cholesky(linalg.add_to_diagonal(K, diagonal), self._problem.progress)
        if factor is None:
            raise np.linalg.LinAlgError("the Gram matrix is not definite")
        return lambda right: linalg.solve(factor, right)


def _is_drag(problem: Problem, start: WarmStart) -> bool:
    """Whether it is the same problem but for the places of a few points, or their targets."""
    earlier, n = start.fit, len(problem.y)
    if not isinstance(earlier.hint, CacheKey) or len(earlier.y) != n or not start.same_kernel:
        return False
    same_model = earlier.model == problem.space.model and earlier.reg_lambda == problem.reg_lambda
    in_order = bool((start.origin[start.kept] == np.flatnonzero(start.kept)).all())
    return same_model and in_order and int((~start.kept).sum()) <= _MOST_DRAGGED
