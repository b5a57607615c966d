"""One regularisation strength in its several spellings."""

import math
from dataclasses import replace

from marginlab.solvers.methods import METHODS, Method
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import CONSTRAINT, REG_GAMMA, REG_LAMBDA, C


def to_lambda(method: Method, parametrisation: str, value: float, n: int) -> float | None:
    """λ for n points. None for the constraint, whose λ only a fit can find."""
    if parametrisation == CONSTRAINT.name:
        return None
    if parametrisation == C.name:
        return _reciprocal(value)
    return value * _lambda_per_gamma(method, n) if parametrisation == REG_GAMMA.name else value


def from_lambda(method: Method, parametrisation: str, reg_lambda: float, n: int) -> float | None:
    """The same strength in another spelling. None for the constraint, which is the fit's ‖w‖²."""
    if parametrisation == CONSTRAINT.name:
        return None
    if parametrisation == C.name:
        return _reciprocal(reg_lambda)
    return (
        reg_lambda / _lambda_per_gamma(method, n)
        if parametrisation == REG_GAMMA.name
        else reg_lambda
    )


def switched(model: Model, method: str, n: int) -> Model:
    """The model with another method, and a task and a strength that this method takes.

    A spelling that it lacks becomes λ, and a strength that it cannot take becomes λ = 1.
    """
    new = METHODS[method]
    task = model.task if model.task in new.tasks else new.default_task
    is_same = (method, task) == (model.method, model.task)
    result = model if is_same else replace(model, method=method, task=task)
    if not new.parametrisations:
        return result
    takes_value = model.strength > 0 or new.allows_zero
    if takes_value and any(
        model.parametrisation == parametrisation.name for parametrisation in new.parametrisations
    ):
        return result
    reg_lambda = to_lambda(METHODS[model.method], model.parametrisation, model.strength, n)
    if reg_lambda is None or not takes_value:
        reg_lambda = Model().strength
    return replace(result, parametrisation=REG_LAMBDA.name, strength=reg_lambda)


def _lambda_per_gamma(method: Method, n: int) -> float:
    return 2.0 * max(n, 1) if method.averages_loss else 2.0


def _reciprocal(value: float) -> float:
    return 1.0 / value if value else math.inf
