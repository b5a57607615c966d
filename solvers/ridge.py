"""Ridge regression: min Σ (yᵢ − f(xᵢ))² + γ‖w‖², with γ = λ/2. At γ = 0 it is least squares.

The gradient is zero where a linear system holds, on the features or through the kernel:

    primal   [Φ'Φ + γI   Φ'1] [w]   [Φ'y]         dual   [K + γI   1] [c]   [y]
             [1'Φ         n ] [b] = [1'y]                [1'       0] [b] = [0]

In the dual, f = Σ cᵢk(·, xᵢ) + b. Without an offset the last row and column go. With a diagonal
matrix V of weights on the losses, Φ' and 1' become Φ'V and 1'V in the primal, and γI becomes γV⁻¹
in the dual.

Least squares subject to ‖w‖² ≤ c (a number, not the coefficients) is ridge at the γ whose fit has
that norm, or at γ = 0 if that fit is already inside.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import scipy

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS
from marginlab.solvers.engines import interpolation, linear, precise
from marginlab.solvers.engines.kernel_system import KernelSystem
from marginlab.solvers.losses import Squared
from marginlab.solvers.parameters import CONSTRAINT, REG_GAMMA, REG_LAMBDA
from marginlab.solvers.problem import Candidate, Method, Primal, Problem


def ridge(problem: Problem) -> Candidate:
    """The solution of the primal system where there are features, and else of the dual."""
    y, v, gamma = problem.y, problem.weights, problem.reg_lambda / 2
    if features := problem.features:  # (Φ'Φ + γI)w = Φ'y
        return Primal(problem, features, linear.solve(features, gamma, y, v, problem.progress))
    if gamma:  # (K + γI)c + b = y
        return KernelSystem(problem).solve(gamma / v, y)
    return interpolation.solve(problem)  # Kc + b = y


def solve(problem: Problem) -> Iterator[Candidate]:
    if not math.isnan(problem.reg_lambda):  # else λ is for the search to find
        yield ridge(problem)
        return
    yield constrained(problem, ridge)
    if problem.features:  # float64 could not settle it
        yield constrained(problem, precise.solve)


def constrained(problem: Problem, ridge: Callable[[Problem], Candidate]) -> Candidate:
    """The fit with ‖w‖² ≤ c. The norm falls nearly as a power of λ, so the search is in log λ."""
    c = problem.space.model.strength

    @cache
    def at(log_lambda: float) -> Candidate:
        return ridge(replace(problem, reg_lambda=math.exp(log_lambda)))

    def log_ratio(log_lambda: float) -> float:
        return math.log(at(log_lambda).norm / math.sqrt(c) or 1e-300)

    y = problem.y - problem.y.mean() * problem.offset
    if not y.any() or (problem.features and log_ratio(-math.inf) <= 0):
        return at(-math.inf)
    lost_in_k = 100 * EPS * problem.weights.sum()  # a λ that rounding would swallow
    floor = math.log(1e-300 if problem.features else lost_in_k)
    low = high = math.log((problem.weights * y**2).sum() / c)  # as λ‖w‖² = 2Σv(y − f)f ≤ ½Σvy²
    while log_ratio(low) < 0:
        if low <= floor:
            return at(-math.inf)
        low, high = max(low - 5, floor), low
    root = scipy.optimize.brentq(log_ratio, low, high, xtol=1e-13)
    is_met = abs(log_ratio(root)) <= 1e-8
    return at(root) if is_met else replace(at(root), flaw=messages.CONSTRAINT_MISSED)


LEAST_SQUARES = Method(
    "least-squares",
    "Least squares",
    "The smallest sum of squared errors, with no penalty",
    Squared,
    None,
    tasks=("regress", "classify"),
    solve=solve,
)
RIDGE = Method(
    "ridge",
    "Ridge",
    "Least squares with a penalty that keeps the weights small",
    Squared,
    "l2",
    (REG_LAMBDA, REG_GAMMA, CONSTRAINT),
    tasks=("regress", "classify"),
    allows_zero=True,
    solve=solve,
)
