"""Any smooth loss, by Newton's method. On features each step is a weighted ridge or lasso."""

from collections.abc import Iterator

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS, Floats
from marginlab.solvers.engines import interpolation, kernel_newton, l1, linear
from marginlab.solvers.engines.line_search import derivatives, search
from marginlab.solvers.numerics.basis import ROUNDING, Basis
from marginlab.solvers.problem import Candidate, NoFit, Primal, Problem

_MAX_STEPS = 300


def solve(problem: Problem) -> Iterator[Candidate]:
    if problem.features:
        yield Primal(problem, problem.features, _minimise(problem, problem.features))
    else:
        yield kernel_newton.solve(problem) if problem.reg_lambda else interpolation.solve(problem)


def _minimise(problem: Problem, basis: Basis) -> Floats:
    y, may_diverge = problem.y, problem.loss.unattained and not problem.reg_lambda
    z, previous = _start(problem, basis), np.inf
    values = basis.F @ z
    for count in range(_MAX_STEPS):
        problem.progress(count / (count + 8))
        if may_diverge and (y * values > ROUNDING * (basis.sizes @ np.abs(z))).all():
            raise NoFit("no-optimum", messages.NO_OPTIMUM)
        z, gain = _step(problem, basis, z, values)
        earlier, values = values, basis.F @ z
        moved = linear.relative_change(y, earlier, values)
        if moved <= 1e-11 or (gain <= 8 * EPS and moved > 0.5 * previous):
            break
        previous = moved
    return z


def _objective(problem: Problem, basis: Basis, z: Floats, values: Floats) -> float:
    return problem.reg_lambda * basis.penalty(z) + float(problem.loss(problem.y, values).sum())


def _start(problem: Problem, basis: Basis) -> Floats:
    """The earlier fit, unless zero is better."""
    zero = np.zeros(len(basis.costs))
    if not (problem.start and problem.reg_lambda) or (z := problem.start.z(basis)) is None:
        return zero
    at_zero = _objective(problem, basis, zero, np.zeros(len(problem.y)))
    return z if _objective(problem, basis, z, basis.F @ z) < at_zero else zero


def _step(problem: Problem, basis: Basis, z: Floats, values: Floats) -> tuple[Floats, float]:
    """The next z, and the share of the objective that it gains."""
    slopes, curvature = derivatives(problem, values)
    if problem.penalty == "l1":
        weighted, l1_weights = (
            basis.F * np.sqrt(curvature)[:, None],
            problem.reg_lambda * basis.costs,
        )
        allowed = basis.sum_rounding / 4 * (np.abs(slopes) @ basis.sizes)
        step = l1.minimise(weighted, slopes @ basis.F, allowed, l1_weights, z, problem.progress) - z
    else:
        step = linear.step(basis, z, problem.reg_lambda, slopes, curvature)
    change, noise = basis.F @ step, EPS * float(np.abs(slopes) @ np.abs(values))
    length, gain = search(
        lambda t: _objective(problem, basis, z + t * step, values + t * change), noise
    )
    return z + length * step, gain
