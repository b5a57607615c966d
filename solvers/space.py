"""The space in which a model is fitted, and in which its norms and bounds are measured."""

from dataclasses import dataclass

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats, Progress, is_constant, unwatched
from marginlab.solvers.kernels import KERNELS, SIGMA, Kernel, Linear
from marginlab.solvers.model import Model
from marginlab.solvers.numerics import lowrank


@dataclass(frozen=True, eq=False)
class Space:
    """Every method takes points in the user's units, one a row."""

    model: Model  # σ resolved
    kernel: Kernel
    centre: Floats  # zeros and ones, unless the model standardises
    scale: Floats

    @staticmethod
    def of(X: Floats, model: Model) -> "Space":
        """σ is by default a sixth of the longer side of the points' bounding box."""
        centre, scale, kind = np.zeros(X.shape[1]), np.ones(X.shape[1]), KERNELS[model.kernel]
        if model.standardize and len(X):
            shifted = X - X[0]  # so that a constant column has no spread at all
            spread = shifted.std(axis=0)
            scale = np.where((spread > 0) & ~is_constant(X.min(axis=0), X.max(axis=0)), spread, 1.0)
            centre = X[0] + shifted.mean(axis=0) if model.offset else centre
        if model.value(SIGMA) is None and SIGMA in kind.parameters:
            longer_side = float((np.ptp(X, axis=0) / scale).max()) if len(X) else 0.0
            model = model.with_value(SIGMA, longer_side / 6.0 or 1.0)
        return Space(model, kind(**model.keywords(kind.parameters)), centre, scale)

    def inputs(self, X: Floats) -> Floats:
        """The points as the kernel sees them."""
        return (X - self.centre) / self.scale if self.model.standardize else X

    def features(self, X: Floats) -> Floats | None:
        """The explicit features, if the kernel has them."""
        return self.kernel.phi(self.inputs(X)) if isinstance(self.kernel, Linear) else None

    def diagonal(self, X: Floats) -> Floats:
        """k(x, x) at each point."""
        return self.kernel.diagonal(self.inputs(X))

    def gram(self, X: Floats, Z: Floats | None = None) -> Floats:
        """k at each pair of a point of X and one of Z, or of X."""
        return self.kernel(self.inputs(X), self.inputs(X if Z is None else Z))

    def factor(
        self, X: Floats, max_rank: int, tolerance: float = 1e-12, progress: Progress = unwatched
    ) -> tuple[Floats, Floats]:
        """L with K ≈ LL', and the diagonal of K − LL': see `lowrank.factor`."""
        return lowrank.factor(self.kernel, self.inputs(X), max_rank, tolerance, progress)

    def in_user_units(self, w: Floats | None, b: float) -> tuple[Floats | None, float]:
        """Explicit weights and their offset, with the standardising undone."""
        if w is None or not self.model.standardize:
            return w, b
        assert isinstance(self.kernel, Linear)
        weights = monomials.substitute(np.append(b, w), self.kernel.degree, self.centre, self.scale)
        return weights[1:], float(weights[0])
