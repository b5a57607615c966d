"""The record of a fit."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from marginlab.solvers.arrays import Floats, Indices, Mask
from marginlab.solvers.functions import Expansion, Function
from marginlab.solvers.losses import Loss
from marginlab.solvers.model import Model
from marginlab.solvers.objective import Objective
from marginlab.solvers.space import Space

Status = Literal["optimal", "inexact", "not-separable", "no-optimum", "needs-points"]

OUTSIDE, FREE, BOUNDED = 0, 1, 2  # the values of Solution.kinds
KIND_NAMES = ("outside", "free", "bounded")
_DUST = 1e-13  # as a share of the largest multiplier
_ON_BOUNDARY = 1e-9  # as a share of ρ


@dataclass(frozen=True, eq=False)
class Solution:
    """Without a fit the numbers are NaN, the arrays are empty and the optional values are None."""

    method: Objective
    space: Space
    X: Floats  # (n, d)
    y: Floats  # (n,); all +1 for a method that needs no labels
    weights: Floats  # (n,): what each loss was multiplied by, the class's weight included
    status: Status
    message: str
    reg_lambda: float = math.nan  # 0 with no strength, but ρ for the ν-SVM and 1 for one class
    function: Function | None = None
    values: Floats = field(default_factory=lambda: np.empty(0))  # f at each point
    w: Floats | None = None  # in the user's units; only with explicit features
    b: float = math.nan
    fitted_w: Floats | None = None  # the weights of space.features
    fitted_b: float = math.nan
    norm_w: float = math.nan  # this and all below are in the fitted space
    penalty_term: float = math.nan  # λ·R(w), or ½‖w‖² for the hard margin
    loss_term: float = math.nan
    gap: float | None = None  # relative, less the rounding allowance; None at λ = 0
    # The c of f = Σ cᵢk(·, xᵢ) + b, for the l2 methods at λ > 0 and the hard margin.
    coefficients: Floats | None = None
    rho: float | None = None  # the fitted margin; `loss_term` then includes −νnρ
    point_weights: Floats | None = None  # as `fit` was given them, and as a refit takes them
    hint: object = None  # what an engine leaves for the next fit to start from

    @property
    def model(self) -> Model:
        """The model as it was fitted: σ is resolved."""
        return self.space.model

    @property
    def loss(self) -> Loss:
        return self.method.loss(**self.model.keywords(self.method.loss.parameters))

    @property
    def has_fit(self) -> bool:
        return self.function is not None

    @property
    def objective(self) -> float:
        return self.penalty_term + self.loss_term

    @property
    def absolute_gap(self) -> float | None:
        return None if self.gap is None else self.gap * abs(self.objective)

    @property
    def dual_objective(self) -> float | None:
        return None if self.absolute_gap is None else self.objective - self.absolute_gap

    @property
    def norm_w1(self) -> float | None:
        return None if self.fitted_w is None else float(np.abs(self.fitted_w).sum())

    @property
    def margin(self) -> float | None:
        """1/‖w‖, or None where w = 0."""
        return 1.0 / self.norm_w if self.norm_w > 1e-300 else None

    @property
    def losses(self) -> Floats:
        """Each point's loss before its weight, which for the SVM is its slack."""
        if not self.has_fit or self.method.hard:
            return np.zeros(len(self.values))
        return self.loss(self.y, self.values)

    def errs(self, y: Floats, values: Floats) -> Mask:
        """Which points with these labels ±1 and values of f are errors: those with y·f ≤ 0.

        For one class y is ignored, and an error is a false alarm. The free support vectors lie on
        the boundary, so a point counts only if it is outside by more than the fit's accuracy.
        """
        if self.method.labelled:
            return ~(y * values > 0)
        return ~(values >= -_ON_BOUNDARY * (self.rho or 0.0))

    @cached_property
    def multipliers(self) -> Floats | None:
        """The SVM's aᵢ, from 0 to C·vᵢ. What rounding leaves of a zero is 0."""
        if self.coefficients is None or not self.method.has_support:
            return None
        sizes = np.abs(self.coefficients)
        if ((sizes > 0) & (sizes < _DUST * sizes.max())).any():
            # A tiny multiplier can still matter, on a point that is far out in feature space.
            with np.errstate(all="ignore"):
                terms = sizes * np.sqrt(self.space.diagonal(self.X))
            sizes[(sizes < _DUST * sizes.max()) & (terms < _DUST * terms.max())] = 0.0
        return sizes

    @property
    def alphas(self) -> Floats | None:
        """What is shown as α: a classifying SVM's multipliers, and else the signed coefficients."""
        is_signed = self.multipliers is None or self.model.task == "regress"
        return self.coefficients if is_signed else self.multipliers

    @cached_property
    def kinds(self) -> NDArray[np.int8] | None:
        """OUTSIDE, FREE or BOUNDED for each point of an SVM."""
        if (multipliers := self.multipliers) is None:
            return None
        kinds = (multipliers > 0).astype(np.int8)
        kinds[multipliers >= self.limits] = BOUNDED
        return kinds

    @property
    def limits(self) -> Floats:
        """C·vᵢ, which the multiplier of a bounded support vector equals."""
        return self.weights * (1.0 / self.reg_lambda if self.reg_lambda > 0 else math.inf)

    @property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @property
    def support(self) -> Indices | None:
        return None if self.kinds is None else np.flatnonzero(self.kinds)

    def strength_as(self, parametrisation: str) -> float:
        """The strength of this fit in any of its method's parametrisations."""
        if parametrisation == self.model.parametrisation:
            return self.model.strength
        value = self.method.from_lambda(parametrisation, self.reg_lambda, len(self.y))
        return self.norm_w**2 if value is None else value

    def decision(self, Z: Floats) -> Floats:
        """f at each row of Z."""
        return self._fitted().decision(Z)

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """f on a lattice in the plane, of shape (len(ys), len(xs))."""
        return self._fitted().grid(xs, ys)

    def term(self, index: int) -> Function | None:
        """One point's term cᵢk(·, xᵢ) of f, where there are coefficients."""
        if self.coefficients is None:
            return None
        return Expansion(self.space, self.X[[index]], self.coefficients[[index]], 0.0)

    def _fitted(self) -> Function:
        if self.function is None:
            raise ValueError(f"There is no fit to evaluate. {self.message}")
        return self.function
