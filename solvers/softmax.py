"""Softmax regression: min λ·½Σⱼ‖wⱼ‖² + Σᵢ vᵢ log₂ Σⱼ exp(fⱼ(xᵢ) − f_yᵢ(xᵢ)), with Σbⱼ = 0.

The chance of class j is pⱼ = exp(fⱼ)/Σ exp(f). With Y the one-hot labels, the optimum has
λwⱼ = Σᵢ vᵢ(Y − p)ᵢⱼφ(xᵢ)/ln 2. Newton's method finds it (engines/softmax_newton.py).
Two classes give logistic regression at λ/2.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from marginlab.solvers import messages
from marginlab.solvers.arrays import Floats, Mask, Progress, rising, unique_rows
from marginlab.solvers.certificate.evidence import GAP_LIMIT
from marginlab.solvers.engines import softmax_newton
from marginlab.solvers.engines.softmax_newton import CrossEntropy, Optimum
from marginlab.solvers.functions import Expansion, MonomialSum
from marginlab.solvers.logistic import LOGISTIC_REGRESSION
from marginlab.solvers.numerics import basis
from marginlab.solvers.numerics.gram import KernelGram
from marginlab.solvers.numerics.linalg import one_thread
from marginlab.solvers.objective import Terms
from marginlab.solvers.problem import NoFit
from marginlab.solvers.solution import Solution, Status
from marginlab.solvers.space import Space

_ODDS = r"\sum_j e^{f_j(x_i) - f_{y_i}(x_i)}"
TERMS = Terms(r"\frac{1}{2}\sum_j \|w_j\|^2", rf"\log_2 {_ODDS}", rf"\ln {_ODDS}")

_MOST_WEIGHTS = 3000  # of all the classes together: Newton's matrix is their square


def fit(
    space: Space, X: Floats, Y: Mask, weights: Floats, start: Sequence[Solution], progress: Progress
) -> tuple[list[Solution], float]:
    """A function for each column of the one-hot Y (n, c), and the objective that they share."""
    model, method = space.model, LOGISTIC_REGRESSION
    reg_lambda = method.to_lambda(model.parametrisation, model.strength, len(X)) or 0.0
    loss = CrossEntropy(Y, weights, reg_lambda, rising(progress))
    usable = [each for each in start if each.has_fit and each.X.shape == X.shape]
    # What the classes' solutions share. Each gets its own function, and the signs of its class.
    blank = Solution(
        method, space, X, np.ones(len(X)), weights, "optimal", messages.OPTIMAL, reg_lambda
    )
    try:
        with np.errstate(all="ignore"), one_thread():
            found, solutions = _solved(loss, blank, usable if len(usable) == Y.shape[1] else [])
            if usable and not _is_certified(found):
                found, solutions = _solved(loss, blank, [])
    except NoFit as verdict:
        return _verdicts(Y, [blank] * Y.shape[1], verdict.status, str(verdict)), math.nan
    except (ArithmeticError, np.linalg.LinAlgError):
        return _verdicts(Y, [blank] * Y.shape[1], "inexact", messages.OVERFLOW), math.nan
    gap = min(found.gap / found.objective, 1.0) if reg_lambda else None
    if _is_certified(found):
        return _verdicts(Y, solutions, "optimal", messages.OPTIMAL, gap), found.objective
    flaw = messages.inexact(space, method, reg_lambda, gap)
    return _verdicts(Y, solutions, "inexact", flaw, gap), found.objective


def _verdicts(
    Y: Mask, solutions: list[Solution], status: Status, message: str, gap: float | None = None
) -> list[Solution]:
    return [
        replace(each, y=np.where(own, 1.0, -1.0), status=status, message=message, gap=gap)
        for each, own in zip(solutions, Y.T, strict=True)
    ]


def _is_certified(found: Optimum) -> bool:
    return found.gap <= GAP_LIMIT * found.objective


def _solved(
    loss: CrossEntropy, blank: Solution, start: list[Solution]
) -> tuple[Optimum, list[Solution]]:
    space, X = blank.space, blank.X
    if basis.is_affordable(space.kernel, *X.shape):
        features = basis.basis_of(space.kernel, space.inputs(X), space.model.offset, "l2")
        if len(features.costs) * loss.Y.shape[1] <= _MOST_WEIGHTS:
            return _on_features(loss, blank, start, features)
    if space.kernel.explicit:
        raise NoFit("inexact", messages.TOO_MANY_FEATURES)
    return _through_kernel(loss, blank, start)


def _on_features(
    loss: CrossEntropy, blank: Solution, start: list[Solution], features: basis.Basis
) -> tuple[Optimum, list[Solution]]:
    space, X = blank.space, blank.X
    earlier = np.column_stack([each.decision(X) for each in start]) if start else None
    found = softmax_newton.on_features(loss, features, earlier)
    if not (loss.reg_lambda or _is_certified(found)) and _can_separate(features.F, loss.Y):
        raise NoFit("no-optimum", messages.NO_OPTIMUM)
    solutions = []
    for z, values in zip(found.coefficients.T, found.values.T, strict=True):
        frame = features.centre, features.scale, features.degree
        function = MonomialSum(space, *frame, features.monomial_weights(z))
        b = float(function.decision(space.centre[None])[0]) if space.model.offset else 0.0
        w = features.weights(z) if space.kernel.explicit else None
        norm, (user_w, user_b) = math.hypot(*features.costs * z), space.in_user_units(w, b)
        solution = replace(blank, function=function, values=values, w=user_w, b=user_b)
        solutions.append(replace(solution, fitted_w=w, fitted_b=b, norm_w=norm))
    return found, solutions


def _through_kernel(
    loss: CrossEntropy, blank: Solution, start: list[Solution]
) -> tuple[Optimum, list[Solution]]:
    space, X = blank.space, blank.X
    if not loss.reg_lambda:  # f can take any values, so it runs away wherever a class is missing
        if space.kernel.local and not _every_input_has_every_class(X, loss.Y):
            raise NoFit("no-optimum", messages.NO_OPTIMUM)
        raise NoFit("inexact", messages.UNDECIDED_OPTIMUM)
    earlier = None
    if start and (known := [s.coefficients for s in start if s.coefficients is not None]):
        earlier = np.column_stack(known), np.array([each.fitted_b for each in start])
    gram = KernelGram(space.kernel, space.inputs(X), loss.progress)
    found = softmax_newton.through_kernel(loss, gram, space.model.offset, earlier)
    solutions = []
    columns = found.coefficients.T, found.offsets.tolist(), found.values.T
    for c, b, values in zip(*columns, strict=True):
        norm = math.sqrt(max(float(c @ (values - b)), 0.0))
        solution = replace(blank, function=Expansion(space, X, c, b), values=values, b=b)
        solutions.append(replace(solution, fitted_b=b, norm_w=norm, coefficients=c))
    return found, solutions


def _every_input_has_every_class(X: Floats, Y: Mask) -> bool:
    inputs, counts = unique_rows(X)
    pairs = set(zip(inputs.tolist(), Y.argmax(axis=1).tolist(), strict=True))
    return len(pairs) == len(counts) * len(Y.T)


def _can_separate(F: Floats, Y: Mask) -> bool:
    """Whether some direction lowers no point's f_y − fⱼ and raises one: a linear program."""
    points, others = np.nonzero(~Y)
    pattern = Y[points] - np.eye(Y.shape[1])[others]
    margins = (pattern[:, :, None] * F[points, None, :]).reshape(len(points), -1)
    within = scipy.optimize.LinearConstraint(margins, 0.0, 1.0)
    free = scipy.optimize.Bounds(-np.inf, np.inf)
    best = scipy.optimize.milp(-margins.sum(axis=0), constraints=within, bounds=free).fun
    return best is not None and best < -0.5
