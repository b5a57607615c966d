"""Any smooth loss through the kernel alone, at λ = 0.

A local kernel can take any values on distinct inputs, so the optimum gives each input the value
that is best for the points on it. Whether float64 can hold the coefficients is another matter.
"""

from dataclasses import replace

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import EPS, Floats, Indices, unique_rows
from marginlab.solvers.engines.kernel_system import KernelSystem
from marginlab.solvers.engines.line_search import derivatives, search
from marginlab.solvers.problem import Dual, NoFit, Problem


def solve(problem: Problem) -> Dual:
    """Ridge with the least λ that float64 can see, again on what it missed while that helps."""
    spot, sizes = unique_rows(problem.X)
    wanted = _best_values(problem, spot, sizes)
    members = np.empty(len(sizes), dtype=np.intp)
    members[spot] = np.arange(len(spot))
    system = KernelSystem(replace(problem, X=problem.X[members], y=wanted))
    ridge = np.full(len(sizes), 8 * EPS * len(sizes) * system.gram.largest)
    c, Kc, b = np.zeros(len(sizes)), np.zeros(len(sizes)), float(wanted.mean()) * problem.offset
    missed = wanted - b
    for _ in range(12):
        step, _, shift = system.step(ridge, missed, c, 1e-4)
        c, b = c + step, b + shift
        Kc = system.times(c)
        earlier, missed = missed, wanted - Kc - b
        if not np.abs(missed).max() < 0.3 * np.abs(earlier).max():
            break
    return Dual(problem, np.bincount(members, c, len(spot)).astype(np.float64), Kc[spot], b)


def _best_values(problem: Problem, spot: Indices, sizes: Indices) -> Floats:
    """The weighted mean for the squared loss and the log odds for the logistic, by Newton."""
    values: Floats = np.bincount(spot, problem.y) / sizes
    if problem.loss.unattained and (np.abs(values) == 1).any():
        if problem.space.kernel.local:
            raise NoFit("no-optimum", messages.NO_OPTIMUM)
        raise NoFit("inexact", messages.UNDECIDED_OPTIMUM)

    def total_loss(length: float) -> float:
        return float(problem.loss(problem.y, (values + length * step)[spot]).sum())

    for _ in range(100):
        slopes, curvature = derivatives(problem, values[spot])
        step = np.bincount(spot, slopes) / np.bincount(spot, curvature)
        if np.abs(step).max() <= 4 * EPS * np.abs(problem.y).max():
            break
        values = values + search(total_loss)[0] * step
    return values
