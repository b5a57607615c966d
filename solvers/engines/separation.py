"""Whether two classes can be separated: a w that does it, or a certificate that none can.

The certificate is weights aᵢ ≥ 0, not all 0, with Σ aᵢyᵢφ(xᵢ) = 0 and, given an offset, Σ aᵢyᵢ = 0:
a point that lies in the convex hulls of both classes.
"""

from dataclasses import dataclass, replace

import numpy as np

from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Indices, unique_rows
from marginlab.solvers.engines import hinge_primal
from marginlab.solvers.engines.hinges import Active, Hinges
from marginlab.solvers.numerics.basis import Basis
from marginlab.solvers.problem import Candidate, NoFit, Primal, Problem


@dataclass(frozen=True, eq=False)
class Overlap:
    """Points whose classes cannot be separated, whatever other points there are."""

    points: Indices


def refuse_known_overlap(problem: Problem) -> None:
    """An earlier certificate stands while its points do, and one input with both labels is one."""
    X, y, start = problem.X, problem.y, problem.start
    if start and isinstance(overlap := start.fit.hint, Overlap):
        points = np.flatnonzero(np.isin(start.origin, overlap.points) & start.kept)
        same_model = start.same_kernel and start.fit.model.offset == problem.offset
        if same_model and len(points) == len(overlap.points):
            raise NoFit("not-separable", messages.not_separable(problem.space), Overlap(points))
    if start and start.fit.method.hard and start.fit.has_fit:
        moved = np.flatnonzero(~start.kept)  # the others had no conflict before
        if len(moved) <= 4 and not any((X[y != y[i], 0] == X[i, 0]).any() for i in moved):
            return
    spot, sizes = unique_rows(X)
    if (np.abs(np.bincount(spot, y)) < sizes).any():
        raise NoFit("not-separable", messages.CONFLICT)


def separate(problem: Problem, near: Candidate | None) -> Primal:
    """Weights with y·f ≥ 1 at every point. If `near` has none, a linear program finds them."""
    y, hinges = problem.y, Hinges.of_labels(problem.y)
    start = near if isinstance(near, Primal) else hinge_primal.earlier(problem)
    basis = start.features
    if (y * (basis.F @ start.z)).min() <= 0:
        found = hinge_primal.solve(replace(problem, reg_lambda=0.0, hard=False), hinges, start)
        if (y * (basis.F @ found.z)).min() <= 0:
            assert found.dual is not None
            _refuse_if_certain(problem, basis, found.dual)
            raise NoFit("inexact", messages.UNDECIDED)
        start = replace(found, hint=None)
    margins = y * (basis.F @ start.z)
    smallest = float(margins.min())
    was_active = start.hint.slopes if isinstance(start.hint, Active) else np.zeros(len(y))
    hint = Active(was_active * (margins <= smallest * (1 + 1e-7)))
    return Primal(problem, basis, start.z / smallest, hint=hint)


def _refuse_if_certain(problem: Problem, basis: Basis, dual: Floats) -> None:
    """Exact weights must exist so near to these that none changes its sign."""
    none = np.zeros(0, dtype=np.intp)
    most = basis.correction(dual, dual @ basis.F, dual**2, np.zeros(len(basis.costs)), none)[1]
    if dual.any() and most < 0.5:
        overlap = Overlap(np.flatnonzero(dual))
        raise NoFit("not-separable", messages.not_separable(problem.space), overlap)
