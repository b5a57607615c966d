"""From points and a model to a checked solution."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module

import numpy as np
from threadpoolctl import LibController, ThreadpoolController

from marginlab.solvers import messages, strength
from marginlab.solvers.arrays import Floats, Progress, unwatched
from marginlab.solvers.basis import basis_of, is_affordable
from marginlab.solvers.check import judge
from marginlab.solvers.kernels import KERNELS, LINEAR
from marginlab.solvers.methods import (
    METHODS,
    constraint,
    hinge,
    interpolation,
    kernel_newton,
    kernel_svm,
    newton,
)
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.solvers.problem import Candidate, NoFit, Problem
from marginlab.solvers.solution import Solution
from marginlab.solvers.space import Space
from marginlab.solvers.warm import Warm

_RANGE = 1e100  # of the numbers in a problem, so that products of three stay finite


def fit(
    X: Floats,
    y: Floats,
    model: Model,
    start: Solution | None = None,
    progress: Progress = unwatched,
) -> Solution:
    """Fit the n rows of X to the n targets y, which are ±1 for classification.

    `start` may be any earlier solution, and changes only the time taken. The solution keeps X
    and y, so they must not be changed afterwards.
    """
    # Overflow is caught by the check of the result. Threads only slow down matrices this small.
    with np.errstate(all="ignore"), _one_thread():
        space = Space.of(X, effective(model, len(y)))
        try:
            return _fit(space, X, y, start, _Rising(progress))
        except NoFit as verdict:
            return Solution(space, X, y, verdict.status, str(verdict), hint=verdict.hint)


def effective(model: Model, n: int = 1) -> Model:
    """The model with a kernel and a strength that its method takes."""
    if not METHODS[model.method].takes_kernels and not KERNELS[model.kernel].explicit:
        model = replace(model, kernel=LINEAR.name)
    valid = strength.switched(model, model.method, n)
    return valid if valid.task == model.task else replace(valid, task=model.task)


def parameters_of(model: Model) -> tuple[Parameter, ...]:
    """The parameters that have an effect: the kernel's, then the strength as it is spelled."""
    model = effective(model)
    held = (
        (PARAMETRISATIONS[model.parametrisation],) if METHODS[model.method].parametrisations else ()
    )
    return KERNELS[model.kernel].parameters + held


def _fit(
    space: Space, X: Floats, y: Floats, start: Solution | None, progress: Progress
) -> Solution:
    model, method = space.model, METHODS[space.model.method]
    if not len(y):
        raise NoFit("needs-points", messages.NO_POINTS)
    if model.task == "classify" and y.min() == y.max():
        raise NoFit("needs-points", messages.ONE_CLASS)
    reg_lambda = (
        strength.to_lambda(method, model.parametrisation, model.strength, len(y))
        if method.parametrisations
        else 0.0
    )
    inputs = space.inputs(X)
    sizes = [np.abs(inputs).max(), np.abs(y).max(), reg_lambda, space.scale.max()]
    sizes.append(model.sigma if space.kernel.local else model.strength if reg_lambda is None else 0)
    if not all(1 / _RANGE < size < _RANGE for size in sizes if size):
        raise NoFit("inexact", messages.OVERFLOW)
    warm = Warm.of(start, X, y)
    problem = Problem(space, method, X, inputs, y, reg_lambda or 0.0, warm, progress)
    if reg_lambda is None:
        return constraint.solve(problem, model.strength, _solved)
    return _solved(problem)


def _solved(problem: Problem) -> Solution:
    """Only a cold start may give a verdict of inexact, so that a start cannot change it."""
    if problem.warm is not None and problem.warm.start.status == "optimal":
        try:
            solution = _checked(problem)
            if solution.status == "optimal" and not _may_tie(solution):
                return solution
        except NoFit as verdict:
            if verdict.status != "inexact":
                raise
    keeps_start = problem.warm is not None and problem.warm.start.status == "not-separable"
    return _checked(problem if keeps_start else replace(problem, warm=None))


def _may_tie(solution: Solution) -> bool:
    """With few points and a penalty lost in the loss's rounding, the start could show in f."""
    return len(solution.y) <= 100 and 0 < solution.penalty_term < 1e-9 * solution.loss_term


def _checked(problem: Problem) -> Solution:
    try:
        return judge(problem, _candidate(problem))
    except np.linalg.LinAlgError:
        advice = messages.inexact(
            problem.space, problem.method, problem.reg_lambda, None, has_fit=False
        )
        raise NoFit("inexact", advice) from None
    except ArithmeticError:
        raise NoFit("inexact", messages.OVERFLOW) from None


def _candidate(problem: Problem) -> Candidate:
    has_kink = problem.method.loss.curvature is None
    if is_affordable(problem):
        basis = basis_of(problem)
        return hinge.solve(basis) if has_kink else newton.solve(basis)
    if has_kink:
        return kernel_svm.solve(problem)
    return kernel_newton.solve(problem) if problem.reg_lambda else interpolation.solve(problem)


@cache
def _blas_libraries() -> list[LibController]:
    """SciPy loads linalg on first use, which spares the window it. Its BLAS must be seen here."""
    import_module("scipy.linalg")
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def _one_thread() -> Iterator[None]:
    """What threadpoolctl's own limit does, without its cost at every frame."""
    counts = [(library, library.get_num_threads()) for library in _blas_libraries()]
    threaded = [(library, count) for library, count in counts if count not in (None, 1)]
    for library, _ in threaded:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)


class _Rising:
    """Progress that never goes back, so that an inner loop may report 0 just to be cancellable."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._share = progress, 0.0

    def __call__(self, share: float) -> None:
        self._share = max(self._share, share)
        self._progress(self._share)
