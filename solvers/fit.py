"""From points and a model to a certified solution."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marginlab.solvers import fisher, lasso, logistic, messages, nu_svm, one_class, ridge, svm, svr
from marginlab.solvers.arrays import Floats, Progress, rising, unwatched
from marginlab.solvers.certificate import certify
from marginlab.solvers.engines import precise
from marginlab.solvers.kernels import KERNELS, Bump, Linear
from marginlab.solvers.model import Model
from marginlab.solvers.numerics.linalg import one_thread
from marginlab.solvers.parameters import PARAMETRISATIONS, REG_C, REG_LAMBDA, Parameter
from marginlab.solvers.problem import Candidate, Exact, Method, NoFit, Problem
from marginlab.solvers.solution import Solution
from marginlab.solvers.space import Space
from marginlab.solvers.warm_start import WarmStart
from marginlab.solvers.weighting import weighted

METHODS = {
    method.name: method
    for method in (
        svm.SVM,
        svm.HARD_SVM,
        nu_svm.NU_SVM,
        svm.L1_SVM,
        fisher.FISHER,
        logistic.LOGISTIC_REGRESSION,
        logistic.L1_LOGISTIC,
        ridge.LEAST_SQUARES,
        ridge.RIDGE,
        lasso.LASSO,
        svr.SVR,
        one_class.ONE_CLASS,
    )
}

_RANGE = 1e100  # of the numbers in a problem, so that products of three stay finite


def fit(
    X: Floats,
    y: Floats,
    model: Model,
    start: Solution | None = None,
    progress: Progress = unwatched,
    weights: Floats | None = None,
    space: Space | None = None,
) -> Solution:
    """Fit X (n, d) to the targets y (n,), which are ±1 for classification.

    `weights` (n,), all above 0, multiply the points' losses, and so do the model's class weights.
    `start` may be any earlier solution, and changes only the time taken. The solution keeps the
    arrays, so they must not be changed afterwards. Fits that share one σ and one standardising
    are given their `space`, which holds the model.
    """
    method = METHODS[model.method]
    y = y if method.labelled else np.ones(len(X))
    # Overflow is caught by the certificate. Threads only slow down matrices this small.
    with np.errstate(all="ignore"), one_thread():
        space = space or Space.of(X, effective(model, len(X)))
        used = _loss_weights(method, space.model, y, weights)
        try:
            problem = _posed(method, space, X, y, used, start, rising(progress))
        except NoFit as verdict:
            solution = Solution(method, space, X, y, used, verdict.status, str(verdict))
        else:
            solution = _certified(method, problem)
            if problem.start and _may_depend_on_start(solution):
                solution = _certified(method, replace(problem, start=None))
        return _blamed(solution if weights is None else replace(solution, point_weights=weights))


def uses_labels(model: Model) -> bool:
    """Whether it tells classes apart. A regression and the one-class SVM ignore them."""
    return model.task == "classify" and METHODS[model.method].labelled


def effective(model: Model, n: int = 1) -> Model:
    """The model with a kernel and a strength that its method takes."""
    if not METHODS[model.method].takes_kernels and not KERNELS[model.kernel].explicit:
        model = replace(model, kernel=Linear.name)
    valid = switched(model, model.method, n)
    return valid if valid.task == model.task else replace(valid, task=model.task)


def switched(model: Model, method: str, n: int) -> Model:
    """The model with another method, and a task and a strength that this method takes.

    A parametrisation that it lacks, or reads otherwise, becomes λ, and a strength that it cannot
    take becomes λ = 1.
    """
    old, new = METHODS[model.method], METHODS[method]
    task = model.task if model.task in new.tasks else new.default_task
    if (method, task) != (model.method, model.task):
        model = replace(model, method=method, task=task)
    takes_value = model.strength > 0 or new.allows_zero
    is_offered = PARAMETRISATIONS[model.parametrisation] in new.parametrisations
    reads_alike = model.parametrisation != REG_C.name or old.loss.unit == new.loss.unit
    if reads_alike and (not new.parametrisations or (takes_value and is_offered)):
        return model
    reg_lambda = old.to_lambda(model.parametrisation, model.strength, n)
    if reg_lambda is None or not takes_value:
        reg_lambda = 1.0
    return replace(model, parametrisation=REG_LAMBDA.name, strength=reg_lambda)


def parameters_of(model: Model) -> tuple[Parameter, ...]:
    """Those that have an effect: the kernel's, the loss's, then the strength as it is held."""
    model, method = effective(model), METHODS[model.method]
    held = (PARAMETRISATIONS[model.parametrisation],) if method.parametrisations else ()
    return KERNELS[model.kernel].parameters + method.loss.parameters + held


def all_parameters() -> dict[str, Parameter]:
    """Those of every kernel and loss, by name: what `Model.params` may hold."""
    groups = [kernel.parameters for kernel in KERNELS.values()]
    groups += [method.loss.parameters for method in METHODS.values()]
    return {parameter.name: parameter for group in groups for parameter in group}


def _loss_weights(method: Method, model: Model, y: Floats, weights: Floats | None) -> Floats:
    """Each point's own weight times its class's."""
    if weights is not None and not (weights.shape == y.shape and (weights > 0).all()):
        raise ValueError("Each point needs one weight, which must be above 0.")
    if weights is None or method.hard:
        weights = np.ones(len(y))
    if method.hard or not (method.labelled and model.class_weights):
        return weights
    return model.weights_for((y > 0).astype(np.intp), weights)


def _posed(
    method: Method,
    space: Space,
    X: Floats,
    y: Floats,
    weights: Floats,
    start: Solution | None,
    progress: Progress,
) -> Problem:
    model = space.model
    if not len(y):
        raise NoFit("needs-points", messages.NO_POINTS)
    if uses_labels(model) and y.min() == y.max():
        raise NoFit("needs-points", messages.ONE_CLASS)
    reg_lambda: float | None = 1.0 if method.hard else 0.0  # for a method with no strength
    if method.fits_margin:
        reg_lambda = None
    elif method.parametrisations:
        reg_lambda = method.to_lambda(model.parametrisation, model.strength, len(y))
    problem = Problem(
        space,
        X,
        y,
        weights,
        weighted(method.loss(**model.keywords(method.loss.parameters)), weights),
        method.penalty,
        math.nan if reg_lambda is None else reg_lambda,
        method.hard,
        WarmStart.of(start, space, X, y),
        progress,
    )
    strength = model.strength if reg_lambda is None else reg_lambda
    width = space.kernel.sigma if isinstance(space.kernel, Bump) else 0.0
    sizes = np.abs(problem.inputs).max(), np.abs(y).max(), space.scale.max(), strength, width
    extremes = weights.min(), weights.max()
    if not all(1 / _RANGE < size < _RANGE for size in (*sizes, *extremes) if size):
        raise NoFit("inexact", messages.OVERFLOW)
    return problem


def _certified(method: Method, problem: Problem) -> Solution:
    """The first candidate that is certified optimal, or else the best that there is to show."""
    space, X, y = problem.space, problem.X, problem.y
    best = unsolved = Solution(method, space, X, y, problem.weights, "inexact", messages.OVERFLOW)
    for solve in (method.solve, _in_many_digits):
        try:
            for candidate in solve(problem):
                if (solution := certify(method, candidate)).status == "optimal":
                    return solution
                if not (best.has_fit and isinstance(candidate, Exact)):
                    best = solution
        except NoFit as verdict:
            refusal = replace(
                unsolved, status=verdict.status, message=str(verdict), hint=verdict.hint
            )
            if verdict.status != "inexact":
                return refusal
            best = best if best.has_fit else refusal
        except np.linalg.LinAlgError:
            advice = messages.inexact(space, method, problem.reg_lambda, None, has_fit=False)
            best = best if best.has_fit else replace(best, message=advice)
        except (ArithmeticError, precise.TooCostly):
            continue
    return best


def _in_many_digits(problem: Problem) -> Iterator[Candidate]:
    """The last resort. A warm start that has failed is first tried again cold."""
    if not (problem.start or math.isnan(problem.reg_lambda)) and problem.features:
        yield precise.solve(problem)


def _may_depend_on_start(solution: Solution) -> bool:
    """Only a cold start may say inexact, or break a tie that rounding has made in the penalty."""
    penalty_is_lost = (
        len(solution.y) <= 100 and 0 < solution.penalty_term < 1e-9 * solution.loss_term
    )
    return solution.status == "inexact" or penalty_is_lost


def _blamed(solution: Solution) -> Solution:
    if solution.status != "inexact" or not (cause := messages.to_blame(solution)):
        return solution
    return replace(solution, message=f"{solution.message} {cause}")
