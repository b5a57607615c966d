"""The two halves of an objective: a loss of the targets y and values f, and a penalty on w."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, Literal

import numpy as np
import scipy

from marginlab.solvers.arrays import Floats
from marginlab.solvers.parameters import Parameter

Penalty = Literal["l2", "l1"] | None  # ½‖w‖², ‖w‖₁ or none

_LN2 = math.log(2.0)


class Loss(ABC):
    """Convex in f and never negative. Its methods work point by point, on arrays of shape (n,).

    One that has `parameters` is a frozen dataclass with a field for each.
    """

    title: str
    formula: str  # LaTeX, for point i
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    smooth: ClassVar[bool] = False
    # scikit-learn's C multiplies `unit` times this loss, which is written as `beside_c`.
    unit: ClassVar[float] = 1.0
    beside_c: ClassVar[str | None] = None
    unattained: bool = False  # it falls for ever as y·f grows

    @abstractmethod
    def __call__(self, y: Floats, f: Floats) -> Floats: ...

    @abstractmethod
    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        """Minus the slope in f. At the optimum it is the dual point λc."""

    @abstractmethod
    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        """loss(f) + loss*(−dual) + dual·f ≥ 0: each point's share of the duality gap."""

    def kinks(self, y: Floats) -> tuple[Floats, ...]:
        """The values of f at which the slope jumps."""
        return ()

    def dual_limits(self, y: Floats) -> tuple[Floats, Floats]:
        """The lowest and highest that `neg_gradient` can be, and so the dual point."""
        return np.full(len(y), -np.inf), np.full(len(y), np.inf)


class SmoothLoss(Loss):
    """All that Newton's method needs."""

    smooth = True

    @abstractmethod
    def curvature(self, y: Floats, f: Floats) -> Floats:
        """The second derivative in f."""


class Squared(SmoothLoss):
    title, formula = "Squared", r"(y_i - f(x_i))^2"

    def __call__(self, y: Floats, f: Floats) -> Floats:
        return np.square(y - f)

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        return 2.0 * (y - f)

    def curvature(self, y: Floats, f: Floats) -> Floats:
        return np.full(len(y), 2.0)

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        return np.square(y - f - 0.5 * dual)


class Hinge(Loss):
    title, formula = "Hinge", r"\max(0,\, 1 - y_i f(x_i))"

    def __call__(self, y: Floats, f: Floats) -> Floats:
        return np.maximum(0.0, 1.0 - y * f)

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        return y * (y * f < 1.0)

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        return self(y, f) - dual * (y - f)

    def kinks(self, y: Floats) -> tuple[Floats, ...]:
        return (y,)

    def dual_limits(self, y: Floats) -> tuple[Floats, Floats]:
        return np.minimum(y, 0.0), np.maximum(y, 0.0)


class Logistic(SmoothLoss):
    title, formula = "Logistic", r"\log_2(1 + e^{-y_i f(x_i)})"
    unit, beside_c = _LN2, r"\ln(1 + e^{-y_i f(x_i)})"
    unattained = True

    def __call__(self, y: Floats, f: Floats) -> Floats:
        return _softplus(-y * f) / _LN2

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        wrong: Floats = scipy.special.expit(np.maximum(-y * f, -700.0))
        return y * wrong / _LN2

    def curvature(self, y: Floats, f: Floats) -> Floats:
        odds = np.exp(-np.minimum(np.abs(f), 700.0))
        return odds / np.square(1.0 + odds) / _LN2

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        """The relative entropy, in bits, between two chances of the wrong label."""
        chance = np.clip(y * dual * _LN2, 1e-300, 1.0 - 2.0**-53)
        wrong = chance * (np.log(chance) + _softplus(y * f))
        right = (1.0 - chance) * (np.log1p(-chance) + _softplus(-y * f))
        return (wrong + right) / _LN2

    def dual_limits(self, y: Floats) -> tuple[Floats, Floats]:
        return np.minimum(y, 0.0) / _LN2, np.maximum(y, 0.0) / _LN2


def _softplus(t: Floats) -> Floats:
    """ln(1 + eᵗ), several times quicker than np.logaddexp."""
    return np.maximum(t, 0.0) + np.log1p(np.exp(-np.abs(t)))
