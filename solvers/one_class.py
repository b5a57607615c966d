"""The one-class SVM: min ½‖w‖² − νnρ + Σ max(0, ρ − ⟨w, φ(xᵢ)⟩), over w and ρ.

It needs no labels: it parts the points from the origin of feature space. The dual is

    min ½a'Ka   subject to   0 ≤ aᵢ ≤ 1,   Σa = νn.

Then f = Σ aᵢk(·, xᵢ) − ρ, where −ρ is the multiplier of the sum, and f < 0 is an outlier. At most
νn of the points are outliers, and at least νn are support vectors. Where k(x, x) is constant,
f ≥ 0 is a smallest ball round the rest (SVDD). With weights vᵢ the limit of aᵢ is vᵢ, and n is Σvᵢ.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats
from marginlab.solvers.engines import nu
from marginlab.solvers.engines.boxqp import BoxQP, Sum
from marginlab.solvers.losses import Hinge
from marginlab.solvers.parameters import NU
from marginlab.solvers.problem import Candidate, Method, NoFit, Problem
from marginlab.solvers.weighting import weighted


@dataclass(frozen=True)
class Outside(Hinge):
    """How far f is below 0: the hinge of f + 1, as every y is +1."""

    title, formula = "One-class hinge", r"\max(0,\, \rho - \langle w, \varphi(x_i) \rangle)"
    parameters = (NU,)
    nu: float

    def __call__(self, y: Floats, f: Floats) -> Floats:
        return np.maximum(0.0, -f)

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        return y * (f < 0)

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        return self(y, f) + dual * f

    def kinks(self, y: Floats) -> tuple[Floats, ...]:
        return (0 * y,)


def dual(problem: Problem, q: float) -> BoxQP:
    """q is νn."""
    zeros = np.zeros(len(problem.y))
    return BoxQP(problem.gram, linear=zeros, lower=zeros, upper=problem.weights, sums=(Sum(q),))


def solve(problem: Problem) -> Iterator[Candidate]:
    """⟨w, φ⟩/ρ is the SVM with no offset on points that are all positive."""
    space, share = problem.space, problem.space.model.value(NU)
    if not problem.offset:
        raise NoFit("no-optimum", messages.ONE_CLASS_NEEDS_OFFSET)
    if share >= 1 - 1e-12:
        raise NoFit("no-optimum", messages.ALL_OUTLIERS)
    through_origin = replace(space, model=replace(space.model, offset=False))
    svm = replace(problem, space=through_origin, loss=weighted(Hinge(), problem.weights))
    qp = dual(svm, q=share * problem.weights.sum())
    yield from nu.solve(problem, svm, qp, messages.origin_inside)


ONE_CLASS = Method(
    "one-class",
    "One-class SVM",
    "A region that holds all but a share ν of the points. It ignores their labels",
    Outside,
    "l2",
    has_support=True,
    labelled=False,
    fits_margin=True,
    solve=solve,
)
