"""Support vector machines.

    soft margin   min ½‖w‖² + C Σ max(0, 1 − yᵢf(xᵢ)),   with C = 1/λ
    hard margin   min ½‖w‖²   subject to   yᵢf(xᵢ) ≥ 1
    l1            min ‖w‖₁ + C Σ max(0, 1 − yᵢf(xᵢ))

The dual of the first is max Σaᵢ − ½ΣΣ aᵢaⱼyᵢyⱼKᵢⱼ over 0 ≤ aᵢ ≤ C and Σaᵢyᵢ = 0. In cᵢ = aᵢyᵢ:

    min ½c'Kc − y'c   subject to   0 ≤ yᵢcᵢ ≤ C,   Σc = 0.

Then f = Σ cᵢk(·, xᵢ) + b, where b is the multiplier of Σc = 0. Without an offset that constraint
goes, and for the hard margin the upper limit C does. A point whose loss has the weight vᵢ has the
upper limit C·vᵢ.
"""

import math
from collections.abc import Iterator

import numpy as np

from marginlab.solvers.engines import boxqp, hinge_primal, separation
from marginlab.solvers.engines.boxqp import BoxQP, Sum
from marginlab.solvers.engines.hinges import Hinges
from marginlab.solvers.losses import Hinge
from marginlab.solvers.parameters import REG_C, REG_GAMMA, REG_LAMBDA
from marginlab.solvers.problem import Candidate, Method, Problem


def dual(problem: Problem, C: float) -> BoxQP:
    """min ½c'Kc − y'c over 0 ≤ yᵢcᵢ ≤ C·vᵢ, with Σc = 0."""
    y, limits = problem.y, C * problem.weights
    return BoxQP(
        problem.gram,
        linear=y,
        lower=np.where(y > 0, 0.0, -limits),
        upper=np.where(y > 0, limits, 0.0),
        sums=(Sum(0.0),) if problem.offset else (),
    )


def solve(problem: Problem) -> Iterator[Candidate]:
    """The dual's answer. The second candidate is only asked for if that is not certified."""
    qp = dual(problem, C=1 / problem.reg_lambda)
    optimum = boxqp.solve(qp, problem)  # quadprog, on a working set
    if found := boxqp.fit_of(optimum, problem):
        yield found
    if problem.features:  # K = ΦΦ' may have lost too many digits
        yield hinge_primal.solve(problem, qp.hinges, start=found)


def solve_hard(problem: Problem) -> Iterator[Candidate]:
    """The same with no limit on c, once the classes are not known to overlap."""
    separation.refuse_known_overlap(problem)
    qp = dual(problem, C=math.inf)
    if found := boxqp.fit_of(boxqp.solve(qp, problem), problem):
        yield found
    if problem.features:
        yield hinge_primal.solve(problem, qp.hinges, start=separation.separate(problem, found))


def solve_l1(problem: Problem) -> Iterator[Candidate]:
    """A linear program in w, with no kernel form."""
    yield hinge_primal.solve(problem, Hinges.of_labels(problem.y))


SVM = Method(
    "svm",
    "SVM",
    "The widest band between the classes, with a price on each point inside it",
    Hinge,
    "l2",
    (REG_LAMBDA, REG_GAMMA, REG_C),
    has_support=True,
    averages_loss=True,
    solve=solve,
)
HARD_SVM = Method(
    "hard-svm",
    "Hard-margin SVM",
    "The widest band between the classes with no point inside it",
    Hinge,
    "l2",
    has_support=True,
    hard=True,
    solve=solve_hard,
)
L1_SVM = Method(
    "l1-svm",
    "l1 SVM",
    "The SVM's loss with a penalty that sets some weights to zero",
    Hinge,
    "l1",
    (REG_LAMBDA, REG_C),
    solve=solve_l1,
)
