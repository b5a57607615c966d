"""What a method is given, and what it hands back to be certified."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Progress
from marginlab.solvers.losses import Loss, Penalty
from marginlab.solvers.numerics import basis
from marginlab.solvers.numerics.basis import Basis
from marginlab.solvers.numerics.exact import Decimals, ExactFeatures
from marginlab.solvers.numerics.gram import FeatureGram, KernelGram
from marginlab.solvers.objective import Objective
from marginlab.solvers.solution import Status
from marginlab.solvers.space import Space
from marginlab.solvers.warm_start import WarmStart


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise λ·R(w) + Σ vᵢ·loss(yᵢ, f(xᵢ)), where f = ⟨w, φ(·)⟩ + b."""

    space: Space  # the kernel, and so φ
    X: Floats  # (n, d), in the user's units
    y: Floats  # (n,): ±1, or any targets
    weights: Floats  # v (n,), all above 0
    loss: Loss  # with the weights in it
    penalty: Penalty
    reg_lambda: float  # 1 for the hard margin; NaN where ν or a constraint on ‖w‖ decides it
    hard: bool  # no loss is allowed at all
    start: WarmStart | None
    progress: Progress

    @property
    def offset(self) -> bool:
        """Whether b is fitted, or held at 0."""
        return self.space.model.offset

    @cached_property
    def inputs(self) -> Floats:
        """X as the kernel sees it."""
        return self.space.inputs(self.X)

    @property
    def dual_limits(self) -> tuple[Floats, Floats]:
        """The box of the dual point λc."""
        lowest, highest = self.loss.dual_limits(self.y)
        if self.hard:
            return np.where(lowest < 0, -np.inf, 0.0), np.where(highest > 0, np.inf, 0.0)
        return lowest, highest

    @cached_property
    def features(self) -> Basis | None:
        """Φ, if the kernel has few enough features to write out."""
        kernel = self.space.kernel
        if basis.is_affordable(kernel, *self.X.shape):
            is_rounded = self.space.model.standardize
            return basis.basis_of(kernel, self.inputs, self.offset, self.penalty, is_rounded)
        if kernel.explicit:
            raise NoFit("inexact", messages.TOO_MANY_FEATURES)
        return None

    @cached_property
    def gram(self) -> FeatureGram | KernelGram:
        """K, which is never held whole unless it is small."""
        return self.kernel_gram if self.features is None else FeatureGram(self.features)

    @cached_property
    def kernel_gram(self) -> KernelGram:
        return KernelGram(self.space.kernel, self.inputs, self.progress)


@dataclass(frozen=True, eq=False)
class Claim:
    """A fit that an engine has found. Nothing in it is trusted until it is certified."""

    problem: Problem
    hint: object = field(default=None, kw_only=True)  # for the next fit to start from
    flaw: str = field(default="", kw_only=True)  # why it must not be called optimal


@dataclass(frozen=True, eq=False)
class Primal(Claim):
    """f = Fz, where F and z are Φ and (b, w) in a well-conditioned `Basis`."""

    features: Basis
    z: Floats
    dual: Floats | None = None  # λc; for a smooth loss it follows from z

    @property
    def norm(self) -> float:
        """‖w‖₂."""
        return math.hypot(*self.features.costs * self.z)


@dataclass(frozen=True, eq=False)
class Dual(Claim):
    """f = Σ cᵢk(·, xᵢ) + b."""

    c: Floats
    Kc: Floats
    b: float

    @property
    def norm(self) -> float:
        """‖w‖₂."""
        return math.sqrt(max(float(self.c @ self.Kc), 0.0))


@dataclass(frozen=True, eq=False)
class Exact(Claim):
    """f = Σ uⱼ·monomialⱼ, in many digits."""

    features: ExactFeatures
    u: Decimals
    dual: Decimals  # λc

    @property
    def norm(self) -> float:
        with self.features.context():
            return float((self.features.metric @ (self.u * self.u)).sqrt())


@dataclass(frozen=True, eq=False)
class Rescaled(Claim):
    """The fit of a method that fits its margin ρ, given as that of the SVM at λ = ρ."""

    svm: Primal | Dual | Exact
    q: float  # νn, which the SVM's dual point must add up to

    @property
    def norm(self) -> float:
        return self.svm.norm


Candidate = Primal | Dual | Exact | Rescaled


@dataclass(frozen=True)
class Method(Objective):
    """An objective with a solver that gives candidates, quickest first, until one is certified."""

    solve: Callable[[Problem], Iterator[Candidate]] = field(kw_only=True)


class NoFit(Exception):
    """The points admit no fit, or none that can be computed."""

    def __init__(self, status: Status, message: str, hint: object = None) -> None:
        super().__init__(message)
        self.status: Status = status
        self.hint = hint
