"""A model as the keywords that would ask for it."""

from typing import Any

from marginlab.solvers.fitting import effective, parameters_of
from marginlab.solvers.model import Model
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter


def parameter_values(model: Model) -> dict[Parameter, float | None]:
    """Those that have an effect. The strength is in the spelling that is held."""
    return {
        each: model.strength if each.name in PARAMETRISATIONS else getattr(model, each.name)
        for each in parameters_of(model)
    }


def model_keywords(model: Model) -> dict[str, Any]:
    return {
        "task": model.task,
        "method": model.method,
        "kernel": effective(model).kernel,
        **{parameter.name: value for parameter, value in parameter_values(model).items()},
        "offset": model.offset,
        "standardize": model.standardize,
    }
