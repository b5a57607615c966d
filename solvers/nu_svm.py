"""The ν-SVM: min ½‖w‖² − νnρ + Σ max(0, ρ − yᵢf(xᵢ)), over w, b and the margin ρ.

The dual is max −½ΣΣ aᵢaⱼyᵢyⱼKᵢⱼ over 0 ≤ aᵢ ≤ 1, Σaᵢyᵢ = 0 and Σaᵢ = νn. In cᵢ = aᵢyᵢ:

    min ½c'Kc   subject to   0 ≤ yᵢcᵢ ≤ 1,   Σc = ±νn/2 over the class ±1.

So at most νn points are inside the band, and at least νn are support vectors. The multipliers of
the two sums are b ∓ ρ. The fit is f/ρ, the soft-margin SVM at C = 1/ρ. With weights vᵢ the
limit of aᵢ is vᵢ, and n is Σvᵢ.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.engines import nu
from marginlab.solvers.engines.boxqp import BoxQP, Sum
from marginlab.solvers.losses import Hinge
from marginlab.solvers.parameters import NU
from marginlab.solvers.problem import Candidate, Method, NoFit, Problem


@dataclass(frozen=True)
class NuHinge(Hinge):
    """The hinge at the margin ρ, which is 1 for f/ρ."""

    formula = r"\max(0,\, \rho - y_i f(x_i))"
    parameters = (NU,)
    nu: float


def dual(problem: Problem, q: float) -> BoxQP:
    """q is νn."""
    y, v = problem.y, problem.weights
    return BoxQP(
        problem.gram,
        linear=np.zeros(len(y)),
        lower=np.where(y > 0, 0.0, -v),
        upper=np.where(y > 0, v, 0.0),
        sums=(Sum(q / 2, np.flatnonzero(y > 0)), Sum(-q / 2, np.flatnonzero(y < 0))),
    )


def solve(problem: Problem) -> Iterator[Candidate]:
    if not problem.offset:
        raise NoFit("no-optimum", messages.NU_NEEDS_OFFSET)
    y, v, share = problem.y, problem.weights, problem.space.model.value(NU)
    highest = 2 * min(v[y > 0].sum(), v[y < 0].sum()) / v.sum()  # each class must supply νn/2
    if share >= highest * (1 - 1e-12):
        raise NoFit("no-optimum", messages.nu_too_large(share, highest))
    qp = dual(problem, q=share * v.sum())
    yield from nu.solve(problem, problem, qp, lambda least: messages.nu_too_small(least, highest))


NU_SVM = Method(
    "nu-svm",
    "ν-SVM",
    "The SVM, set by the share ν of the points that may lie inside the band",
    NuHinge,
    "l2",
    has_support=True,
    fits_margin=True,
    solve=solve,
)
