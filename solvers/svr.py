"""Support vector regression: min ½‖w‖² + C Σ max(0, |yᵢ − f(xᵢ)| − ε), with C = 1/λ.

The dual is max y'β − ε‖β‖₁ − ½β'Kβ over |βᵢ| ≤ C and Σβ = 0. Each βᵢ is split into a part for the
upper edge of the tube and one for the lower, β = c⁺ + c⁻, which makes it a box:

    min ½β'Kβ − (y − ε)'c⁺ − (y + ε)'c⁻   subject to   0 ≤ c⁺ ≤ C,   −C ≤ c⁻ ≤ 0,   Σβ = 0.

Then f = Σ βᵢk(·, xᵢ) + b. A point strictly inside the tube has βᵢ = 0. A point whose loss has
the weight vᵢ has C·vᵢ in place of C.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from marginlab.solvers.arrays import Floats
from marginlab.solvers.engines import boxqp, hinge_primal
from marginlab.solvers.engines.boxqp import BoxQP, Sum
from marginlab.solvers.losses import Loss
from marginlab.solvers.parameters import REG_C, REG_GAMMA, REG_LAMBDA, Parameter, ladder
from marginlab.solvers.problem import Candidate, Method, Problem

EPSILON = Parameter(
    "epsilon",
    "ε",
    "Half the width of the tube inside which errors cost nothing",
    (0.0, *ladder(0.001, 2)),
    unit="target",
    default=0.1,
    allows_zero=True,
    word="tube",
)


@dataclass(frozen=True)
class EpsilonInsensitive(Loss):
    """Nothing inside the tube |y − f| ≤ ε, and the distance to it outside."""

    title, formula = "ε-insensitive", r"\max(0,\, |y_i - f(x_i)| - \varepsilon)"
    parameters = (EPSILON,)
    epsilon: float

    def __call__(self, y: Floats, f: Floats) -> Floats:
        below, above = self.kinks(y)
        return np.maximum(0.0, np.maximum(below - f, f - above))

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        return np.sign(y - f) * (self(y, f) > 0)

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        return self(y, f) - dual * (np.where(dual > 0, *self.kinks(y)) - f)

    def kinks(self, y: Floats) -> tuple[Floats, ...]:
        return y - self.epsilon, y + self.epsilon

    def dual_limits(self, y: Floats) -> tuple[Floats, Floats]:
        return -np.ones(len(y)), np.ones(len(y))


def dual(problem: Problem, C: float) -> BoxQP:
    """Its variables are c⁺ for every point, then c⁻."""
    n, limits = len(problem.y), C * problem.weights
    return BoxQP(
        problem.gram,
        linear=np.concatenate(problem.loss.kinks(problem.y)),  # y − ε, then y + ε
        lower=np.append(np.zeros(n), -limits),
        upper=np.append(limits, np.zeros(n)),
        sums=(Sum(0.0),) if problem.offset else (),
        rows=np.tile(np.arange(n), 2),
    )


def solve(problem: Problem) -> Iterator[Candidate]:
    qp = dual(problem, C=1 / problem.reg_lambda)
    if found := boxqp.fit_of(boxqp.solve(qp, problem), problem):
        yield found
    if problem.features:
        yield hinge_primal.solve(problem, qp.hinges, start=found)


SVR = Method(
    "svr",
    "SVR",
    "Support vector regression: the flattest f, with a price on each point outside a tube round it",
    EpsilonInsensitive,
    "l2",
    (REG_LAMBDA, REG_GAMMA, REG_C),
    tasks=("regress",),
    has_support=True,
    averages_loss=True,
    solve=solve,
)
